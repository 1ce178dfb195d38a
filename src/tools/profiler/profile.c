/* SPDX-License-Identifier: MIT */

#include "profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/equation.h"
#include "common/cli.h"
#include "common/format.h"
#include "opencl/opencl.h"
#include "json_values.h"

const char *const level_names[] = {
   [SPOOL_FRAME] = "frame",
   [SPOOL_PASS] = "pass",
   [SPOOL_DRAW] = "draw",
};

const char *const origin_names[] = {
   [ORIGIN_COUNTED] = "counted",
   [ORIGIN_MEASURED] = "measured",
   [ORIGIN_MODELLED] = "modelled",
   [ORIGIN_UNVERIFIED] = "unverified",
};

const char *const provider_names[] = {
   [SPOOL_PROVIDER_NONE] = "none",
   [SPOOL_PROVIDER_COUNTERS] = "counters",
   [SPOOL_PROVIDER_TIMER] = "timer query",
   [SPOOL_PROVIDER_STATISTICS] = "statistics query",
   [SPOOL_PROVIDER_CALLS] = "draw arguments",
   [SPOOL_PROVIDER_CPU] = "CPU clock",
   [SPOOL_PROVIDER_INTEL_QUERY] = "intel query",
   [SPOOL_PROVIDER_AMD_MONITOR] = "amd monitor",
};

int
name_index(const char *const *names, unsigned count, const char *name)
{
   for (unsigned i = 0; name && i < count; i++) {
      if (strcmp(names[i], name) == 0)
         return (int)i;
   }
   return -1;
}

void
metric_free(void *data)
{
   struct metric *metric = data;
   if (!metric)
      return;
   g_free(metric->symbol);
   g_free(metric->name);
   g_free(metric->unit);
   g_free(metric->description);
   g_free(metric->group);
   g_free(metric->expression);
   g_clear_pointer(&metric->words, g_ptr_array_unref);
   equation_free(metric->equation);
   g_free(metric);
}

int
metrics_find(const GPtrArray *metrics, const char *symbol)
{
   for (unsigned column = 0; column < metrics->len; column++) {
      if (strcmp(metric_at(metrics, column)->symbol, symbol) == 0)
         return (int)column;
   }
   return NO_COLUMN;
}

bool
metric_is_time(const struct metric *metric)
{
   return g_strcmp0(metric->unit, "ns") == 0 ||
          g_strcmp0(metric->unit, "us") == 0;
}

/* What the simulated device takes from the commands. It makes up the rest. */
static const char *const counted_when_simulated[] = {
   "vertices",     "primitives",   "vertices_per_primitive",
   "IaVertices",   "IaPrimitives", "CsInvocations",
   "ResultStatus", "SpanCount",    NULL,
};

enum origin
metric_origin(const struct metric *metric, bool is_simulated)
{
   const uint32_t foreign =
      1u << SPOOL_PROVIDER_INTEL_QUERY | 1u << SPOOL_PROVIDER_AMD_MONITOR;
   const uint32_t from_gpu = foreign | 1u << SPOOL_PROVIDER_COUNTERS |
                             1u << SPOOL_PROVIDER_TIMER |
                             1u << SPOOL_PROVIDER_STATISTICS;

   if (is_simulated && (metric->providers & from_gpu) &&
       !g_strv_contains(counted_when_simulated, metric->symbol))
      return ORIGIN_MODELLED;
   if (metric->providers & foreign)
      return ORIGIN_UNVERIFIED;
   return metric_is_time(metric) ? ORIGIN_MEASURED : ORIGIN_COUNTED;
}

bool
metrics_agree(const struct metric *a, const struct metric *b)
{
   if (!a->expression || !b->expression)
      return a->expression == b->expression;

   g_autofree char *first = format_name_key(a->expression);
   g_autofree char *second = format_name_key(b->expression);
   return strcmp(first, second) == 0;
}

static void
release_json(void *json)
{
   json_decref(json);
}

static void
clear_state(void *state)
{
   json_decref(((struct draw_state *)state)->json);
}

void
profile_init(struct profile *profile)
{
   *profile = (struct profile){
      .options = {.level = SPOOL_DRAW, .last_frame = UINT64_MAX},
      .metrics = g_ptr_array_new_with_free_func(metric_free),
      .inputs = g_ptr_array_new_with_free_func(metric_free),
      .operands = g_ptr_array_new_with_free_func(metric_free),
      .runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
      .rounds = g_ptr_array_new_with_free_func(round_free),
      .facts = json_pack("{s[] s[]}", "known_faults", "warnings"),
      .explanations = json_object(),
      .sources = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                       release_json),
      .states = g_array_new(false, false, sizeof(struct draw_state)),
   };
   g_ptr_array_add(profile->runs, profile->rounds);
   g_array_set_clear_func(profile->states, clear_state);
}

void
profile_clear(struct profile *profile)
{
   if (profile->source)
      profile->source->close(profile->source);
   opencl_free(profile->opencl);
   g_ptr_array_unref(profile->runs);
   g_ptr_array_unref(profile->metrics);
   g_ptr_array_unref(profile->inputs);
   g_ptr_array_unref(profile->operands);
   metric_free(profile->check_metric);
   json_decref(profile->facts);
   json_decref(profile->explanations);
   g_hash_table_unref(profile->sources);
   g_array_unref(profile->states);
}

void
profile_add_run(struct profile *profile)
{
   const GPtrArray *earlier = profile->rounds;
   profile->rounds = g_ptr_array_new_with_free_func(round_free);
   g_ptr_array_add(profile->runs, profile->rounds);

   for (unsigned i = 0; i < earlier->len; i++) {
      const struct round *model = earlier->pdata[i];
      struct round *round = round_new();
      g_ptr_array_extend(round->metrics, model->metrics, NULL, NULL);
      round->vertices_slot = model->vertices_slot;
      g_ptr_array_add(profile->rounds, round);
   }
}

int
profile_add_state(struct profile *profile, json_t *state)
{
   char *target = json_dumps(json_object_get(state, "target"), JSON_SORT_KEYS);
   const json_t *textures = json_object_get(state, "textures");
   struct draw_state entry = {
      .json = state,
      .target_hash = target ? g_str_hash(target) : 0,
      .texture_count = json_array_size(textures),
   };
   free(target);

   for (unsigned i = 0; i < entry.texture_count; i++) {
      const json_t *texture = json_array_get(textures, i);
      entry.most_texels =
         fmax(entry.most_texels, member_number(texture, "width") *
                                    member_number(texture, "height") *
                                    fmax(member_number(texture, "depth"), 1));
   }
   g_array_append_val(profile->states, entry);
   return (int)profile->states->len - 1;
}

void
profile_warn(struct profile *profile, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   g_autofree char *text = g_strdup_vprintf(format, arguments);
   va_end(arguments);

   g_autofree char *printable = format_printable(text);
   cli_warning("%s", printable);
   json_array_append_new(json_object_get(profile->facts, "warnings"),
                         json_from_text(printable));
}

const char *
profile_text(const struct profile *profile, const char *member)
{
   const char *text =
      json_string_value(json_object_get(profile->facts, member));
   return text ? text : "";
}

/* SPDX-License-Identifier: MIT */

/* The .json file. Rows go out one at a time, so that none is held in memory. */

#include <math.h>

#include "../metrics.h"
#include "../verdict.h"
#include "output.h"

#define LISTED_HOT_SPOTS 10

json_t *
json_from_value(double value)
{
   if (!isfinite(value))
      return json_null();
   return value == floor(value) && fabs(value) < 0x1p63
             ? json_integer((json_int_t)value)
             : json_real(value);
}

json_t *
json_from_values(const GPtrArray *metrics, const double *values)
{
   json_t *object = json_object();
   for (unsigned column = 0; column < metrics->len; column++)
      json_object_set_new(object, metric_at(metrics, column)->symbol,
                          json_from_value(values[column]));
   return object;
}

void
json_put(FILE *file, json_t *value)
{
   json_dumpf(value, file,
              JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
   json_decref(value);
}

static json_t *
optional_index(bool applies, json_int_t index)
{
   return applies ? json_integer(index) : json_null();
}

static json_t *
describe_metrics(const GPtrArray *metrics)
{
   json_t *list = json_array();
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);
      json_t *providers = json_array();
      for (unsigned i = SPOOL_PROVIDER_NONE + 1; i < SPOOL_PROVIDER_COUNT;
           i++) {
         if (metric->providers & (1u << i))
            json_array_append_new(providers, json_string(provider_name(i)));
      }
      json_array_append_new(
         list, json_pack("{ss ss ss ss sb so si}", "name", metric->symbol,
                         "display_name", metric->name, "unit", metric->unit,
                         "description", metric->description, "additive",
                         metric->is_additive, "providers", providers,
                         "replay_pass", metric->round));
   }
   return list;
}

static json_t *
describe_contexts(const GArray *contexts)
{
   json_t *list = json_array();
   for (unsigned i = 0; i < contexts->len; i++) {
      const struct context_info *context =
         &g_array_index(contexts, struct context_info, i);
      json_array_append_new(
         list,
         json_pack("{si si ss ss ss}", "context", context->number, "process",
                   context->process_id, "api", context->is_gles ? "GLES" : "GL",
                   "device", context->renderer, "driver", context->version));
   }
   return list;
}

static json_t *
describe_shaders(const GArray *shaders)
{
   json_t *list = json_array();
   for (unsigned i = 0; i < shaders->len; i++) {
      const struct shader *shader = &g_array_index(shaders, struct shader, i);
      const bool is_parsed = shader->stage != NULL;
      json_array_append_new(
         list, json_pack(
                  "{si sI ss ss? so so so so ss}", "context", shader->context,
                  "program", (json_int_t)shader->program, "label",
                  shader->label, "stage", shader->stage, "simd_width",
                  optional_index(is_parsed, shader->simd_width), "instructions",
                  optional_index(is_parsed, shader->instructions), "spills",
                  optional_index(is_parsed, shader->spills), "fills",
                  optional_index(is_parsed, shader->fills), "message",
                  shader->message));
   }
   return list;
}

static json_t *
describe_hot_spots(const struct analysis *analysis, enum spool_level level)
{
   const GPtrArray *spots = analysis->hot_spots[level];
   const bool is_draw = level == SPOOL_DRAW;
   json_t *list = json_array();
   for (unsigned i = 0; i < MIN(spots->len, LISTED_HOT_SPOTS); i++) {
      const struct hot_spot *spot = spots->pdata[i];
      json_array_append_new(
         list,
         json_pack("{si si so ss so sI ss sI so so sI}", "context",
                   spot->key.context, "pass", spot->key.pass, "draw",
                   optional_index(is_draw, spot->key.draw), "call",
                   g_quark_to_string(spot->key.call), "program",
                   optional_index(is_draw, spot->key.program), "framebuffer",
                   (json_int_t)spot->key.framebuffer, "name", spot->name,
                   "frames", (json_int_t)spot->count, "mean",
                   json_from_value(spot->cost / (double)spot->count), "percent",
                   json_from_value(100 * spot->cost / analysis->total_cost),
                   "worst_frame", (json_int_t)spot->worst_frame));
   }
   return list;
}

static json_t *
describe_verdict(const struct analysis *analysis)
{
   struct verdict verdict;
   verdict_init(&verdict, analysis);
   json_t *figures = json_array();
   for (unsigned i = 0; i < verdict.figures->len; i++)
      json_array_append_new(figures, json_string(verdict.figures->pdata[i]));

   json_t *object = json_pack("{ss ss so}", "bottleneck", verdict.bottleneck,
                              "reason", verdict.reason, "figures", figures);
   verdict_clear(&verdict);
   return object;
}

static json_t *
describe_flagged(const struct analysis *analysis)
{
   json_t *list = json_array();
   GHashTableIter statuses;
   g_hash_table_iter_init(&statuses, analysis->rows_by_status);
   for (void *key, *count; g_hash_table_iter_next(&statuses, &key, &count);) {
      const uint32_t status = GPOINTER_TO_UINT(key);
      json_array_append_new(
         list, json_pack("{ss sI ss}", "status", status_name(status), "rows",
                         (json_int_t) * (uint64_t *)count, "explanation",
                         status_explanation(status)));
   }
   return list;
}

static json_t *
describe_percentiles(const GArray *times)
{
   return json_pack("{so so so so}", "p50",
                    json_from_value(percentile(times, 50)), "p90",
                    json_from_value(percentile(times, 90)), "p99",
                    json_from_value(percentile(times, 99)), "max",
                    json_from_value(percentile(times, 100)));
}

static json_t *
describe_summary(const struct analysis *analysis)
{
   const GPtrArray *metrics = analysis->profile->metrics;
   double means[SPOOL_MAX_METRICS] = {0};
   for (unsigned column = 0; column < metrics->len; column++)
      means[column] = totals_mean(&analysis->frames, column);

   return json_pack(
      "{sI sI sI so so so so ss so so so}", "frames",
      (json_int_t)analysis->frames.count, "rows",
      (json_int_t)analysis->row_count, "unread_rows",
      (json_int_t)analysis->unread_rows, "flagged", describe_flagged(analysis),
      "frame_time_ns", describe_percentiles(analysis->frame_times_ns),
      "gpu_time_ns", describe_percentiles(analysis->gpu_times_ns), "per_frame",
      json_from_values(metrics, means), "ranked_by",
      metric_at(metrics, analysis->cost_column)->symbol, "costliest_passes",
      describe_hot_spots(analysis, SPOOL_PASS), "costliest_draws",
      describe_hot_spots(analysis, SPOOL_DRAW), "verdict",
      describe_verdict(analysis));
}

json_t *
describe_profile(const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   json_t *command = json_array();
   for (char **word = profile->command; *word; word++) {
      g_autofree char *text = g_utf8_make_valid(*word, -1);
      json_array_append_new(command, json_string(text));
   }

   return json_pack("{ss si so ss ss sb ss si so so so so}", "format",
                    PROFILE_FORMAT, "version", PROFILE_FORMAT_VERSION,
                    "command", command, "device", analysis->device, "driver",
                    analysis->driver, "simulated", analysis->is_simulated,
                    "per", level_name(profile->options.level), "replay_passes",
                    profile->options.is_replay ? profile->rounds->len : 0,
                    "metrics", describe_metrics(profile->metrics), "contexts",
                    describe_contexts(analysis->contexts), "shaders",
                    describe_shaders(analysis->shaders), "summary",
                    describe_summary(analysis));
}

struct list {
   FILE *file;
   const struct analysis *analysis;
   enum spool_level level;
   json_t *(*describe)(const struct analysis *, const struct row *);
   uint64_t count;
};

static json_t *
describe_frame(const struct analysis *analysis, const struct row *row)
{
   const struct spool_row *head = &row->head;
   return json_pack(
      "{sI si sI sI so ss so}", "frame", (json_int_t)head->frame, "context",
      row->context, "draws", (json_int_t)head->draw_count, "start_ns",
      (json_int_t)(head->start_ns - analysis->origin_ns), "frame_time_ns",
      optional_index(head->frame_ns, head->frame_ns), "status",
      status_name(head->status), "values",
      json_from_values(analysis->profile->metrics, row->values));
}

static json_t *
describe_row(const struct analysis *analysis, const struct row *row)
{
   const struct spool_row *head = &row->head;
   const bool in_frame = head->level != SPOOL_FRAME;
   return json_pack(
      "{sI so so si ss so ss ss so ss sI sI ss so}", "frame",
      (json_int_t)head->frame, "pass", optional_index(in_frame, head->pass),
      "draw", optional_index(head->level == SPOOL_DRAW, head->draw), "context",
      row->context, "call", row->call, "program",
      optional_index(in_frame, head->program), "label", row->label, "group",
      row->group, "framebuffer", optional_index(in_frame, head->framebuffer),
      "framebuffer_label", row->framebuffer_label, "draws",
      (json_int_t)head->draw_count, "start_ns",
      (json_int_t)(head->start_ns - analysis->origin_ns), "status",
      status_name(head->status), "values",
      json_from_values(analysis->profile->metrics, row->values));
}

static void
put_item(const struct row *row, void *data)
{
   struct list *list = data;
   if (row->head.level == list->level) {
      fputs(list->count++ ? ",\n" : "\n", list->file);
      json_put(list->file, list->describe(list->analysis, row));
   }
}

void
write_json(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   json_t *description = describe_profile(analysis);
   fputc('{', file);
   json_dumpf(description, file,
              JSON_EMBED | JSON_INDENT(1) | JSON_REAL_PRECISION(15));
   json_decref(description);

   fputs(",\"frames\": [", file);
   table_read(profile, put_item,
              &(struct list){file, analysis, SPOOL_FRAME, describe_frame, 0});
   fputs("\n],\n\"rows\": [", file);
   table_read(
      profile, put_item,
      &(struct list){file, analysis, profile->options.level, describe_row, 0});
   fputs("\n]}\n", file);
}

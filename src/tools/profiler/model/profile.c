/* SPDX-License-Identifier: MIT */

#include "profile.h"

#include "common/cli.h"
#include "secrets.h"

void
profile_init(struct profile *profile)
{
   GPtrArray *pool = pool_new();
   *profile = (struct profile){
      .pool = pool,
      .options = {.level = SPOOL_DRAW, .last_frame = UINT64_MAX},
      .operands = list_new(pool, metric_free),
      .runs = list_new(pool, NULL),
      .rounds = list_new(pool, round_free),
      .command = list_new(pool, NULL),
      .first = {.device = "", .driver = "", .has_module = NONE},
      .problems = list_new(pool, NULL),
      .warnings = list_new(pool, NULL),
      .known_faults = list_new(pool, NULL),
      .notes = list_new(pool, NULL),
      .explanations = g_hash_table_new(g_str_hash, g_str_equal),
      .memory_limit.gb_s = NAN,
      .columns.metrics = list_new(pool, metric_free),
      .columns.inputs = list_new(pool, metric_free),
      .contexts = list_new(pool, g_free),
      .shaders = list_new(pool, g_free),
      .states = list_new(pool, g_free),
      .sources =
         g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
      .queue_columns.metrics = list_new(pool, g_free),
      .queue_columns.inputs = list_new(pool, NULL),
      .platforms = list_new(pool, g_free),
      .devices = list_new(pool, g_free),
      .queues = list_new(pool, g_free),
      .builds = list_new(pool, g_free),
      .later_totals = list_new(pool, g_free),
      .start_ns = NAN,
   };
   stacks_init(&profile->stacks, pool);
   g_ptr_array_add(profile->runs, profile->rounds);
}

void
profile_clear(struct profile *profile)
{
   if (profile->reader)
      profile->reader->close(profile->reader);
   stacks_clear(&profile->stacks);
   g_hash_table_unref(profile->explanations);
   g_hash_table_unref(profile->sources);
   g_ptr_array_unref(profile->pool);
}

void
profile_share_sources(struct profile *profile)
{
   /* The sources are interned, so comparing their addresses is enough. */
   g_autoptr(GHashTable) first_builds = g_hash_table_new(NULL, NULL);
   FOR_EACH(struct build, build, profile->builds) {
      const struct build *first =
         g_hash_table_lookup(first_builds, build->source);
      if (first) {
         build->source = NULL;
         build->same_source_as = first->number;
      } else if (build->source) {
         g_hash_table_insert(first_builds, (char *)build->source, build);
      }
   }
}

static void
plan_rounds_like(GPtrArray *rounds, const GPtrArray *models)
{
   FOR_EACH(const struct round, model, models) {
      struct round *round = round_new();
      g_ptr_array_extend(round->metrics, model->metrics, NULL, NULL);
      round->vertices_slot = model->vertices_slot;
      g_ptr_array_add(rounds, round);
   }
}

void
profile_add_run(struct profile *profile)
{
   const GPtrArray *earlier = profile->rounds;
   profile->rounds = list_new(profile->pool, round_free);
   g_ptr_array_add(profile->runs, profile->rounds);
   plan_rounds_like(profile->rounds, earlier);
}

void
profile_init_from_plan(struct profile *profile, const struct profile *plan)
{
   profile_init(profile);
   profile->options = plan->options;
   profile->driver_offered = plan->driver_offered;
   profile->system_has_module = plan->system_has_module;
   profile->obstacle = plan->obstacle;
   profile->hides_sources = plan->hides_sources;
   profile->is_timed_capture = plan->is_timed_capture;
   profile->memory_limit = plan->memory_limit;
   profile->columns = plan->columns;
   profile->warnings = plan->warnings;
   plan_rounds_like(profile->rounds, plan->rounds);
}

/* Appends a formatted sentence to the list, with any secrets masked. Returns
 * the sentence, or NULL if the list already had it.
 */
G_GNUC_PRINTF(2, 0)
static const char *
keep_once(GPtrArray *sentences, const char *format, va_list arguments)
{
   g_autofree char *text = g_strdup_vprintf(format, arguments);
   const char *sentence = secrets_mask(text_printable(text));
   if (g_ptr_array_find(sentences, sentence, NULL))
      return NULL;
   g_ptr_array_add(sentences, (char *)sentence);
   return sentence;
}

void
profile_warn(struct profile *profile, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   const char *sentence = keep_once(profile->warnings, format, arguments);
   va_end(arguments);
   if (sentence)
      cli_warning("%s", sentence);
}

void
profile_note(struct profile *profile, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   keep_once(profile->notes, format, arguments);
   va_end(arguments);
}

/* SPDX-License-Identifier: MIT */

#include "profile.h"

#include "common/cli.h"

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
   };
   g_ptr_array_add(profile->runs, profile->rounds);
}

void
profile_clear(struct profile *profile)
{
   if (profile->reader)
      profile->reader->close(profile->reader);
   g_hash_table_unref(profile->explanations);
   g_hash_table_unref(profile->sources);
   g_ptr_array_unref(profile->pool);
}

void
profile_add_run(struct profile *profile)
{
   const GPtrArray *earlier = profile->rounds;
   profile->rounds = list_new(profile->pool, round_free);
   g_ptr_array_add(profile->runs, profile->rounds);

   FOR_EACH(const struct round, model, earlier) {
      struct round *round = round_new();
      g_ptr_array_extend(round->metrics, model->metrics, NULL, NULL);
      round->vertices_slot = model->vertices_slot;
      g_ptr_array_add(profile->rounds, round);
   }
}

void
profile_warn(struct profile *profile, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   g_autofree char *text = g_strdup_vprintf(format, arguments);
   va_end(arguments);

   cli_warning("%s", text_printable(text));
   g_ptr_array_add(profile->warnings, (char *)text_printable(text));
}

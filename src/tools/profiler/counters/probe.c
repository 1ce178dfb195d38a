/* SPDX-License-Identifier: MIT */

#include "probe.h"

#include <stdlib.h>

#include "common/cli.h"
#include "common/driver.h"
#include "common/driver_trial.h"
#include "profiler/read/cursor.h"
#include "profiler/launch/launch.h"
#include "layers/gl/probe.h"
#include "layers/apis.h"

bool
probe_init(struct probe *probe, const struct spool_options *options)
{
   *probe = (struct probe){
      .path = cli_private_path(PROBE_PATH),
      .platform =
         driver_trial_platform(options->is_replay || driver_is_simulated()),
      .options = *options,
   };
   probe->options.is_trial = true;
   launch_hold_signals();
   return probe->path != NULL;
}

void
probe_clear(struct probe *probe)
{
   g_free(probe->path);
   g_free(probe->renderer);
}

static bool
run(const struct probe *probe, struct round *round,
    const struct spool_options *options)
{
   const struct launch launch = {
      .command = (char *[]){probe->path, (char *)probe->platform, NULL},
      .hides_output = true,
      .keeps_errors = true,
   };
   launch_round(&launch, round, options);
   return launch_has_started() && !launch_interruption();
}

static void
read_context(struct probe *probe, const struct record *record,
             struct availability *findings)
{
   const bool is_gles = record->context->api == LAYER_API_GLES;
   g_free(probe->renderer);
   probe->renderer = g_utf8_make_valid(record->texts[0], -1);
   probe->has_gles |= is_gles;
   for (unsigned slot = 0; slot < record->array_B; slot++) {
      const uint8_t provider = record->providers[slot];
      probe->has_counters |= provider == SPOOL_PROVIDER_COUNTERS;
      *(is_gles ? &findings[slot].in_gles : &findings[slot].in_gl) =
         provider != SPOOL_PROVIDER_NONE;
   }
}

bool
probe_metrics(struct probe *probe, const GPtrArray *metrics,
              struct availability *findings)
{
   struct round *round = round_new();
   g_ptr_array_extend(round->metrics, (GPtrArray *)metrics, NULL, NULL);
   const bool has_run = run(probe, round, &probe->options);

   for (unsigned context = 0; has_run && context < round->context_count;
        context++) {
      struct cursor *cursor = cursor_open(round, context);
      const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
      if (record)
         read_context(probe, record, findings);
      cursor_close(cursor);
   }
   round_free(round);
   return has_run;
}

bool
probe_listing(struct probe *probe, struct listing **listing)
{
   struct round *round = round_new();
   struct spool_options options = probe->options;
   options.lists_counters = true;

   const bool has_run = run(probe, round, &options);
   *listing = has_run ? listing_read(round) : NULL;
   round_free(round);
   return has_run;
}

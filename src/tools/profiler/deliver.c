/* SPDX-License-Identifier: MIT */

/* The end of `run` and `replay`: the results, and what is missing from them. */

#include <inttypes.h>
#include <string.h>

#include "common/cli.h"
#include "metrics.h"
#include "output/output.h"
#include "request.h"

static void
warn_of_no_rows(const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   const struct round *lead = profile->rounds->pdata[0];
   if (!analysis->contexts->len)
      cli_warning("nothing was measured: no GL context was made current%s",
                  analysis->is_simulated && !profile->options.is_replay
                     ? ". The simulated device serves headless EGL only; "
                       "record an X11 program with apitrace and replay that"
                     : "");
   else if (lead->session->frames_ended <= profile->options.first_frame &&
            profile->options.first_frame)
      cli_warning("nothing was measured: --frames starts at %" PRIu64
                  ", and there were only %" PRIu64 " frames",
                  profile->options.first_frame, lead->session->frames_ended);
   else if (!analysis->unread_rows)
      cli_warning("nothing was measured: nothing was drawn");
}

static void
warn_of_gaps(const struct analysis *analysis)
{
   const GPtrArray *metrics = analysis->profile->metrics;
   g_autoptr(GString) missing = g_string_new(NULL);
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);
      if ((metric->providers & (1u << SPOOL_PROVIDER_NONE)) &&
          metric->is_expected && !metric->is_known_gap)
         g_string_append_printf(missing, "%s%s", missing->len ? ", " : "",
                                metric->symbol);
   }
   if (missing->len)
      cli_warning("in some contexts no provider had %s", missing->str);

   GHashTableIter statuses;
   g_hash_table_iter_init(&statuses, analysis->rows_by_status);
   for (void *key, *count; g_hash_table_iter_next(&statuses, &key, &count);) {
      const uint32_t status = GPOINTER_TO_UINT(key);
      if (status != SPOOL_UNMATCHED)
         cli_warning("%" PRIu64 " rows have the status '%s'. %s",
                     *(uint64_t *)count, status_name(status),
                     status_explanation(status));
   }

   if (analysis->disagreeing_rows)
      cli_warning("the replay passes disagree on vertex counts, first in frame "
                  "%" PRIu64 ". Rows with the status '%s' mix different work.",
                  analysis->first_disagreeing_frame,
                  status_name(SPOOL_UNMATCHED));
   if (analysis->unread_rows)
      cli_warning("the last %" PRIu64 " rows were not yet read when the "
                  "program ended, and are left out",
                  analysis->unread_rows);
}

static bool
spools_are_whole(const GPtrArray *rounds)
{
   for (unsigned i = 0; i < rounds->len; i++) {
      const struct round *round = rounds->pdata[i];
      if (round->session && round->session->error) {
         cli_error("rows were lost in %s: %s", round->folder,
                   strerror(round->session->error));
         return false;
      }
   }
   return true;
}

bool
request_deliver(const struct request *request)
{
   struct analysis analysis;
   analysis_init(&analysis, &request->profile);
   if (!request->outputs->len && analysis.row_count)
      write_summary(stdout, &analysis);

   if (!analysis.row_count)
      warn_of_no_rows(&analysis);
   warn_of_gaps(&analysis);

   bool saved = true;
   for (unsigned i = 0; i < request->outputs->len; i++) {
      const char *path = request->outputs->pdata[i];
      if (output_write(path, &analysis))
         cli_note("wrote %s: %" PRIu64 " rows%s", path, analysis.row_count,
                  analysis.is_simulated ? ", simulated" : "");
      else
         saved = false;
   }

   analysis_clear(&analysis);
   return spools_are_whole(request->profile.rounds) && saved;
}

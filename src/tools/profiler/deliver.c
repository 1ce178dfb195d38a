/* SPDX-License-Identifier: MIT */

#include "deliver.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "common/cli.h"
#include "common/format.h"
#include "output/output.h"
#include "source/spool.h"
#include "source/spool_folder.h"
#include "no_rows.h"

static void
warn_of_flagged_rows(const struct analysis *analysis)
{
   const char *status;
   const json_t *count;
   json_object_foreach(analysis->rows_by_status, status, count)
   {
      if (analysis->disagreeing_rows &&
          strcmp(status, status_name(SPOOL_UNMATCHED)) == 0)
         continue;
      g_autofree char *text = g_strdup_printf(
         "%lld rows have the status '%s'. %s", json_integer_value(count),
         status, member_text(analysis->profile->explanations, status));
      g_autofree char *printable = format_printable(text);
      cli_warning("%s", printable);
   }

   if (analysis->disagreeing_rows)
      cli_warning("the replay passes disagree on vertex counts, first in frame "
                  "%" PRIu64 ". Rows with the status '%s' mix different work.",
                  analysis->first_disagreeing_frame,
                  status_name(SPOOL_UNMATCHED));
}

static bool
has_measured(const struct analysis *analysis)
{
   return analysis_all_rows(analysis) || analysis->draw_count;
}

static bool
write_file(const struct analysis *analysis, const char *path)
{
   if (!has_measured(analysis) && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
      cli_note("%s is left as it was", path);
      return true;
   }
   if (!output_write(path, analysis))
      return false;
   cli_note("wrote %s: %" PRIu64 " rows%s", path, analysis_all_rows(analysis),
            analysis->profile->is_simulated ? ", simulated" : "");
   return true;
}

bool
deliver_analysis(const struct analysis *analysis, const GPtrArray *paths)
{
   bool is_saved = true;
   if (!paths->len && has_measured(analysis)) {
      /* A reader that has seen enough, such as head(1), has lost nothing. */
      signal(SIGPIPE, SIG_IGN);
      write_summary(stdout, analysis);
      is_saved = (fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE;
   }

   warn_of_flagged_rows(analysis);
   for (unsigned i = 0; i < paths->len; i++)
      is_saved &= write_file(analysis, paths->pdata[i]);
   return is_saved;
}

static void
warn_of_missing_metrics(struct profile *profile)
{
   g_autoptr(GString) missing = g_string_new(NULL);
   bool needs_set = false;
   for (unsigned column = 0; column < profile->metrics->len; column++) {
      const struct metric *metric = metric_at(profile->metrics, column);
      if (!(metric->providers & (1u << SPOOL_PROVIDER_NONE)) ||
          !metric->is_expected || metric->is_known_gap)
         continue;
      g_string_append_printf(missing, "%s%s", missing->len ? ", " : "",
                             metric->symbol);
      needs_set |= metric->needs_set;
   }
   if (needs_set && profile->obstacle)
      g_string_append_printf(missing, "; %s", profile->obstacle);
   if (missing->len)
      profile_warn(profile, "in some contexts no provider had %s",
                   missing->str);
}

static void
warn_of_another_driver(struct profile *profile)
{
   const char *used = profile_text(profile, "driver_used");
   const bool lacks_module =
      profile->system_has_module &&
      json_is_false(json_object_get(profile->facts, "counter_module"));
   if (lacks_module || (used[0] && strcmp(used, "unknown") != 0 &&
                        strcmp(used, profile->driver_offered) != 0))
      profile_warn(profile,
                   "the program ran on %s, with another driver than it was "
                   "offered; a launcher may have changed LD_LIBRARY_PATH or "
                   "Mesa's variables",
                   profile_text(profile, "device"));
}

/* False if it was by an error. */
static bool
warn_of_lost_rows(const struct round *round)
{
   const struct spool_session *session = round->session;
   if (!session)
      return true;

   if (session->unread_rows)
      cli_warning("the last %" PRIu64 " rows were not yet read when the "
                  "program ended, and are left out",
                  session->unread_rows);
   if (session->error)
      cli_error("rows were lost in %s: %s", round->folder,
                strerror(session->error));
   else if (session->lost_rows)
      cli_warning("%" PRIu64 " rows were lost: their results did not come",
                  session->lost_rows);
   return !session->error;
}

static bool
runs_are_whole(const GPtrArray *runs)
{
   bool are_whole = true;
   for (unsigned run = 0; run < runs->len; run++) {
      const GPtrArray *rounds = runs->pdata[run];
      for (unsigned i = 0; i < rounds->len; i++)
         are_whole &= warn_of_lost_rows(rounds->pdata[i]);
   }
   return are_whole;
}

bool
deliver_run(struct profile *profile, const GPtrArray *paths)
{
   struct analysis analysis;
   spool_open(profile);
   analysis_init(&analysis, profile, ALL_FRAMES);

   /* Reading may have come upon a damaged record. */
   spool_note_problems(profile);

   const struct round *lead = profile_first_round(profile);
   if (!has_measured(&analysis) && lead->session->why_nothing[0])
      cli_warning("nothing was measured: %s", lead->session->why_nothing);
   else if (no_rows_missed_opencl(lead->session))
      cli_warning("%s", no_rows_missed_opencl(lead->session));
   warn_of_another_driver(profile);
   warn_of_missing_metrics(profile);
   const bool is_saved = deliver_analysis(&analysis, paths);
   const bool is_whole = runs_are_whole(profile->runs);

   if (!is_saved && has_measured(&analysis))
      spool_folder_keep(profile);
   analysis_clear(&analysis);
   return is_saved && is_whole;
}

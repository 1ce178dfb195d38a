/* SPDX-License-Identifier: MIT */

#include "deliver.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "api/apis.h"
#include "common/cli.h"
#include "common/format.h"
#include "launch/keep_rows.h"
#include "read/spool.h"
#include "write/output.h"
#include "write/writers.h"

static void
warn_of_flagged_rows(const struct analysis *analysis)
{
   const int64_t first_frame = analysis->first_disagreeing_frame;
   FOR_EACH(const struct flag, flag, analysis->flags) {
      if (first_frame == NONE || !g_str_equal(flag->status, STATUS_UNMATCHED))
         cli_warning("%s the status '%s'. %s",
                     format_plural(flag->count, "row has", "rows have").text,
                     text_printable(flag->status),
                     text_printable(flag->explanation));
   }
   if (first_frame != NONE)
      cli_warning(
         "the replay passes disagree on vertex counts, first in frame %" PRId64
         ". Rows with the status '%s' combine values from different work. "
         "Select counters that fit one replay pass.",
         first_frame, STATUS_UNMATCHED);
}

static bool
write_file(const struct analysis *analysis, const char *path)
{
   if (!analysis_has_work(analysis) &&
       g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
      cli_note("%s is left as it was, because nothing was measured", path);
      return true;
   }
   if (!output_write(path, analysis))
      return false;
   cli_note("wrote %s: %s%s", path,
            format_plural(analysis_all_rows(analysis), "row", "rows").text,
            analysis->profile->is_simulated ? ", simulated" : "");
   return true;
}

/* Removes the shader and kernel sources from the outputs, for --no-sources.
 * This happens only after the analysis, which needs them.
 */
static void
leave_out_sources(const struct analysis *analysis)
{
   FOR_EACH(struct total, program, analysis->totals->items[TOTAL_PROGRAM])
      program->sources = NULL;
   FOR_EACH(struct build, build, analysis->profile->builds) {
      build->source = NULL;
      build->same_source_as = NONE;
   }
}

bool
deliver_analysis(const struct analysis *analysis, const GPtrArray *paths)
{
   if (analysis->profile->hides_sources)
      leave_out_sources(analysis);

   bool is_saved = true;
   if (!paths->len && analysis_has_work(analysis)) {
      /* It is not an error if the reader closes the pipe early, as head(1)
       * does.
       */
      signal(SIGPIPE, SIG_IGN);
      write_summary(stdout, analysis);
      is_saved = (fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE;
   }

   /* Say why the profile is incomplete only if files are written. Otherwise the
    * summary, or the error about an empty run, has already said so.
    */
   if (paths->len && analysis_has_work(analysis)) {
      FOR_EACH(const char, problem, analysis->profile->problems)
         cli_warning("the profile is incomplete: %s", text_printable(problem));
   }
   warn_of_flagged_rows(analysis);
   for (unsigned i = 0; i < paths->len; i++)
      is_saved &= write_file(analysis, paths->pdata[i]);
   return is_saved;
}

static void
warn_of_missing_metrics(struct profile *profile)
{
   g_autoptr(GPtrArray) missing = g_ptr_array_new();
   const char *obstacle = NULL;
   FOR_EACH(struct metric, metric, profile->columns.metrics) {
      if ((metric->providers & 1u << SPOOL_PROVIDER_NONE) &&
          metric->is_expected && !metric->is_known_gap) {
         g_ptr_array_add(missing, metric);
         obstacle = metric->needs_set ? profile->obstacle : obstacle;
      }
   }
   if (missing->len)
      profile_warn(profile,
                   "the driver could not measure %s in some or all contexts, "
                   "so those rows have no value%s%s",
                   metrics_join(missing, UINT_MAX), obstacle ? "; " : "",
                   obstacle ? obstacle : "");
}

static void
warn_of_another_driver(struct profile *profile)
{
   const char *used = profile->first.driver_used;
   const bool lacks_module =
      profile->system_has_module && profile->first.has_module == false;
   if (lacks_module || (used && strcmp(used, "unknown") != 0 &&
                        strcmp(used, profile->driver_offered) != 0))
      profile_warn(
         profile,
         "the program ran on %s, but not with the driver that crocus-perf "
         "selected. A 32-bit program or a Flatpak cannot load the private "
         "Mesa. If a launcher changes LD_LIBRARY_PATH or Mesa's variables, run "
         "the program directly",
         profile->first.device);
}

/* Reports the measurements that were lost in one execution of the program.
 * Returns false if the cause was an error in writing or reading its temporary
 * files.
 */
static bool
warn_of_lost_rows(const struct round *round)
{
   const struct spool_session *session = round->session;
   if (!session)
      return true;

   if (session->unread_rows)
      cli_warning(
         "%s not yet read when the program ended, so the profile ends early",
         format_plural(session->unread_rows, "row was", "rows were").text);
   if (session->error)
      cli_error("rows were lost in %s: %s", round->folder,
                round_error_text(round));
   else if (session->lost_rows)
      cli_warning(
         "%s lost, because the driver did not return results in time",
         format_plural(session->lost_rows, "row was", "rows were").text);
   return !session->error;
}

void
deliver_open_spools(struct profile *profile)
{
   spool_open(profile);
   for (unsigned run = 1; profile->queues->len && run < profile->runs->len;
        run++) {
      const GPtrArray *rounds = profile->runs->pdata[run];
      struct profile later;
      struct analysis analysis;
      profile_init(&later);
      spool_open_queues(&later, rounds->pdata[0]);
      analysis_init(&analysis, &later, ALL_FRAMES);
      list_add(profile->later_totals, analysis.queues);
      g_ptr_array_add(profile->pool, g_ptr_array_ref(later.pool));
      analysis_clear(&analysis);
      profile_clear(&later);
   }
}

bool
deliver_analyse_run(struct analysis *analysis, struct profile *profile)
{
   deliver_open_spools(profile);
   analysis_init(analysis, profile, ALL_FRAMES);

   /* The analysis has read all measurements, and may have found damaged
    * records, so update profile::problems.
    */
   spool_note_problems(profile);

   const struct round *lead = profile_first_round(profile);
   if (!analysis_has_work(analysis)) {
      const char *why = lead->session->why_nothing;
      const char *problem =
         text_printf("nothing was measured%s%s", why[0] ? ": " : "", why);
      cli_error("%s", problem);
      list_add_text(profile->problems, "%s", problem);
      profile->is_complete = false;
   } else if (apis_unseen(lead->session)) {
      profile_warn(profile, "%s", apis_unseen(lead->session));
   }
   warn_of_another_driver(profile);
   warn_of_missing_metrics(profile);
   return analysis_has_work(analysis);
}

bool
deliver_run(struct profile *profile, const GPtrArray *paths)
{
   struct analysis analysis;
   const bool has_rows = deliver_analyse_run(&analysis, profile);
   const bool is_saved = deliver_analysis(&analysis, paths);
   bool is_whole = true;
   FOR_EACH(const GPtrArray, rounds, profile->runs) {
      FOR_EACH(const struct round, round, rounds)
         is_whole &= warn_of_lost_rows(round);
   }

   if (!is_saved && has_rows)
      keep_rows(profile);
   analysis_clear(&analysis);
   return is_saved && is_whole && has_rows;
}

/* SPDX-License-Identifier: MIT */

/* apitrace's player is one more program to run under the layer, once a round.
 */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/commands.h"
#include "profiler/deliver.h"
#include "profiler/launch/launch.h"
#include "layers/gl/trace_index.h"
#include "profiler/counters/setup.h"
#include "trace_lists.h"

#define PLAYER        "eglretrace"
#define KEPT_WARNINGS 20
#define BAR_WIDTH     30
#define BAR_PERIOD_US 100000

static const char usage[] =
   "Usage: crocus-perf replay [OPTION]... TRACE\n"
   "Profile an apitrace file, in the fewest passes that cover the counters.";

struct progress {
   struct profile *profile;
   GBytes *trace_index; /* NULL if there is none */
   gint64 shown_at_us;
   bool is_terminal;
   uint64_t frame_count;
   unsigned round;
   unsigned round_count;
};

static void
draw_bar(const struct progress *progress, double share_of_round)
{
   const double share =
      (progress->round + share_of_round) / progress->round_count;
   char bar[BAR_WIDTH + 1] = "";
   memset(bar, '#', (size_t)(share * BAR_WIDTH));
   fprintf(stderr, "pass %u of %u [%-*s] %3.0f%%%c", progress->round + 1,
           progress->round_count, BAR_WIDTH, bar, 100 * share,
           progress->is_terminal ? '\r' : '\n');
}

static void
show_progress(const struct round *round, void *data)
{
   struct progress *progress = data;
   if (g_get_monotonic_time() - progress->shown_at_us < BAR_PERIOD_US)
      return;

   progress->shown_at_us = g_get_monotonic_time();
   const uint64_t done =
      MIN(round->session->frames_ended, progress->frame_count);
   if (progress->is_terminal)
      draw_bar(progress, (double)done / (double)MAX(progress->frame_count, 1));
}

static void
leave_trace_index(const struct round *round, void *data)
{
   const struct progress *progress = data;
   g_autofree char *path =
      g_build_filename(round->folder, TRACE_INDEX_FILE, NULL);
   g_autoptr(GError) error = NULL;
   gsize size_B;
   const char *bytes = progress->trace_index
                          ? g_bytes_get_data(progress->trace_index, &size_B)
                          : NULL;
   if (!bytes ||
       !g_file_set_contents_full(path, bytes, (gssize)size_B,
                                 G_FILE_SET_CONTENTS_NONE, 0600, &error))
      profile_warn(progress->profile,
                   "the rows will lack the trace's call numbers and names: %s",
                   error ? error->message : "its format is too old or too new");
}

/* False after an error message. */
static bool
read_trace(const struct profile *profile, const char *trace,
           struct trace_lists *lists)
{
   const char *shown = profile->argv[0];
   if (access(trace, R_OK) != 0 || g_file_test(trace, G_FILE_TEST_IS_DIR)) {
      cli_error("cannot read %s: %s", shown,
                strerror(access(trace, R_OK) ? errno : EISDIR));
      return false;
   }

   g_autofree char *player = g_find_program_in_path(PLAYER);
   if (!player) {
      cli_error("replay needs the programs apitrace and " PLAYER
                " (Debian's package apitrace)");
      return false;
   }

   if (!trace_lists_make(lists, trace, &profile->options)) {
      cli_error("%s is not an apitrace file, or is damaged", shown);
      return false;
   }
   return true;
}

static void
describe_failure(int status, unsigned round)
{
   if (WIFSIGNALED(status))
      cli_error(PLAYER " ended in pass %u: %s", round + 1,
                strsignal(WTERMSIG(status)));
   else
      cli_error(PLAYER " ended in pass %u with status %d", round + 1,
                WEXITSTATUS(status));
}

static bool
is_echo(const char *line)
{
   return (line[0] == '/' && !strstr(line, ": ")) ||
          g_str_has_prefix(line, "renderableType");
}

/* Passes the player's warnings on, each once, without its echo of the traced
 * program's path and EGL config. False if it says that the trace breaks off.
 */
static bool
relay_warnings(struct profile *profile, const struct round *round,
               GHashTable *shown)
{
   g_autofree char *path =
      g_build_filename(round->folder, LAUNCH_ERRORS_FILE, NULL);
   g_autofree char *text = NULL;
   if (!round->folder || !g_file_get_contents(path, &text, NULL, NULL))
      return true;

   bool whole = true;
   for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
      if (strstr(line, "unexpected end of file"))
         whole = false;
      else if (*line && !is_echo(line) &&
               g_hash_table_add(shown, g_strdup(line))) {
         fprintf(stderr, "%s\n", line);
         if (g_hash_table_size(shown) <= KEPT_WARNINGS)
            profile_note(profile, PLAYER " said: %s", line);
      }
   }
   return whole;
}

/* False if a round failed. A trace that breaks off still has its first frames.
 */
static bool
play_rounds(struct request *request, char *trace,
            const struct trace_lists *lists)
{
   struct profile *profile = &request->profile;
   struct progress progress = {
      .profile = profile,
      .trace_index = lists->index,
      .is_terminal = isatty(STDERR_FILENO),
      .frame_count = lists->frame_count,
      .round_count = profile->rounds->len,
   };
   const struct launch launch = {
      .command = (char *[]){PLAYER, "--headless", "--benchmark", trace, NULL},
      .profile = profile,
      .hides_output = true,
      .keeps_errors = true,
      .steering = &request->steering,
      .prepare = leave_trace_index,
      .tick = show_progress,
      .data = &progress,
   };
   setenv("WAFFLE_PLATFORM", "surfaceless_egl", true);

   g_autoptr(GHashTable) shown =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
   bool complete = true, whole = !lists->is_cut_short;
   profile->is_cut_short = !whole;
   for (; progress.round < progress.round_count; progress.round++) {
      struct round *round = profile->rounds->pdata[progress.round];
      const int status = launch_round(&launch, round, &profile->options);
      if (status == 0)
         draw_bar(&progress, 1);
      if (progress.is_terminal)
         fputs("\033[K", stderr);
      whole &= relay_warnings(profile, round, shown);
      if (!launch_has_started() || launch_interruption())
         return false;

      if (status != 0) {
         describe_failure(status, progress.round);
         complete = false;
      }
      if (!round->context_count)
         return false;
   }
   profile->is_cut_short = !whole;
   if (!whole)
      cli_error("%s is cut short, so the profile ends early", profile->argv[0]);
   return complete && whole;
}

static int
replay(struct request *request)
{
   struct profile *profile = &request->profile;
   if (profile->argv[1])
      return cli_usage_error("unexpected argument '%s'", profile->argv[1]);

   g_autofree char *trace = g_canonicalize_filename(profile->argv[0], NULL);
   struct trace_lists lists;
   if (!read_trace(profile, trace, &lists))
      return EXIT_FAILURE;

   g_autoptr(GBytes) owned_index = lists.index;
   const int status = setup_profile(request);
   if (status != REQUEST_CONTINUE)
      return status;
   if (profile->rounds->len > 1 && steering_is_used(&request->steering))
      return cli_usage_error(
         "these counters need %u passes, which --delay, --duration and "
         "--wait would cut at different frames: use --frames",
         profile->rounds->len);

   profile->options.stop_after_last_frame = true;
   bool complete = true;
   for (unsigned run = 0; complete && request_begin_run(request, run); run++)
      complete = play_rounds(request, trace, &lists);
   launch_shader_statistics(profile);
   launch_release_signals();
   setup_tell_of_gaps(request);
   const struct round *lead = profile_first_round(profile);
   if (!lead->context_count)
      return cli_error("nothing was measured: the replay of %s made no GL "
                       "context current",
                       profile->argv[0]);
   return deliver_run(profile, request->outputs) && complete ? EXIT_SUCCESS
                                                             : EXIT_FAILURE;
}

static int
command_replay(int argc, char **argv)
{
   struct request request;
   int status = request_parse(&request, true, argc, argv);
   if (status == REQUEST_CONTINUE)
      status = replay(&request);
   profile_clear(&request.profile);

   return launch_interruption()
             ? launch_pass_on(W_EXITCODE(0, launch_interruption()))
             : status;
}

const struct subcommand replay_command = {
   .name = "replay",
   .summary = "profile an apitrace file",
   .usage = usage,
   .options = {request_options, driver_option},
   .operands = VALUE_FILE,
   .main = command_replay,
};

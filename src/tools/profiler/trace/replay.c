/* SPDX-License-Identifier: MIT */

/* `crocus-perf replay` runs apitrace's player with the GL layer loaded, just as
 * `run` would run any program. It does so as often as is needed to measure all
 * counters.
 */

#include "replay.h"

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

#define PLAYER        "eglretrace"
#define KEPT_WARNINGS 20
#define BAR_WIDTH     30
#define BAR_PERIOD_US 100000

static const char usage[] =
   "Usage: crocus-perf replay [OPTION]... TRACE\n"
   "Profile an apitrace file, replaying it as often as the counters need.";

struct progress {
   struct profile *profile;
   GBytes *trace_index; /* NULL if the trace could not be indexed */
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
write_trace_index(const struct round *round, void *data)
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
                   error ? error->message
                         : "the trace's format is too old or too new");
}

bool
replay_open_trace(struct trace_file *file, const char *shown,
                  const struct spool_options *options)
{
   char *trace = g_canonicalize_filename(shown, NULL);
   *file = (struct trace_file){shown, trace};
   if (access(trace, R_OK) != 0 || g_file_test(trace, G_FILE_TEST_IS_DIR)) {
      cli_error("cannot read %s: %s", shown,
                strerror(access(trace, R_OK) ? errno : EISDIR));
      return false;
   }

   g_autofree char *player = g_find_program_in_path(PLAYER);
   if (!player) {
      cli_error("replay needs the programs apitrace and " PLAYER
                "; install them (on Debian, the package apitrace)");
      return false;
   }

   if (!trace_lists_make(&file->lists, trace, options)) {
      cli_error("%s is not an apitrace file, or is damaged", shown);
      return false;
   }
   return true;
}

void
replay_close_trace(struct trace_file *file)
{
   g_free(file->path);
   if (file->lists.index)
      g_bytes_unref(file->lists.index);
}

static void
describe_failure(int status, unsigned round)
{
   if (WIFSIGNALED(status))
      cli_error(PLAYER " was killed in replay pass %u: %s", round + 1,
                strsignal(WTERMSIG(status)));
   else
      cli_error(PLAYER " failed in replay pass %u with exit status %d",
                round + 1, WEXITSTATUS(status));
}

static bool
is_echo(const char *line)
{
   return (line[0] == '/' && !strstr(line, ": ")) ||
          g_str_has_prefix(line, "renderableType");
}

/* Prints each warning of apitrace's player once. It skips the lines in which
 * the player only repeats the traced program's path and EGL config. Returns
 * false if the player reported that the trace is truncated.
 */
static bool
relay_warnings(struct profile *profile, const struct round *round,
               GHashTable *shown, bool is_quiet)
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
      else if (!is_quiet && *line && !is_echo(line) &&
               g_hash_table_add(shown, g_strdup(line))) {
         fprintf(stderr, "%s\n", line);
         if (g_hash_table_size(shown) <= KEPT_WARNINGS)
            profile_note(profile, PLAYER " said: %s", line);
      }
   }
   return whole;
}

bool
replay_play(struct profile *profile, const struct trace_file *file,
            const struct playing *playing)
{
   const struct trace_lists *lists = &file->lists;
   struct progress progress = {
      .profile = profile,
      .trace_index = lists->index,
      .is_terminal = !playing->is_quiet && isatty(STDERR_FILENO),
      .frame_count = lists->frame_count,
      .round_count = profile->rounds->len,
   };
   const struct launch launch = {
      .command =
         (char *[]){PLAYER, "--headless", "--benchmark", file->path, NULL},
      .profile = profile,
      .hides_output = true,
      .keeps_errors = true,
      .steering = playing->steering,
      .deadline_us = playing->deadline_us,
      .prepare = write_trace_index,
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
      if (status == 0 && !playing->is_quiet)
         draw_bar(&progress, 1);
      if (progress.is_terminal)
         fputs("\033[K", stderr);
      whole &= relay_warnings(profile, round, shown, playing->is_quiet);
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
      cli_error("%s is cut short, so the profile ends early", file->name);
   return complete && whole;
}

int
replay_plan(struct request *request)
{
   struct profile *profile = &request->profile;
   const int status = setup_profile(request);
   if (status != REQUEST_CONTINUE)
      return status;
   if (profile->rounds->len > 1 && steering_is_used(&request->steering))
      return cli_usage_error(
         "these counters need %u replay passes, and --delay, --duration or "
         "--wait would capture different frames in each; use --frames instead",
         profile->rounds->len);

   profile->options.stop_after_last_frame = true;
   return REQUEST_CONTINUE;
}

static int
replay(struct request *request, const struct trace_file *file)
{
   struct profile *profile = &request->profile;
   const int status = replay_plan(request);
   if (status != REQUEST_CONTINUE)
      return status;

   bool complete = true;
   for (unsigned run = 0; complete && request_begin_run(request, run); run++)
      complete =
         replay_play(profile, file, &(struct playing){&request->steering});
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
   char **operands = request.profile.argv;
   if (status == REQUEST_CONTINUE && operands[1])
      status = cli_usage_error("unexpected argument '%s'", operands[1]);
   if (status == REQUEST_CONTINUE) {
      struct trace_file file;
      status = replay_open_trace(&file, operands[0], &request.profile.options)
                  ? replay(&request, &file)
                  : EXIT_FAILURE;
      replay_close_trace(&file);
   }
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

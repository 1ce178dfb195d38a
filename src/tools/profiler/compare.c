/* SPDX-License-Identifier: MIT */

/* crocus-perf compare: runs two programs alternately until it can tell whether
 * the second is slower. diff/gate.h describes how the runs are judged. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/commands.h"
#include "common/options.h"
#include "compared_program.h"
#include "counters/setup.h"
#include "diff/present.h"
#include "diff/reasons.h"
#include "launch/launch.h"
#include "model/secrets.h"

/* Without --max-time, `compare` gives up after DEFAULT_TIME_NS, but not before
 * it has run each program DEFAULT_PAIRS times. If --fail-above is not given
 * either, it stops after DEFAULT_PAIRS runs of each. */
#define DEFAULT_TIME_NS (180 * NS_PER_S)
#define DEFAULT_PAIRS   10

/* A single run may always take this long, so that a short --max-time does not
 * stop a program that is only slow to start. */
#define SHORTEST_DEADLINE_NS (10 * NS_PER_S)

#define BAR_WIDTH       12
#define LOG_INTERVAL_US (5 * G_USEC_PER_SEC)

enum {
   KEY_MAX_TIME = KEY_AFTER_GATE_OPTIONS,
};

static const char usage[] =
   "Usage: crocus-perf compare [OPTION]... 'BEFORE COMMAND' 'AFTER COMMAND'\n"
   "  or:  crocus-perf compare [OPTION]... BEFORE.trace AFTER.trace\n"
   "Run two shell commands, or replay two traces, alternately, and compare "
   "them.";

/* The options that only `compare` has. It also takes the options of `run`, two
 * of which are overridden here: --repeat sets the minimum number of pairs of
 * runs, and --wait is listed only so that it can be refused with an
 * explanation. */
static const struct option_spec own_options[] = {
   {"max-time", KEY_MAX_TIME, "SECONDS",
    .help = "give up after this long (default: after ten pairs of runs, but "
            "with --fail-above not before three minutes)"},
   {"repeat", 'R', "N",
    .help = "take at least N pairs of runs, if time allows"},
   {"wait", 'W'},
   {0},
};

static const char epilogue[] =
   "With --fail-above, the runs go on until each metric's confidence interval "
   "lies\n"
   "on one side of the limit. By default the gate judges the frame time, its "
   "tail,\n"
   "the hitches, the GPU's time and the counts. Each command must end by "
   "itself;\n"
   "otherwise end it with --frames A-B --stop.";

struct comparison {
   struct gate_options options;
   struct request request;
   struct compared_program programs[2];
   uint64_t max_time_ns; /* 0 without --max-time */
   /* The user has chosen how finely to measure, for example with --per.
    * `compare` then does not switch to measuring whole frames to lower its
    * overhead. */
   bool has_own_level;

   struct gate gate;
   struct scene *scene;
   gint64 started_at_us;
   gint64 logged_at_us;
};

/* In `compare`, -c says both what to measure and what to compare. This copies
 * the counters among options->names into `request`, so that they get measured.
 * It leaves in options->names only what to compare: a definition
 * "NAME=EXPRESSION" is cut down to NAME, and "all" empties the list, so that
 * the default metrics are compared. */
static void
share_out_names(struct gate_options *options, struct request *request)
{
   bool names_all = false;
   FOR_EACH(char, name, options->names) {
      if (strchr(name, '=') || !gate_derives(name))
         g_ptr_array_add(request->names, g_strdup(name));
      name[strcspn(name, "=")] = '\0';
      names_all |= g_ascii_strcasecmp(g_strchomp(name), "all") == 0;
   }
   if (names_all)
      g_ptr_array_set_size(options->names, 0);
}

/* Returns false after a usage error. */
static bool
take_option(struct comparison *comparison, int key, char *argument)
{
   if (gate_options_include(key))
      return gate_options_take(&comparison->options, key, argument);
   if (key == KEY_MAX_TIME)
      return parse_duration("--max-time", argument, &comparison->max_time_ns);
   if (key == 'W') {
      cli_usage_error(
         "compare runs unattended, so it cannot --wait. Choose the "
         "frames with --frames, or --delay and --duration");
      return false;
   }
   comparison->has_own_level |= key == 'P' || key == 'N' || key == 'X';
   if (request_take_option(&comparison->request, key, argument))
      return true;
   cli_try_help();
   return false;
}

/* Returns false after a usage error. */
static bool
take_operands(struct comparison *comparison, int count, char **operands)
{
   const char *mistake =
      count != 2 ? "compare takes two shell commands, each in quotes, or two "
                   "traces"
      : operand_is_trace(operands[0]) != operand_is_trace(operands[1])
         ? "one operand is a trace, or a file that cannot be executed, and the "
           "other is a command. Give two traces or two commands"
      : operand_is_trace(operands[0]) && report_is_profile(operands[0])
         ? "these are saved profiles, which 'crocus-perf diff' compares"
         : NULL;
   if (mistake) {
      cli_usage_error("%s", mistake);
      return false;
   }

   comparison->request.profile.options.is_replay =
      operand_is_trace(operands[0]);
   comparison->programs[BEFORE] =
      (struct compared_program){"the baseline", operands[0]};
   comparison->programs[AFTER] =
      (struct compared_program){"the candidate", operands[1]};
   return true;
}

/* Returns false after a usage error. */
static bool
parse(struct comparison *comparison, int argc, char **argv)
{
   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      if (!take_option(comparison, key, optarg))
         return false;
   }
   share_out_names(&comparison->options, &comparison->request);
   comparison->request.profile.hides_sources =
      comparison->options.hides_sources;
   return take_operands(comparison, argc - optind, argv + optind) &&
          request_end_options(&comparison->request) &&
          present_check(&comparison->options);
}

/* Chooses the driver and the counters, once for all runs. Returns false after
 * an error message.
 */
static bool
plan(struct comparison *comparison)
{
   struct request *request = &comparison->request;
   if (!request->profile.options.is_replay)
      return setup_profile(request) == REQUEST_CONTINUE;

   for (unsigned side = BEFORE; side <= AFTER; side++) {
      struct compared_program *program = &comparison->programs[side];
      if (!replay_open_trace(&program->trace, program->operand,
                             &request->profile.options))
         return false;
   }
   return replay_plan(request) == REQUEST_CONTINUE;
}

static double
elapsed_ns(const struct comparison *comparison)
{
   return 1e3 * (double)(g_get_monotonic_time() - comparison->started_at_us);
}

static double
time_allowed_ns(const struct comparison *comparison)
{
   return (double)(comparison->max_time_ns ?: DEFAULT_TIME_NS);
}

/* Chooses which metric the progress line shows, among those that vary from run
 * to run: the first that is over its limit, or else the first that is
 * undecided, or else the first of all. Returns NULL if no metric varies. */
static const struct outcome *
outcome_to_show(const struct scene *scene)
{
   const struct outcome *open = NULL, *any = NULL;
   FOR_EACH(const struct outcome, outcome, scene->outcomes) {
      if (!outcome->is_compared || outcome->change.is_exact)
         continue;
      if (outcome_is(outcome, ANSWER_FAIL))
         return outcome;
      if (!open && outcome_is(outcome, ANSWER_CANNOT_TELL))
         open = outcome;
      any = any ? any : outcome;
   }
   return open ? open : any;
}

/* Prints the progress to standard error. On a terminal, one line is redrawn.
 * Otherwise a new line is printed every LOG_INTERVAL_US, and at the end. */
static void
show_progress(struct comparison *comparison, bool is_last)
{
   const bool is_terminal = isatty(STDERR_FILENO);
   const gint64 now_us = g_get_monotonic_time();
   if (!is_terminal && !is_last &&
       now_us - comparison->logged_at_us < LOG_INTERVAL_US)
      return;
   comparison->logged_at_us = now_us;

   const unsigned pairs = scene_pair_count(comparison->scene);
   const double share =
      is_last ? 1
      : gate_options_has_limit(&comparison->options) || comparison->max_time_ns
         ? elapsed_ns(comparison) / time_allowed_ns(comparison)
         : (double)pairs / MAX(DEFAULT_PAIRS, comparison->request.repeat);
   char bar[BAR_WIDTH + 1] = "";
   memset(bar, '#', (size_t)(fmin(share, 1) * BAR_WIDTH));
   fprintf(stderr, "%spair %u [%-*s] %.0f s", is_terminal ? "\r\033[K" : "",
           pairs, BAR_WIDTH, bar, elapsed_ns(comparison) / 1e9);

   const struct outcome *outcome = outcome_to_show(comparison->scene);
   if (outcome) {
      const char *interval = interval_text(outcome);
      fprintf(stderr, "  %.24s %s",
              text_printable(outcome->figure.metric.symbol),
              interval[0] ? interval : "has no interval yet");
   }
   fputc(is_terminal && !is_last ? '\r' : '\n', stderr);
}

/* Runs each of the two programs once, and returns the worse of the two results.
 * Which program goes first depends on whether `number`, the index of this pair
 * of runs, is even or odd. The order alternates so that neither gains from the
 * order, nor from a steady drift of the machine's speed. */
static enum execution_result
run_pair(struct comparison *comparison, unsigned number, enum purpose purpose)
{
   enum execution_result worst = EXECUTION_WHOLE;
   for (unsigned i = 0; i < 2 && worst != EXECUTION_USELESS; i++) {
      const unsigned side = (number + i) % 2;
      const struct execution execution = {
         .request = &comparison->request,
         .purpose = purpose,
         .side = &comparison->scene->sides[side],
         .doubts = comparison->gate.standing_doubts,
         .longest_ns = comparison->max_time_ns
                          ? MAX(comparison->max_time_ns, SHORTEST_DEADLINE_NS)
                          : 0,
      };
      const enum execution_result result =
         compared_program_run(&comparison->programs[side], &execution);
      worst = MAX(worst, result);
   }
   return worst;
}

static bool
judges_only_shaders(const struct gate_options *options)
{
   FOR_EACH(const char, given, options->names) {
      g_autofree char *lower = g_ascii_strdown(given, -1);
      if (name_index(statistic_names, lower) == NONE)
         return false;
   }
   return options->names->len > 0;
}

/* Whether enough pairs of runs, one run of each compared program, have been
 * made to stop. The shader compiler's statistics need one pair. Counts need a
 * second pair, which shows whether they are the same in every run. Noisy values
 * such as times need at least USUAL_LEAST_PAIRS. With --fail-above, the
 * comparison must also have passed or failed, or have met a fault that keeps it
 * from passing. */
static bool
has_answer(const struct comparison *comparison)
{
   const struct gate *gate = &comparison->gate;
   const unsigned pairs = scene_pair_count(comparison->scene);
   bool is_exact = true;
   FOR_EACH(const struct outcome, outcome, comparison->scene->outcomes)
      is_exact &= !outcome->is_judged || !outcome->is_compared ||
                  outcome->change.is_exact;

   const unsigned least = judges_only_shaders(gate->options) ? 1
                          : is_exact                         ? 2
                                     : USUAL_LEAST_PAIRS;
   if (pairs < MAX(least, comparison->request.repeat))
      return false;
   if (gate_options_has_limit(gate->options))
      return gate->answer != ANSWER_CANNOT_TELL || gate->doubts->len;
   return is_exact || (!comparison->max_time_ns && pairs >= DEFAULT_PAIRS);
}

static bool
has_time_for(const struct comparison *comparison, double pair_ns)
{
   const unsigned pairs = scene_pair_count(comparison->scene);
   if (!comparison->max_time_ns &&
       pairs < MAX(DEFAULT_PAIRS, comparison->request.repeat))
      return true;
   return pairs < MAX_RUNS &&
          elapsed_ns(comparison) + pair_ns <= time_allowed_ns(comparison);
}

static void
start_scene(struct comparison *comparison)
{
   struct scene *scene = comparison->scene = scene_new();
   g_ptr_array_set_size(comparison->gate.scenes, 0);
   g_ptr_array_add(comparison->gate.scenes, scene);
   for (unsigned side = BEFORE; side <= AFTER; side++)
      scene->sides[side].name =
         secrets_mask(text_keep(comparison->programs[side].operand));
}

/* Judges the runs so far, and returns the largest share, from 0 to 1, that the
 * profiler's overhead has in any compared time. */
static double
find_overhead_share(struct comparison *comparison)
{
   double share = 0;
   gate_judge(&comparison->gate, false);
   FOR_EACH(const struct outcome, outcome, comparison->scene->outcomes)
      share = fmax(share, outcome->criterion.overhead_share);
   return share;
}

/* Runs both programs once as a warm-up. That fills the caches of files and of
 * compiled shaders, which would otherwise often be warm only for the program
 * from before the change.
 *
 * The warm-up also shows the overhead of measuring each draw. If that is large
 * enough to hide a slowdown, this function sets `*purpose` so that the runs
 * that decide between pass and fail measure only whole frames. It then makes a
 * few extra runs that do measure each draw, which serve only to show which
 * shader programs and functions changed. */
static enum execution_result
prepare(struct comparison *comparison, enum purpose *purpose)
{
   cli_note("warming up");
   enum execution_result worst = run_pair(comparison, 0, FOR_WARM_UP);
   const bool has_overhead = worst == EXECUTION_WHOLE &&
                             !comparison->has_own_level &&
                             find_overhead_share(comparison) > NOTABLE_OVERHEAD;
   start_scene(comparison);
   if (!has_overhead)
      return worst;

   cli_note("measuring each draw slows this program down, so the runs that are "
            "judged measure whole frames");
   *purpose = FOR_FIGURES;
   for (unsigned i = 0; i < SAMPLED_PAIRS && worst == EXECUTION_WHOLE; i++)
      worst = run_pair(comparison, i, FOR_PARTS);
   return worst;
}

/* Runs the two programs alternately until there is an answer, the time is up,
 * or a run goes wrong. If a program failed in the warm-up but could be
 * measured, one pair of runs is still made, because it may be enough to show a
 * regression. */
static void
run_pairs(struct comparison *comparison)
{
   comparison->started_at_us = g_get_monotonic_time();
   enum purpose purpose = FOR_BOTH;
   const enum execution_result preparation =
      judges_only_shaders(&comparison->options) ? EXECUTION_WHOLE
                                                : prepare(comparison, &purpose);

   for (bool goes_on = preparation != EXECUTION_USELESS; goes_on;) {
      const double start_ns = elapsed_ns(comparison);
      const enum execution_result result =
         run_pair(comparison, scene_pair_count(comparison->scene), purpose);
      if (!scene_pair_count(comparison->scene))
         return;
      gate_judge(&comparison->gate, false);
      goes_on = MAX(preparation, result) == EXECUTION_WHOLE &&
                !has_answer(comparison) &&
                has_time_for(comparison, elapsed_ns(comparison) - start_ns);
      show_progress(comparison, !goes_on);
   }
}

static int
compare(struct comparison *comparison)
{
   struct gate *gate = &comparison->gate;
   gate->runs_programs = true;
   start_scene(comparison);

   /* Every run must get the same standard input, so none gets any. */
   if (freopen("/dev/null", "r", stdin) && plan(comparison))
      run_pairs(comparison);
   else
      sentence_add(gate->standing_doubts,
                   "nothing was compared, because the runs cannot be set up");
   if (launch_poll_interruption())
      sentence_add(gate->standing_doubts, "the comparison was interrupted");
   launch_release_signals();

   /* If one program has run once more than the other, its last run is
    * dropped. */
   struct scene *scene = comparison->scene;
   const unsigned pairs = scene_pair_count(scene);
   for (unsigned side = BEFORE; side <= AFTER; side++)
      g_ptr_array_set_size(scene->sides[side].runs, (int)pairs);
   if (!pairs)
      g_ptr_array_set_size(gate->scenes, 0);

   gate_judge(gate, true);
   const int status = present(gate);
   return status == ANSWER_PASS && gate->standing_doubts->len
             ? ANSWER_CANNOT_TELL
             : status;
}

static int
command_compare(int argc, char **argv)
{
   struct comparison comparison = {0};
   gate_options_init(&comparison.options);
   request_init(&comparison.request);
   gate_init(&comparison.gate, &comparison.options);

   const int status =
      parse(&comparison, argc, argv) ? compare(&comparison) : CLI_EXIT_USAGE;

   for (unsigned side = BEFORE; side <= AFTER; side++)
      replay_close_trace(&comparison.programs[side].trace);
   gate_clear(&comparison.gate);
   profile_clear(&comparison.request.profile);
   gate_options_clear(&comparison.options);
   return launch_interruption()
             ? launch_pass_on(W_EXITCODE(0, launch_interruption()))
             : status;
}

const struct subcommand compare_command = {
   .name = "compare",
   .summary = "run two programs alternately, and compare them",
   .usage = usage,
   .epilogue = epilogue,
   .options = {gate_option_table, own_options, json_option, request_options,
               request_options_of_run, driver_option},
   .operands = VALUE_FILE,
   .main = command_compare,
};

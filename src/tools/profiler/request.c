/* SPDX-License-Identifier: MIT */

#include "request.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/options.h"
#include "model/secrets.h"
#include "write/output.h"

static const char *const frame_ends[] = {"swap", "finish", "flush", NULL};

const struct option_spec request_options[] = {
   {"counters", 'c', "NAME,...",
    "what to measure: portable metrics, Intel's symbols or display names, "
    "'all' (see 'crocus-perf list'), or NAME=EXPRESSION with + - * / and "
    "brackets, "
    "such as 'corners=vertices/primitives'",
    .is_letter = true, .kind = VALUE_COUNTERS},
   {"per", 'P', "LEVEL", "one row per frame, pass or draw (default: draw)",
    .kind = VALUE_CHOICE, .choices = level_names},
   OPTION_FRAMES,
   {"frame-end", 'E', "CALL",
    "what ends a frame: swap (default), finish or flush", .kind = VALUE_CHOICE,
    .choices = frame_ends},
   {"delay", 'L', "SECONDS",
    .help = "start the capture this long after the program"},
   {"duration", 'T', "SECONDS", .help = "end the capture after this long"},
   {"wait", 'W', .help = "start and end the capture with Enter or SIGUSR1"},
   {"every", 'N', "N",
    .help = "measure draws in every Nth frame, and other frames as a whole"},
   {"explain", 'X',
    .help = "find the costliest draws' bottleneck by experiment"},
   {"repeat", 'R', "N",
    .help = "run N times, to tell real changes in time from noise"},
   {"memory-bandwidth", 'M', "GB/S",
    .help = "the memory's peak bandwidth, for the verdict (default: measured)"},
   OPTION_PROFILE_OUTPUT,
   OPTION_NO_SOURCES,
   {0},
};

const struct option_spec request_options_of_run[] = {
   {"stop", 'S', .help = "end the program after the capture"},
   {"no-stacks", 'K',
    .help = "do not sample the call stacks of the program's threads"},
   {0},
};

/* Returns the index of "word", an option's argument, in "choices", which must
 * have exactly three entries. If it is none of them, prints an error and
 * returns -1.
 */
static int
parse_choice(const char *option, const char *word, const char *const *choices)
{
   for (int i = 0; i < 3; i++) {
      if (g_ascii_strcasecmp(word, choices[i]) == 0)
         return i;
   }
   cli_error("%s takes %s, %s or %s, not '%s'", option, choices[0], choices[1],
             choices[2], word);
   return -1;
}

static bool
parse_count(const char *option, const char *text, uint32_t most,
            uint32_t *count)
{
   guint64 number;
   if (!g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL)) {
      cli_error("%s takes a whole number from 1 to %u, not '%s'", option, most,
                text);
      return false;
   }
   *count = number;
   return true;
}

static bool
parse_bandwidth(const char *text, double *gb_s)
{
   char *unit;
   *gb_s = g_ascii_strtod(text, &unit);
   if (*gb_s > 0 && isfinite(*gb_s) &&
       (!*unit || g_ascii_strcasecmp(unit + strspn(unit, " "), "GB/s") == 0))
      return true;
   cli_error("--memory-bandwidth takes GB/s above 0, such as 12.8, not '%s'",
             text);
   return false;
}

bool
request_take_option(struct request *request, int key, char *argument)
{
   struct spool_options *options = &request->profile.options;
   const unsigned name_count = request->names->len;
   int choice;

   switch (key) {
   case 'c':
      split_names(request->names, argument);
      if (request->names->len == name_count)
         cli_error("-c needs at least one name");
      return request->names->len > name_count;
   case 'o':
      g_ptr_array_add(request->outputs, argument);
      return true;
   case 'P':
      choice = parse_choice("--per", argument, level_names);
      options->level = choice;
      return choice >= 0;
   case 'E':
      choice = parse_choice("--frame-end", argument, frame_ends);
      options->frame_end = choice;
      return choice >= 0;
   case 'F':
      return parse_frames(argument, &options->first_frame,
                          &options->last_frame);
   case 'L':
      request->steering.delay_ns = 0;
      return strcmp(argument, "0") == 0 ||
             parse_duration("--delay", argument, &request->steering.delay_ns);
   case 'T':
      return parse_duration("--duration", argument,
                            &request->steering.duration_ns);
   case 'W':
      request->steering.waits = true;
      return true;
   case 'N':
      return parse_count("--every", argument, INT32_MAX, &options->every);
   case 'R':
      return parse_count("--repeat", argument, MAX_RUNS, &request->repeat);
   case 'M':
      return parse_bandwidth(argument, &request->profile.memory_limit.gb_s);
   case 'O':
      request->profile.hides_sources = true;
      return true;
   case 'X':
      options->explains = true;
      return true;
   case 'K':
      request->leaves_out_stacks = true;
      request->profile.stacks.why_none = "--no-stacks was given";
      return true;
   case 'S':
      options->stop_after_last_frame = true;
      return true;
   default:
      return false;
   }
}

static const char *
find_conflict(const struct request *request)
{
   const struct spool_options *options = &request->profile.options;
   if (options->stop_after_last_frame && options->last_frame == UINT64_MAX &&
       !request->steering.duration_ns && !request->steering.waits)
      return "--stop needs --frames with a last frame, --duration or --wait";
   if (options->explains && options->level != SPOOL_DRAW)
      return "--explain needs --per draw";
   if (options->every > 1 && options->level == SPOOL_FRAME)
      return "--every needs --per draw or --per pass";
   return NULL;
}

void
request_init(struct request *request)
{
   *request = (struct request){.repeat = 1};
   profile_init(&request->profile);
   request->names = list_new(request->profile.pool, g_free);
   request->outputs = list_new(request->profile.pool, NULL);
}

bool
request_end_options(struct request *request)
{
   const char *conflict = find_conflict(request);
   if (conflict)
      cli_usage_error("%s", conflict);
   request->profile.is_timed_capture = steering_is_used(&request->steering);
   return !conflict;
}

int
request_parse(struct request *request, bool is_replay, int argc, char **argv)
{
   request_init(request);
   request->profile.options.is_replay = is_replay;
   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      if (!request_take_option(request, key, optarg))
         return cli_try_help();
   }

   request->profile.argv = argv + optind;
   for (char **word = argv + optind; *word; word++)
      list_add_text(request->profile.command, "%s", *word);
   secrets_mask_command(request->profile.command);
   if (optind == argc)
      return cli_usage_error("no %s given", is_replay ? "trace" : "program");
   if (!request_end_options(request))
      return CLI_EXIT_USAGE;

   for (unsigned i = 0; i < request->outputs->len; i++) {
      const int status = output_check(request->outputs->pdata[i]);
      if (status != EXIT_SUCCESS)
         return status;
   }
   return REQUEST_CONTINUE;
}

bool
request_begin_run(struct request *request, unsigned run)
{
   if (run == request->repeat)
      return false;
   if (run)
      profile_add_run(&request->profile);
   if (request->repeat > 1)
      cli_note("run %u of %u", run + 1, request->repeat);
   return true;
}

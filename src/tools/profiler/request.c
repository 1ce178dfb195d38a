/* SPDX-License-Identifier: MIT */

#include "request.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/driver.h"
#include "common/options.h"
#include "output/output.h"

static const char common_help[] =
   "\nOptions:\n"
   "  -c, --counters NAME,...  what to measure: portable metrics, Intel's "
   "symbols\n"
   "                           or display names, or 'all' (see 'crocus-perf "
   "list')\n"
   "      --per LEVEL          one row per frame, pass or draw (default: "
   "draw)\n"
   "      --frames A-B         only these frames, counted from 0; also A- or "
   "A\n"
   "      --frame-end CALL     what ends a frame: swap (default), finish or "
   "flush\n"
   "      --delay SECONDS      start the capture this long after the program\n"
   "      --duration SECONDS   end the capture after this long\n"
   "      --wait               Enter or SIGUSR1 starts the capture, and ends "
   "it\n"
   "      --every N            draws in every Nth frame only; the others "
   "whole\n"
   "      --explain            find the costliest draws' bottleneck by "
   "experiment\n"
   "      --repeat N           run N times, to tell a change of time from "
   "noise\n"
   "      --memory-bandwidth GB/S\n"
   "                           the memory's peak, for the verdict (default: "
   "measured)\n"
   "      --driver DRIVER      system, or our crocus or iris (ours where it "
   "works)\n"
   "  -o, --output FILE        write .csv, .json, .trace.json, .html or .txt\n"
   "                           instead of a summary; may be repeated\n";

/* Its index among three choices, or -1 after a message. */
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

/* False after a message. */
static bool
take_option(struct request *request, int key, char *argument)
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
   case 'D':
      return driver_choose(argument);
   case 'o':
      g_ptr_array_add(request->outputs, argument);
      return true;
   case 'P':
      choice = parse_choice("--per", argument,
                            (const char *[]){"frame", "pass", "draw"});
      options->level = choice;
      return choice >= 0;
   case 'E':
      choice = parse_choice("--frame-end", argument,
                            (const char *[]){"swap", "finish", "flush"});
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
      return parse_bandwidth(argument, &request->profile.memory_limit_gb_s);
   case 'X':
      options->explains = true;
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

int
request_parse(struct request *request, bool is_replay, const char *usage,
              int argc, char **argv)
{
   const struct option options[] = {
      {"counters", required_argument, NULL, 'c'},
      {"per", required_argument, NULL, 'P'},
      {"frames", required_argument, NULL, 'F'},
      {"frame-end", required_argument, NULL, 'E'},
      {"driver", required_argument, NULL, 'D'},
      {"delay", required_argument, NULL, 'L'},
      {"duration", required_argument, NULL, 'T'},
      {"wait", no_argument, NULL, 'W'},
      {"every", required_argument, NULL, 'N'},
      {"explain", no_argument, NULL, 'X'},
      {"repeat", required_argument, NULL, 'R'},
      {"memory-bandwidth", required_argument, NULL, 'M'},
      {"output", required_argument, NULL, 'o'},
      {"help", no_argument, NULL, 'h'},
      {is_replay ? NULL : "stop", no_argument, NULL, 'S'},
      {0},
   };
   *request = (struct request){.repeat = 1};
   profile_init(&request->profile);
   request->profile.options.is_replay = is_replay;
   request->names = g_ptr_array_new_with_free_func(g_free);
   request->outputs = g_ptr_array_new();

   /* What follows a program's name is the program's. */
   const char *letters = is_replay ? "c:o:h" : "+c:o:h";
   for (int key;
        (key = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
      if (key == 'h') {
         printf("%s%s%s  -h, --help               show this help\n", usage,
                common_help,
                is_replay ? ""
                          : "      --stop               end the program after "
                            "the capture\n");
         return EXIT_SUCCESS;
      }
      if (!take_option(request, key, optarg))
         return cli_try_help();
   }

   request->profile.command = argv + optind;
   if (optind == argc)
      return cli_usage_error("no %s given", is_replay ? "trace" : "program");
   const char *conflict = find_conflict(request);
   if (conflict)
      return cli_usage_error("%s", conflict);

   for (unsigned i = 0; i < request->outputs->len; i++) {
      const int status = output_check(request->outputs->pdata[i]);
      if (status != EXIT_SUCCESS)
         return status;
   }
   return REQUEST_CONTINUE;
}

void
request_clear(struct request *request)
{
   profile_clear(&request->profile);
   g_ptr_array_unref(request->names);
   g_ptr_array_unref(request->outputs);
}

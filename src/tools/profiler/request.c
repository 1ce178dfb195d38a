/* SPDX-License-Identifier: MIT */

#include "request.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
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
   case 'S':
      options->stop_after_last_frame = true;
      return true;
   default:
      return false;
   }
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
      {"output", required_argument, NULL, 'o'},
      {"help", no_argument, NULL, 'h'},
      {is_replay ? NULL : "stop", no_argument, NULL, 'S'},
      {0},
   };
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
                            "the last of --frames\n");
         return EXIT_SUCCESS;
      }
      if (!take_option(request, key, optarg))
         return cli_try_help();
   }

   request->profile.command = argv + optind;
   if (optind == argc)
      return cli_usage_error("no %s given", is_replay ? "trace" : "program");
   if (request->profile.options.stop_after_last_frame &&
       request->profile.options.last_frame == UINT64_MAX)
      return cli_usage_error("--stop needs --frames with a last frame");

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

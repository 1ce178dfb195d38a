/* SPDX-License-Identifier: MIT */

/*
 * `crocus-perf report` accepts two unrelated kinds of file: the recordings of
 * `crocus-perf record`, and the profiles of `run` and `replay`. This file works
 * out which kind the user means, and calls the code for that kind.
 */

#include "common/cli.h"
#include "common/commands.h"

static const struct option_spec *
find_option(const struct option_spec *table, int key)
{
   while (table->name && table->key != key)
      table++;
   return table->name ? table : NULL;
}

static int
command_report(int argc, char **argv)
{
   const struct option_spec *of_recording = NULL;
   bool wants_profile = false;
   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      if (find_option(report_profile_options, key))
         wants_profile = true;
      else
         of_recording = find_option(report_recording_options, key);
   }
   for (int i = optind; i < argc; i++)
      wants_profile |= report_is_profile(argv[i]);
   optind = 0;

   if (wants_profile && of_recording)
      return cli_usage_error("--%s is for a recording, not for a profile",
                             of_recording->name);
   return wants_profile ? command_report_profile(argc, argv)
                        : command_report_recording(argc, argv);
}

const struct subcommand report_command = {
   .name = "report",
   .summary = "add up a recording, or analyse a profile again",
   .usage =
      "Usage: crocus-perf report [OPTION]... FILE\n"
      "  or:  crocus-perf report [OPTION]... PROFILE.json\n"
      "Add up a recording from 'crocus-perf record' or IGT's "
      "i915-perf-recorder.\n"
      "This needs no GPU. A FILE of - is standard input.\n"
      "Given a profile from 'run' or 'replay', analyse it again or convert\n"
      "it. The temporary folder of an interrupted run is accepted too.",
   .epilogue = "--frames, --output and --no-sources are for a profile; "
               "--counters, --interval\n"
               "and --json are for a recording.",
   .options = {report_recording_options, report_profile_options},
   .operands = VALUE_FILE,
   .main = command_report,
};

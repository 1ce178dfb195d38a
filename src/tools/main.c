/* SPDX-License-Identifier: MIT */

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/commands.h"
#include "common/driver.h"

static const struct subcommand {
   const char *name;
   int (*main)(int argc, char **argv);
   const char *summary;
} subcommands[] = {
   {"info", command_info, "show the GPU and its metric sets"},
   {"list", command_list, "list the counters, or explain one"},
   {"doctor", command_doctor,
    "check that the counters work, and say what to do if not"},
   {"setup", command_setup, "upload the metric sets, for unprivileged users"},
   {"top", command_top, "watch the whole GPU"},
   {"record", command_record, "record the whole GPU's counters"},
   {"report", command_report_any,
    "add up a recording, or analyse a profile again"},
   {"run", command_run, "profile a GL or OpenCL program"},
   {"replay", command_replay, "profile an apitrace file"},
   {"diff", command_diff, "compare two profiles"},
   {NULL, NULL, NULL},
};

static void
print_help(void)
{
   puts("Usage: crocus-perf [OPTION]... COMMAND [ARGUMENT]...\n"
        "Read the performance counters of Intel Gen4 to Gen12 GPUs, and "
        "profile GL and\nOpenCL programs.\n\n"
        "Commands:");
   for (const struct subcommand *command = subcommands; command->name;
        command++)
      printf("  %-8s %s\n", command->name, command->summary);
   puts("\nOptions:\n"
        "      --simulate DEVICE  use a simulated GPU instead of the "
        "machine's\n"
        "      --driver DRIVER    system, or our crocus or iris (ours where it "
        "works)\n"
        "  -h, --help             show this help\n"
        "  -V, --version          show the version\n");
   driver_print_simulated_devices(stdout);
   puts("\n'crocus-perf COMMAND --help' describes a command.");
}

static int
dispatch(int argc, char **argv)
{
   static const struct option options[] = {
      {"simulate", required_argument, NULL, 'S'},
      {"driver", required_argument, NULL, 'D'},
      {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'V'},
      {0},
   };
   const char *device = NULL;

   argv[0] = "crocus-perf";
   for (int key; (key = getopt_long(argc, argv, "+hV", options, NULL)) != -1;) {
      switch (key) {
      case 'S':
         device = optarg;
         break;
      case 'D':
         if (!driver_choose(optarg))
            return CLI_EXIT_USAGE;
         break;
      case 'h':
         print_help();
         return EXIT_SUCCESS;
      case 'V':
         puts("crocus-perf " CROCUS_PERF_VERSION);
         return EXIT_SUCCESS;
      default:
         return cli_try_help();
      }
   }
   if (optind == argc)
      return cli_usage_error("no command given");

   const struct subcommand *command = subcommands;
   while (command->name && strcmp(command->name, argv[optind]) != 0)
      command++;
   if (!command->name)
      return cli_usage_error("unknown command '%s'", argv[optind]);

   const int status =
      device ? driver_enter_simulator(device, argv) : EXIT_SUCCESS;
   if (status != EXIT_SUCCESS)
      return status;

   argc -= optind;
   argv += optind;
   argv[0] = cli_enter_subcommand(command->name);
   optind = 0; /* Makes getopt_long() start afresh. */
   return command->main(argc, argv);
}

int
main(int argc, char **argv)
{
   const int status = dispatch(argc, argv);
   if (fflush(stdout) != 0 || ferror(stdout))
      return cli_error("cannot write to standard output: %s", strerror(errno));
   return status;
}

/* SPDX-License-Identifier: MIT */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/commands.h"
#include "common/driver.h"
#include "common/nearest.h"
#include "common/options.h"
#include "common/syntax_json.h"

static int command_help(int argc, char **argv);

static const struct subcommand help_command = {
   .name = "help",
   .summary = "describe a command",
   .usage = "Usage: crocus-perf help [COMMAND]\n"
            "Describe a command and its options, or list the commands.",
   .operands = VALUE_SUBCOMMAND,
   .main = command_help,
};

static const struct subcommand *const subcommands[] = {
   &info_command,   &list_command, &doctor_command,
   &setup_command,  &top_command,  &record_command,
   &report_command, &exec_command, &run_command,
   &replay_command, &diff_command, &compare_command,
   &help_command,   NULL,
};

static const struct option_spec top_level_options[] = {
   {"version", 'V', .help = "show the version", .is_letter = true},
   {"syntax-as-json", 'J', .help = NULL},
   {0},
};

static const struct subcommand top_level = {
   .usage = "Usage: crocus-perf [OPTION]... COMMAND [ARGUMENT]...\n"
            "Read the performance counters of Intel Gen4 to Gen12 GPUs, and "
            "profile GL,\nVulkan and OpenCL programs.",
   .options = {driver_option, top_level_options},
   .operands = VALUE_SUBCOMMAND,
};

static int
print_overview(void)
{
   printf("%s\n\nCommands:\n", top_level.usage);
   for (const struct subcommand *const *each = subcommands; *each; each++)
      printf("  %-8s %s\n", (*each)->name, (*each)->summary);
   syntax_print_options(&top_level);
   putchar('\n');
   driver_print_simulated_devices(stdout);
   puts("\n'crocus-perf help COMMAND' describes a command.");
   return EXIT_SUCCESS;
}

static int
print_help(const struct subcommand *command)
{
   puts(command->usage);
   syntax_print_options(command);
   if (command->epilogue)
      printf("\n%s\n", command->epilogue);
   return EXIT_SUCCESS;
}

/* Returns the subcommand with this name. If there is none, prints a usage error
 * and returns NULL.
 */
static const struct subcommand *
find_subcommand(const char *name)
{
   g_autoptr(GPtrArray) names = g_ptr_array_new();
   for (const struct subcommand *const *each = subcommands; *each; each++) {
      if (strcmp((*each)->name, name) == 0)
         return *each;
      g_ptr_array_add(names, (char *)(*each)->name);
   }

   g_autofree char *hint = nearest_hint(name, names);
   cli_enter_subcommand(NULL);
   cli_usage_error("unknown command '%s'%s", name, hint);
   return NULL;
}

static int
command_help(int argc, char **argv)
{
   while (syntax_next_option(argc, argv) != -1)
      continue;
   if (refuse_extra_arguments(argc, argv, 1))
      return CLI_EXIT_USAGE;
   if (optind == argc)
      return print_overview();

   const struct subcommand *command = find_subcommand(argv[optind]);
   return command ? print_help(command) : CLI_EXIT_USAGE;
}

/* Runs a subcommand, and returns its exit status. "words" is the part of the
 * command line from the subcommand's name on. "argv" is all of it, which is
 * needed because --simulate restarts the process with the simulator preloaded.
 */
static int
start(int word_count, char **words, char **argv, struct common_options *common)
{
   const struct subcommand *command = find_subcommand(words[0]);
   if (!command)
      return CLI_EXIT_USAGE;

   cli_enter_subcommand(command->name);
   if (!syntax_enter(command, word_count, words, common))
      return CLI_EXIT_USAGE;
   if (common->wants_help)
      return print_help(command);

   const int status = common->device
                         ? driver_enter_simulator(common->device, argv)
                         : EXIT_SUCCESS;
   return status == EXIT_SUCCESS ? command->main(word_count, words) : status;
}

static int
dispatch(int argc, char **argv)
{
   struct common_options common = {0};
   if (!syntax_enter(&top_level, argc, argv, &common))
      return CLI_EXIT_USAGE;
   if (common.wants_help)
      return print_overview();

   switch (syntax_next_option(argc, argv)) {
   case 'V':
      puts("crocus-perf " CROCUS_PERF_VERSION);
      return EXIT_SUCCESS;
   case 'J':
      syntax_print_json(&top_level, subcommands);
      return EXIT_SUCCESS;
   default:
      return optind < argc ? start(argc - optind, argv + optind, argv, &common)
                           : cli_usage_error("no command given");
   }
}

int
main(int argc, char **argv)
{
   const int status = dispatch(argc, argv);
   if (fflush(stdout) != 0 || ferror(stdout))
      return cli_error("cannot write to standard output: %s", strerror(errno));
   return status;
}

/* SPDX-License-Identifier: MIT */

/*
 * `crocus-perf exec` starts a program that reads the GPU's counters itself, on
 * a GL driver that provides them. It only sets up the environment, and loads no
 * profiler.
 */

#include <crocus-perf.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/commands.h"
#include "common/driver.h"
#include "common/driver_trial.h"
#include "common/permission.h"

/* Tells the user if a missing permission makes any of the GPU's counters
 * unavailable. We cannot know whether the program that we start will ask for
 * those counters, so the note may turn out not to matter.
 */
static void
note_missing_permission(void)
{
   struct crocus_perf_device *device;
   if (crocus_perf_open(NULL, &device) != CROCUS_PERF_OK)
      return;
   if (permission_obstacle(device))
      cli_note("%s", permission_obstacle(device));
   crocus_perf_close(device);
}

static int
command_exec(int argc, char **argv)
{
   while (syntax_next_option(argc, argv) != -1)
      continue;
   if (optind == argc)
      return cli_usage_error("no program given");

   if (!driver_decide(false) ||
       (driver_is_private() && !driver_select_private_mesa()))
      return EXIT_FAILURE;
   if (driver_has_module())
      note_missing_permission();

   driver_choose_platforms();
   driver_trial_keep_display_open();
   return cli_become(argv + optind, STDERR_FILENO);
}

const struct subcommand exec_command = {
   .name = "exec",
   .summary = "run any program on the driver that has our counters",
   .usage = "Usage: crocus-perf exec [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
            "Set up the environment for the driver that has our counters, and "
            "start the\n"
            "program. No profiler is loaded: this is for programs that read "
            "counters\n"
            "themselves, such as piglit, apitrace and GALLIUM_HUD.",
   .epilogue = "The exit status is the program's; 127 if it is not found, and "
               "126 if it cannot\nbe run.",
   .options = {driver_option},
   .operands = VALUE_PROGRAM,
   .main = command_exec,
};

/* SPDX-License-Identifier: MIT */

#include <stdlib.h>

#include "api/apis.h"
#include "common/cli.h"
#include "common/commands.h"
#include "deliver.h"
#include "launch/launch.h"
#include "counters/setup.h"

static const char usage[] =
   "Usage: crocus-perf run [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
   "Profile an unmodified " API_NAMES " program.\n"
   "The exit status is the program's, or 1 if it succeeded but profiling "
   "failed.";

/* Runs the program as often as --repeat says, but stops after a run that fails
 * or is interrupted. Returns the last run's wait status.
 */
static int
launch_runs(struct request *request)
{
   struct profile *profile = &request->profile;
   struct launch launch = {
      .command = profile->argv,
      .profile = profile,
      .sampled = request->leaves_out_stacks ? NULL : profile,
      .steering = &request->steering,
      .shows_status = true,
   };
   int status = 0;
   for (unsigned run = 0; !status && !(run && launch_interruption()) &&
                          request_begin_run(request, run);
        run++) {
      status =
         launch_round(&launch, profile->rounds->pdata[0], &profile->options);
      launch.sampled = NULL; /* only the first run samples call stacks */
   }
   return status;
}

static int
command_run(int argc, char **argv)
{
   struct request request;
   int early_status = request_parse(&request, false, argc, argv);
   if (early_status == REQUEST_CONTINUE)
      early_status = setup_profile(&request);
   if (early_status != REQUEST_CONTINUE) {
      profile_clear(&request.profile);
      return early_status;
   }

   const int status = launch_runs(&request);
   launch_shader_statistics(&request.profile);
   launch_release_signals();
   setup_tell_of_gaps(&request);
   const bool has_run = launch_has_started() || request.profile.runs->len > 1;
   const bool saved = has_run && deliver_run(&request.profile, request.outputs);
   profile_clear(&request.profile);

   const int exit_status = launch_pass_on(status);
   return exit_status == EXIT_SUCCESS && !saved ? EXIT_FAILURE : exit_status;
}

const struct subcommand run_command = {
   .name = "run",
   .summary = "profile a " API_SHORT_NAMES " program",
   .usage = usage,
   .options = {request_options, request_options_of_run, driver_option},
   .operands = VALUE_PROGRAM,
   .main = command_run,
};

/* SPDX-License-Identifier: MIT */

#include <stdlib.h>

#include "common/cli.h"
#include "common/commands.h"
#include "deliver.h"
#include "launch.h"
#include "setup.h"

static const char usage[] =
   "Usage: crocus-perf run [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
   "Profile an unmodified GL, GLES or OpenCL program, and end as it ends.";

/* Repeats only a program that succeeds. Returns the last run's wait status. */
static int
launch_runs(struct request *request)
{
   struct profile *profile = &request->profile;
   const struct launch launch = {
      .command = profile->command,
      .profile = profile,
      .steering = &request->steering,
      .shows_status = true,
   };
   for (;;) {
      if (request->repeat > 1)
         cli_note("run %u of %u", profile->runs->len, request->repeat);
      const int status =
         launch_round(&launch, profile->rounds->pdata[0], &profile->options);
      if (status != 0 || launch_interruption() ||
          profile->runs->len == request->repeat)
         return status;
      profile_add_run(profile);
   }
}

static int
command_run(int argc, char **argv)
{
   struct request request;
   int early_status = request_parse(&request, false, argc, argv);
   if (early_status == REQUEST_CONTINUE)
      early_status = setup_profile(&request);
   if (early_status != REQUEST_CONTINUE) {
      request_clear(&request);
      return early_status;
   }

   const int status = launch_runs(&request);
   launch_release_signals();
   setup_tell_of_gaps(&request);
   const bool has_run = launch_has_started() || request.profile.runs->len > 1;
   const bool saved = has_run && deliver_run(&request.profile, request.outputs);
   request_clear(&request);

   const int exit_status = launch_pass_on(status);
   return exit_status == EXIT_SUCCESS && !saved ? EXIT_FAILURE : exit_status;
}

const struct subcommand run_command = {
   .name = "run",
   .summary = "profile a GL or OpenCL program",
   .usage = usage,
   .options = {request_options, request_options_of_run, driver_option},
   .operands = VALUE_PROGRAM,
   .main = command_run,
};

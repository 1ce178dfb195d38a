/* SPDX-License-Identifier: MIT */

#include <inttypes.h>
#include <stdlib.h>

#include "common/cli.h"
#include "common/commands.h"
#include "launch.h"
#include "setup.h"

static const char usage[] =
   "Usage: crocus-perf run [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
   "Profile an unmodified GL or GLES program, and end as it ends.\n";

static void
tell_when_frames_are_over(const struct round *round, void *data)
{
   bool *has_told = data;
   const struct spool_session *session = round->session;
   if (*has_told || session->options.stop_after_last_frame ||
       session->frames_ended <= session->options.last_frame)
      return;

   cli_note("frame %" PRIu64 " is over; results follow when the program ends "
            "(--stop would end it here)",
            session->options.last_frame);
   *has_told = true;
}

int
command_run(int argc, char **argv)
{
   struct request request;
   int early_status = request_parse(&request, false, usage, argc, argv);
   if (early_status == REQUEST_CONTINUE)
      early_status = setup_profile(&request);
   if (early_status != REQUEST_CONTINUE) {
      request_clear(&request);
      return early_status;
   }

   const struct profile *profile = &request.profile;
   bool has_told = false;
   const struct launch launch = {
      .command = profile->command,
      .uses_our_driver = profile->uses_our_driver,
      .tick = tell_when_frames_are_over,
      .data = &has_told,
   };
   const int status =
      launch_round(&launch, profile->rounds->pdata[0], &profile->options);
   const bool saved = launch_has_started() && request_deliver(&request);
   request_clear(&request);

   const int exit_status = launch_pass_on(status);
   return exit_status == EXIT_SUCCESS && !saved ? EXIT_FAILURE : exit_status;
}

/* SPDX-License-Identifier: MIT */

#include "i915/reset.h"
#include "common/log.h"

void
reset_after_hang(struct request *request, const char *cause)
{
   struct context *context = request->context;

   sim.tally.resets++;
   context->guilty_resets++;
   context->banned = !context->recoverable;

   if (log_begin("reset", gpu.streamer_ns)) {
      log_number("batch", request->job.serial);
      log_number("ctx", context->serial);
      log_text("cause", cause);
      log_flag("banned", context->banned);
      log_end();
   }
}

/* SPDX-License-Identifier: MIT */

#include "i915/reset.h"
#include "common/log.h"
#include "gpu/engine.h"
#include "gpu/oa_unit.h"

static void
reset(const struct request *guilty, const char *cause, bool full)
{
   const struct context *context = guilty ? guilty->context : NULL;

   sim.tally.resets++;
   sim.tally.full_resets += full;
   oa_reset();

   if (log_begin("reset", guilty ? gpu.streamer_ns : gpu.now_ns)) {
      log_number("batch", guilty ? guilty->job.serial : 0);
      log_number("ctx", context ? context->serial : 0);
      log_text("cause", cause);
      log_flag("banned", context && context->banned);
      log_end();
   }
}

void
reset_after_hang(struct request *request, const char *cause)
{
   struct context *context = request->context;
   if (context) {
      context->guilty_resets++;
      context->banned = context->bannable && !context->recoverable;
   }

   /* From Gen7 the kernel can reset a single engine. Before that, every reset
    * is a reset of the whole GPU.
    */
   reset(request, cause, sim.device->verx10 < 70);
}

void
reset_whole_gpu(struct request *running)
{
   reset(NULL, "full_reset", true);
   if (running && running->job.kind == JOB_BATCH && !running->job.hung) {
      running->context->innocent_resets++;
      engine_rewind(&running->job);
   }
}

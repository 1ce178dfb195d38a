/* SPDX-License-Identifier: MIT */

#include "cl_clock.h"

#include <glib.h>

/* The estimated offset from a device's clock to the host's may decrease only as
 * fast as two real clocks can drift apart, which is 1 ns in every 2000 ns (500
 * ppm). This limit is needed because NVIDIA's runtime takes the timestamp
 * CL_PROFILING_COMMAND_QUEUED long after the enqueue call if the command waits
 * for a user event. The estimate assumes that the timestamp is taken during
 * that call, so it would otherwise drop suddenly.
 */
#define NS_FOR_EACH_NS_OF_DRIFT 2000

uint64_t
device_clock_start_ns(struct device_clock *clock,
                      const struct opencl_command *command)
{
   /* Find the bounds of the offset from the device's clock to the host's. The
    * QUEUED timestamp is taken during the enqueue call, which gives both
    * bounds. Without it there is only a lower bound: the command cannot have
    * started before it was enqueued.
    */
   const bool has_queued =
      command->queued_ns && command->queued_ns <= command->start_ns;
   const int64_t lowest_ns =
      command->enqueue_ns -
      (has_queued ? command->queued_ns : command->start_ns);
   const int64_t highest_ns =
      has_queued ? lowest_ns + (int64_t)command->host_ns : INT64_MAX;

   /* Change the offset only if the device was idle before this command, and
    * decrease it by no more than the idle time. That way, commands overlap on
    * the host's clock exactly where they did on the device's.
    */
   if (!clock->is_set) {
      clock->offset_ns = lowest_ns;
   } else if (command->start_ns >= clock->last_end_ns) {
      const int64_t pause_ns = command->start_ns - clock->last_end_ns;
      const int64_t drift_ns =
         (command->end_ns - clock->last_end_ns) / NS_FOR_EACH_NS_OF_DRIFT + 1;
      clock->offset_ns = MAX(CLAMP(clock->offset_ns, lowest_ns, highest_ns),
                             clock->offset_ns - MIN(pause_ns, drift_ns));
   }
   clock->is_set = true;
   clock->last_end_ns = MAX(clock->last_end_ns, command->end_ns);
   return command->start_ns + clock->offset_ns;
}

/* SPDX-License-Identifier: MIT */

#include "cl_clock.h"

#include <glib.h>

/* NVIDIA's runtime stamps a command that waits for a user event long after its
 * call. So the offset falls no faster than two clocks can drift: by 500 ppm.
 */
#define NS_FOR_EACH_NS_OF_DRIFT 2000

uint64_t
device_clock_start_ns(struct device_clock *clock,
                      const struct opencl_command *command)
{
   /* Without a usable QUEUED, all we know is that it started after its call. */
   const bool has_queued =
      command->queued_ns && command->queued_ns <= command->start_ns;
   const int64_t lowest_ns =
      command->enqueue_ns -
      (has_queued ? command->queued_ns : command->start_ns);
   const int64_t highest_ns =
      has_queued ? lowest_ns + (int64_t)command->host_ns : INT64_MAX;

   /* The offset changes only while the device is idle, and falls by no more
    * than that pause. So commands overlap just as they did on the device.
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

/* SPDX-License-Identifier: MIT */

#include "timeline.h"

#include <math.h>

/* No runtime takes this long to start a kernel that is ready to run. */
#define LATE_COMPILE_NS 5e6

/* A shorter kernel's time is mostly that of starting and stamping it: an empty
 * one reads 6 us on an NVIDIA H200.
 */
#define MIN_WORKING_KERNEL_NS 10e3

void
timeline_init(struct timeline *timeline)
{
   *timeline = (struct timeline){.first_ns = NAN, .last_ns = NAN};
}

static void
add(struct timeline *timeline, enum activity activity, double start_ns,
    double duration_ns)
{
   const double end_ns = start_ns + duration_ns;
   if (isnan(end_ns))
      return;

   timeline->first_ns = fmin(timeline->first_ns, start_ns);
   timeline->last_ns = fmax(timeline->last_ns, end_ns);
   for (unsigned i = activity; i < IN_HOST; i++)
      coverage_add(&timeline->up_to[i], start_ns, end_ns);
}

void
timeline_add_build(struct timeline *timeline, double start_ns,
                   double duration_ns)
{
   add(timeline, IN_BUILDING, start_ns, duration_ns);
}

static enum activity
activity_on_device(const struct command *command)
{
   if (command->kind != OPENCL_KERNEL)
      return IN_TRANSFERS;
   return command->values[COMMAND_GPU_TIME] < MIN_WORKING_KERNEL_NS
             ? IN_OVERHEAD
             : IN_KERNELS;
}

void
timeline_add_command(struct timeline *timeline, const struct command *command,
                     bool is_first)
{
   const double *values = command->values;
   add(timeline, IN_OVERHEAD, command->start_ns,
       values[COMMAND_CPU_TIME] + fmax(values[COMMAND_PROFILER_TIME], 0));

   /* Some runtimes finish compiling a kernel when it first runs. */
   const double delay_ns = values[COMMAND_SUBMIT_TIME];
   add(timeline,
       is_first && delay_ns > LATE_COMPILE_NS ? IN_BUILDING : IN_OVERHEAD,
       command->device_start_ns - delay_ns, delay_ns);

   add(timeline, activity_on_device(command), command->device_start_ns,
       values[COMMAND_GPU_TIME]);
   add(timeline, IN_OVERHEAD, command->wait_start_ns,
       values[COMMAND_WAIT_TIME]);
}

double
timeline_finish(struct timeline *timeline, double times_ns[ACTIVITY_COUNT])
{
   const double span_ns = fmax(timeline->last_ns - timeline->first_ns, 0);
   double before_ns = 0;
   for (unsigned i = 0; i < ACTIVITY_COUNT; i++) {
      const double covered_ns =
         i == IN_HOST ? span_ns : coverage_finish(&timeline->up_to[i]);
      times_ns[i] = covered_ns - before_ns;
      before_ns = covered_ns;
   }
   return span_ns;
}

/* SPDX-License-Identifier: MIT */

/*
 * Converts an OpenCL device's timestamps to the host's clock. Not every runtime
 * can report the offset between the two clocks, and that offset drifts, so it
 * is estimated. A command gets its QUEUED timestamp during the call that
 * enqueues it. The host times at which that call began and returned therefore
 * give a lower and an upper bound for the offset.
 */

#pragma once

#include <stdbool.h>

#include "layers/cl/cl_records.h"

/* The estimated offset from one OpenCL device's clock to the host's. Initialize
 * it to zero.
 */
struct device_clock {
   bool is_set;
   int64_t offset_ns;

   /* The latest end of any command so far, on the device's clock. */
   uint64_t last_end_ns;
};

/* Updates the estimate of the clock's offset from the command's timestamps,
 * which must be valid. Returns the time on the host's clock at which the
 * command started to run.
 */
uint64_t device_clock_start_ns(struct device_clock *clock,
                               const struct opencl_command *command);

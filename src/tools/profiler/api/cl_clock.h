/* SPDX-License-Identifier: MIT */

/*
 * Puts a device's times on the host's clock. Not every runtime tells how the
 * two relate, and they drift. But each command is stamped QUEUED during the
 * call that enqueues it, which bounds the offset between them.
 */

#pragma once

#include <stdbool.h>

#include "layers/cl/cl_records.h"

/* Starts as zero. */
struct device_clock {
   bool is_set;
   int64_t offset_ns;
   uint64_t last_end_ns; /* by the device's clock */
};

/* The host's time at the start of a command that has times. */
uint64_t device_clock_start_ns(struct device_clock *clock,
                               const struct opencl_command *command);

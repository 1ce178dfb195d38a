/* SPDX-License-Identifier: MIT */

/* Helpers for the boundary between the kernel and the calling program: checks
 * of its pointers and privileges, and simulated interruptions by signals.
 */

#pragma once

#include "common/sim.h"

#include "drm-uapi/i915_drm.h"

/* The kernel's internal error code ENOTSUPP, which some i915 ioctls return
 * although libc does not define it.
 */
#define KERNEL_ENOTSUPP 524

static inline void *
user_pointer(uint64_t address)
{
   return (void *)(uintptr_t)address;
}

bool user_memory_ok(uint64_t address, size_t size_B);

/* Calls `visit` for each struct i915_user_extension in the linked list that
 * starts at `first`. Stops at the first error and returns it; otherwise returns
 * 0.
 */
int user_extensions(uint64_t first, int (*visit)(uint64_t address, void *data),
                    void *data);

/* Returns true if a simulator option makes this call fail with EINTR.
 * `remaining` points to the number of calls that are still to fail:
 * options.eintr_reads for a read(), or options.eintr_ioctls for an ioctl().
 * Besides those, the option eintr_every=N fails every Nth call.
 */
bool call_is_interrupted(uint64_t *remaining);

/* Returns true if the simulated process has CAP_PERFMON, or CAP_SYS_ADMIN,
 * which includes it. Only the simulator's options decide this, and not the real
 * capabilities.
 */
static inline bool
perfmon_capable(void)
{
   return options.capable || options.admin;
}

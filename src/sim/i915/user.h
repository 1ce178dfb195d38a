/* SPDX-License-Identifier: MIT */

/* The boundary to the calling process: its pointers and its signals. */

#pragma once

#include "common/sim.h"

#include "drm-uapi/i915_drm.h"

/* The kernel's own ENOTSUPP, which libc does not define. */
#define KERNEL_ENOTSUPP 524

static inline void *
user_pointer(uint64_t address)
{
   return (void *)(uintptr_t)address;
}

bool user_memory_ok(uint64_t address, size_t size_B);
/* Visits a chain of struct i915_user_extension, until a visit fails. */
int user_extensions(uint64_t first, int (*visit)(uint64_t address, void *data),
                    void *data);
/* Whether the options make this call fail with EINTR. */
bool call_is_interrupted(uint64_t *remaining);

/* CAP_PERFMON, or CAP_SYS_ADMIN, which includes it. */
static inline bool
perfmon_capable(void)
{
   return options.capable || options.admin;
}

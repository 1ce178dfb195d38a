/* SPDX-License-Identifier: MIT */

/* Gives a submission's buffers their GPU addresses, and relocates. */

#pragma once

#include "gpu/gpu.h"
#include "i915/user.h"

/* The arrays are parallel, in the client's order. */
struct buffer_list {
   uint32_t count;
   uint64_t exec_flags;
   struct drm_i915_gem_exec_object2 *objects;
   struct binding *bindings;
};

/* Fills in the bindings' addresses. */
int place_buffers(const struct buffer_list *list);
/* Also marks the objects that a relocation writes. */
int relocate_all(const struct buffer_list *list);

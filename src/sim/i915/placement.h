/* SPDX-License-Identifier: MIT */

/* Assigns GPU addresses to the buffers of a submitted batch, and applies
 * relocations: writes those addresses into the places that refer to the
 * buffers.
 */

#pragma once

#include "gpu/gpu.h"
#include "i915/user.h"

/* The buffers of one submission. objects[i] and bindings[i] describe the same
 * buffer, in the order that the program listed them.
 */
struct buffer_list {
   uint32_t count;
   uint64_t exec_flags;
   struct drm_i915_gem_exec_object2 *objects;
   struct binding *bindings;
};

/* Gives each buffer a GPU address, and stores it in list->bindings. Returns 0
 * or a negative errno.
 */
int place_buffers(const struct buffer_list *list);

/* Applies the relocations of all buffers, and returns 0 or a negative errno. It
 * also sets EXEC_OBJECT_WRITE on each buffer that a relocation says the GPU
 * will write, so that later batches that use the buffer wait for this one.
 */
int relocate_all(const struct buffer_list *list);

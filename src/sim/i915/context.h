/* SPDX-License-Identifier: MIT */

/* The kernel's GPU contexts (GEM contexts). Each has a list of the GPU engines
 * that it can use, its "engine map", and every batch is submitted to one entry
 * ("slot") of that list.
 */

#pragma once

#include "gpu/context_image.h"
#include "i915/fence.h"
#include "i915/files.h"

/* One entry in the list of GPU engines that an i915 context can submit to. It
 * has its own hardware state, and its batches run in order: each new one waits
 * for `last`, the fence of the one before.
 */
struct slot {
   /* False for an entry that the program left empty in the context's list of
    * engines. Submitting a batch to it fails.
    */
   bool exists;

   struct hw_context hw;
   struct fence *last;
};

struct context {
   unsigned refs;

   /* The number that identifies the context in the simulator's log ("ctx"). It
    * is never reused.
    */
   uint32_t serial;

   bool recoverable, bannable, banned;

   /* True once the program has used the context. From then on the kernel
    * refuses to change its list of engines or its address space.
    */
   bool in_use;

   int64_t priority;
   uint32_t guilty_resets, innocent_resets;

   bool has_engine_map;
   struct slot *slots;
   unsigned slot_count;
};

struct context *context_new(void);

/* Returns the context that has this id on the open DRM device `file` (0 is the
 * default context), or NULL. It also marks the context as in use, after which
 * its list of engines and its address space can no longer be set.
 */
struct context *context_get(struct file *file, uint64_t id);
void context_unref(struct context *context);

/* Returns the entry in the context's list of GPU engines that `ring` selects,
 * or NULL if there is no such entry. `ring` is the I915_EXEC_RING_MASK bits of
 * the flags with which a program submits a batch.
 */
struct slot *context_slot(const struct context *context, unsigned ring);

/* Returns the first render engine in the context's list of engines, or NULL if
 * there is none. When a program opens an i915 perf stream to measure this
 * context, only the work on that engine is measured.
 */
struct slot *context_render_slot(const struct context *context);

int context_create(struct file *file, void *data);
int context_destroy(struct file *file, void *data);
int context_get_param(struct file *file, void *data);
int context_set_param(struct file *file, void *data);
int context_reset_stats(struct file *file, void *data);
int address_space_create(struct file *file, void *data);
int address_space_destroy(struct file *file, void *data);

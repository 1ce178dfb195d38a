/* SPDX-License-Identifier: MIT */

/* The kernel's GPU contexts (GEM contexts). Each has one or more engine slots,
 * and a batch is submitted to one of them.
 */

#pragma once

#include "gpu/context_image.h"
#include "i915/fence.h"
#include "i915/files.h"

/* One entry of an i915 context's engine map. It has its own hardware state, and
 * the requests submitted to it run in order. `last` is the fence of the latest
 * request.
 */
struct slot {
   /* False for an entry that the program left empty in the context's engine
    * map.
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

   /* The context has been used, so the kernel no longer allows its engine map
    * or address space to be set.
    */
   bool in_use;

   int64_t priority;
   uint32_t guilty_resets, innocent_resets;

   bool has_engine_map;
   struct slot *slots;
   unsigned slot_count;
};

struct context *context_new(void);

/* Returns the file's context with this id (0 is the default context), or NULL.
 * It also marks the context as in use, after which its engine map and address
 * space cannot be set.
 */
struct context *context_get(struct file *file, uint64_t id);
void context_unref(struct context *context);

/* Returns the entry of the context's engine map that `ring` selects, or NULL if
 * there is none. `ring` is the I915_EXEC_RING_MASK bits of an execbuf call's
 * flags.
 */
struct slot *context_slot(const struct context *context, unsigned ring);

/* Returns the first entry of the context's engine map that runs on the render
 * engine, or NULL if there is none.
 */
struct slot *context_render_slot(const struct context *context);

int context_create(struct file *file, void *data);
int context_destroy(struct file *file, void *data);
int context_get_param(struct file *file, void *data);
int context_set_param(struct file *file, void *data);
int context_reset_stats(struct file *file, void *data);
int address_space_create(struct file *file, void *data);
int address_space_destroy(struct file *file, void *data);

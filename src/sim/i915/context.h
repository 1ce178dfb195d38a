/* SPDX-License-Identifier: MIT */

/* GEM contexts, and their engine slots. */

#pragma once

#include "gpu/context_image.h"
#include "i915/fence.h"
#include "i915/files.h"

/* A slot is a timeline: its requests run in order, on one hardware context. */
struct slot {
   bool exists; /* an engine map can have holes */
   struct hw_context hw;
   struct fence *last;
};

struct context {
   unsigned refs;
   uint32_t serial; /* names it in the log; never reused */
   bool recoverable, bannable, banned;
   bool in_use; /* so its engines and address space can no longer be set */
   int64_t priority;
   uint32_t guilty_resets, innocent_resets;

   bool has_engine_map;
   struct slot *slots;
   unsigned slot_count;
};

struct context *context_new(void);
/* Also marks it as in use. */
struct context *context_get(struct file *file, uint64_t id);
void context_unref(struct context *context);
/* The slot that execbuf's ring selector names, or NULL. */
struct slot *context_slot(const struct context *context, unsigned ring);
/* The first slot on the render engine, or NULL. */
struct slot *context_render_slot(const struct context *context);

int context_create(struct file *file, void *data);
int context_destroy(struct file *file, void *data);
int context_get_param(struct file *file, void *data);
int context_set_param(struct file *file, void *data);
int context_reset_stats(struct file *file, void *data);
int address_space_create(struct file *file, void *data);
int address_space_destroy(struct file *file, void *data);

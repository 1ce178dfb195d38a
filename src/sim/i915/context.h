/* SPDX-License-Identifier: MIT */

/* GEM contexts. */

#pragma once

#include "gpu/context_image.h"
#include "i915/files.h"

struct context {
   unsigned refs;
   uint32_t serial; /* names it in the log; never reused */
   bool recoverable, bannable, banned, lacks_render;
   unsigned engine_count;
   int64_t priority;
   uint32_t guilty_resets, innocent_resets;
   struct hw_context hw;
};

struct context *context_new(void);
struct context *context_get(struct file *file, uint64_t id);
void context_unref(struct context *context);
int context_create(struct file *file, void *data);
int context_destroy(struct file *file, void *data);
int context_get_param(struct file *file, void *data);
int context_set_param(struct file *file, void *data);
int context_reset_stats(struct file *file, void *data);

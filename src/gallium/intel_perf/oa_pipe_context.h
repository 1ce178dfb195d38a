/* SPDX-License-Identifier: MIT */

/*
 * The counter state of a Gallium screen and context. Neither exists until a
 * client asks for counters, so other programs pay nothing.
 */

#ifndef OA_PIPE_CONTEXT_H
#define OA_PIPE_CONTEXT_H

#include "pipe/p_context.h"

#include "query/oa_context.h"

struct threaded_context;

/* A driver's screen, as far as counters go. */
struct oa_pipe_screen {
   int drm_fd;
   const struct intel_device_info *info;
   struct oa_gpu **gpu; /* the screen's own member, NULL at first */
};

struct oa_pipe_driver {
   const struct oa_driver_ops *ops; /* whose oa_driver is the pipe_context */
   struct oa_pipe_screen (*screen)(struct pipe_screen *screen);
};

/* How the patched drivers' contexts begin. */
struct oa_pipe_context_head {
   struct pipe_context ctx;
   const struct oa_pipe_driver *perf_driver;
   struct oa_pipe_context *perf;
   struct threaded_context *thrctx;
   struct util_debug_callback dbg;
};

#define OA_PIPE_CHECK_CONTEXT_HEAD(type)                                       \
   static_assert(                                                              \
      offsetof(type, perf) == offsetof(struct oa_pipe_context_head, perf) &&   \
         offsetof(type, dbg) == offsetof(struct oa_pipe_context_head, dbg),    \
      #type " must begin as struct oa_pipe_context_head does")

struct oa_pipe_context {
   struct oa_gpu *gpu;
   struct oa_context *core;
   uint32_t explained; /* the statuses that KHR_debug has had */
   struct oa_pipe_intel_queries *intel_queries; /* released with free() */
};

void oa_pipe_context_finish(struct pipe_context *ctx);
void oa_pipe_screen_finish(struct oa_pipe_screen screen);

/* Both make it at the first call. NULL if the GPU has no counters, or if out of
 * memory.
 */
struct oa_gpu *oa_pipe_gpu(struct oa_pipe_screen screen);
struct oa_pipe_context *oa_pipe_context(struct pipe_context *ctx);

/* A driver calls these around each batch that it submits. */
void oa_pipe_before_submit(struct pipe_context *ctx, enum oa_batch_slot slot);
void oa_pipe_after_submit(struct pipe_context *ctx, enum oa_batch_slot slot);

/* These two are for the application's thread only. */
struct util_debug_callback *oa_pipe_debug_callback(struct pipe_context *ctx);

/* Tells the cause and its cure, once. */
void oa_pipe_explain(struct pipe_context *ctx, enum oa_status status);

#endif

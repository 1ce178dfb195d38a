/* SPDX-License-Identifier: MIT */

/*
 * This folder presents the counter code (src/intel/perf) through Gallium's
 * interfaces, for GL_AMD_performance_monitor, GL_INTEL_performance_query and
 * the HUD. It uses no type of crocus or iris, so both drivers share it.
 *
 * This header has the counter state of a screen and of a context. Both are
 * created only when a program first asks for counters, so other programs pay
 * nothing.
 */

#ifndef OA_PIPE_CONTEXT_H
#define OA_PIPE_CONTEXT_H

#include "pipe/p_context.h"

#include "query/oa_context.h"

struct threaded_context;

/* The parts of a driver's screen that the counter code needs. */
struct oa_pipe_screen {
   int drm_fd;
   const struct intel_device_info *info;

   /* Points to the member of the screen that keeps the process's counter state
    * for this GPU. That member is NULL until counters are first used.
    */
   struct oa_gpu **gpu;
};

struct oa_pipe_driver {
   /* The driver's functions for batches, buffers and fences. They get the
    * pipe_context as their "driver" argument.
    */
   const struct oa_driver_ops *ops;

   struct oa_pipe_screen (*screen)(struct pipe_screen *screen);
};

/* The first members of crocus_context and iris_context, as our patches arrange
 * them. Shared code casts a pipe_context to this type to reach them.
 */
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

   /* A bit for each oa_status that has been reported through KHR_debug, so that
    * none is reported twice.
    */
   uint32_t explained;

   /* The list of query types that GL_INTEL_performance_query offers, or NULL
    * until the program first asks for it. Release it with free().
    */
   struct oa_pipe_intel_queries *intel_queries;
};

void oa_pipe_context_finish(struct pipe_context *ctx);
void oa_pipe_screen_finish(struct oa_pipe_screen screen);

/* These two functions return the counter state of a screen and of a context,
 * and create it at the first call. They return NULL if the GPU has no counters,
 * or if out of memory.
 */
struct oa_gpu *oa_pipe_gpu(struct oa_pipe_screen screen);
struct oa_pipe_context *oa_pipe_context(struct pipe_context *ctx);

/* A driver calls these before and after it submits each batch, so that active
 * measurements stop counting at the batch's end and go on in the next batch.
 * "slot" says whether it is the render or the compute batch.
 */
void oa_pipe_before_submit(struct pipe_context *ctx, enum oa_batch_slot slot);
void oa_pipe_after_submit(struct pipe_context *ctx, enum oa_batch_slot slot);

/* Returns the application's KHR_debug callback. Call this only on the
 * application's thread.
 */
struct util_debug_callback *oa_pipe_debug_callback(struct pipe_context *ctx);

/* Tells the user why a measurement failed and what to do, through KHR_debug and
 * Mesa's log. A context reports each status only once. Call this only on the
 * application's thread.
 */
void oa_pipe_explain(struct pipe_context *ctx, enum oa_status status);

#endif

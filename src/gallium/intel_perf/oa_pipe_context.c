/* SPDX-License-Identifier: MIT */

#include "oa_pipe_context.h"

#include "util/u_threaded_context.h"

static struct oa_pipe_context_head *
head_of(struct pipe_context *ctx)
{
   return (struct oa_pipe_context_head *)ctx;
}

struct oa_gpu *
oa_pipe_gpu(struct oa_pipe_screen screen)
{
   struct oa_gpu *gpu = p_atomic_read(screen.gpu);
   if (gpu || !oa_platform_of(screen.info))
      return gpu;

   const enum oa_status status = oa_gpu_get(screen.drm_fd, screen.info, &gpu);
   oa_log_status(gpu ? gpu->catalog_status : status);
   if (!gpu)
      return NULL;

   /* If another thread has set the screen's GPU meanwhile, use that one and
    * drop our reference.
    */
   struct oa_gpu *earlier = p_atomic_cmpxchg_ptr(screen.gpu, NULL, gpu);
   if (!earlier)
      return gpu;
   oa_gpu_put(gpu);
   return earlier;
}

void
oa_pipe_screen_finish(struct oa_pipe_screen screen)
{
   if (*screen.gpu)
      oa_gpu_put(*screen.gpu);
}

struct oa_pipe_context *
oa_pipe_context(struct pipe_context *ctx)
{
   struct oa_pipe_context_head *head = head_of(ctx);
   if (head->perf)
      return head->perf;

   const struct oa_pipe_screen screen = head->perf_driver->screen(ctx->screen);
   struct oa_gpu *gpu = oa_pipe_gpu(screen);
   struct oa_pipe_context *perf = gpu ? calloc(1, sizeof(*perf)) : NULL;
   if (!perf)
      return NULL;

   perf->gpu = gpu;
   perf->core = oa_context_create(gpu, screen.drm_fd, head->perf_driver->ops,
                                  (struct oa_driver *)ctx);
   if (!perf->core) {
      free(perf);
      return NULL;
   }

   /* Store the pointer atomically, because the driver's thread reads it
    * whenever it submits a batch.
    */
   p_atomic_set(&head->perf, perf);
   oa_pipe_explain(ctx, gpu->catalog_status);
   return perf;
}

void
oa_pipe_context_finish(struct pipe_context *ctx)
{
   struct oa_pipe_context *perf = head_of(ctx)->perf;
   if (!perf)
      return;

   oa_context_destroy(perf->core);
   free(perf->intel_queries);
   free(perf);
   head_of(ctx)->perf = NULL;
}

void
oa_pipe_before_submit(struct pipe_context *ctx, enum oa_batch_slot slot)
{
   struct oa_pipe_context *perf = p_atomic_read(&head_of(ctx)->perf);
   if (perf)
      oa_context_before_submit(perf->core, slot);
}

void
oa_pipe_after_submit(struct pipe_context *ctx, enum oa_batch_slot slot)
{
   struct oa_pipe_context *perf = p_atomic_read(&head_of(ctx)->perf);
   if (perf)
      oa_context_after_submit(perf->core, slot);
}

/* Returns the application's KHR_debug callback. When Gallium's threaded context
 * runs the driver on another thread, it does not pass a synchronous callback on
 * to the driver, so head->dbg may be empty. Our caller is on the application's
 * thread, where any callback may be called, so we use the copy that the
 * threaded context keeps.
 */
struct util_debug_callback *
oa_pipe_debug_callback(struct pipe_context *ctx)
{
   struct oa_pipe_context_head *head = head_of(ctx);

   return head->thrctx ? &head->thrctx->app_debug : &head->dbg;
}

void
oa_pipe_explain(struct pipe_context *ctx, enum oa_status status)
{
   struct oa_pipe_context *perf = head_of(ctx)->perf;

   if (status == OA_STATUS_EXACT || perf->explained & BITFIELD_BIT(status))
      return;
   perf->explained |= BITFIELD_BIT(status);
   oa_log_status(status);
   util_debug_message(oa_pipe_debug_callback(ctx), INFO, "crocus-perf: %s",
                      oa_status_explanation(status));
}

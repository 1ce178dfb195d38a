/* SPDX-License-Identifier: MIT */

#include "last_rows.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "capture/clock.h"
#include "layers/gl/state/frame_tracker.h"
#include "layers/gl/state/rows.h"
#include "intercept.h"

#define TEARDOWN_LIMIT_NS (5 * NS_PER_S)
#define POLL_NS           200000

/* The total time spent waiting for the last results of contexts that are going
 * away. All waiting stops when it reaches TEARDOWN_LIMIT_NS, so that a hung GPU
 * cannot keep the program from exiting. It is reset when the program continues
 * to draw.
 */
static _Atomic uint64_t waited_ns;

void
last_rows_reset_deadline(void)
{
   if (atomic_load_explicit(&waited_ns, memory_order_relaxed))
      waited_ns = 0;
}

/* Returns a fence that signals when the GPU has finished all of the context's
 * work, or NULL. After it has signalled, the layer reads query results without
 * polling them first. That is needed where polling never succeeds, as with
 * radeonsi on Mesa's no-op DRM shim (a fake GPU for tests). No fence is made if
 * our driver's hardware counters are being measured. Their results may still be
 * waiting for data from the kernel after the GPU has finished, so reading them
 * could block.
 */
static GLsync
make_fence(const struct context *context)
{
   const bool has_our_counters =
      memchr(context->rows.provider_of, SPOOL_PROVIDER_COUNTERS,
             context->session->metric_count);
   return context->gl.has_sync && context->rows.length && !has_our_counters
             ? context->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)
             : NULL;
}

/* Waits for up to POLL_NS, and returns whether the fence has signalled. If
 * "fence" is NULL, it just sleeps.
 */
static bool
pause_for(const struct gl_api *gl, GLsync fence)
{
   const GLenum result =
      fence ? gl->ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, POLL_NS)
            : GL_WAIT_FAILED;
   if (result == GL_WAIT_FAILED)
      usleep(POLL_NS / 1000);
   return result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED;
}

void
last_rows_read(const struct last_rows *job)
{
   struct context *context = job->context;
   if (job->ends_frame)
      frame_tracker_end_last_frame(context);
   if (context->is_lost)
      row_queue_collect(&context->rows, 0);
   if (!context_is_idle(context))
      return;

   /* On a software renderer, wait without a time limit. It cannot hang like a
    * GPU, and it would finish this work anyway before shutting down.
    */
   if (context->gl.is_software && context->rows.length)
      context->gl.Finish();

   row_queue_prepare_last_reads(&context->rows);
   GLsync fence = make_fence(context);
   for (uint64_t before_ns = now_ns();;) {
      rows_collect(context, 0);
      if (!context->rows.length || waited_ns >= TEARDOWN_LIMIT_NS ||
          (job->is_wanted && *job->is_wanted))
         break;

      context->rows.is_device_done = pause_for(&context->gl, fence);
      const uint64_t after_ns = now_ns();
      waited_ns += after_ns - before_ns;
      before_ns = after_ns;
   }
   context->rows.is_device_done = false;
   if (fence)
      context->gl.DeleteSync(fence);
}

static void *
borrow_and_read(void *data)
{
   const struct last_rows *job = data;
   const struct context *context = job->context;
   current_route = ROUTE_LOOKUP;
   if (context->system->borrow(&context->binding)) {
      last_rows_read(job);
      context->system->give_back(&context->binding);
   }
   return NULL;
}

void
last_rows_read_borrowed(const struct last_rows *job)
{
   /* If the context is lost, or is inside glBegin() or glNewList(),
    * last_rows_read() makes no GL call, so the context does not have to be made
    * current.
    */
   if (!context_is_idle(job->context)) {
      last_rows_read(job);
      return;
   }

   /* Start the thread with all signals blocked, so that the program's signal
    * handlers never run on it.
    */
   sigset_t all, before;
   sigfillset(&all);
   pthread_sigmask(SIG_SETMASK, &all, &before);
   pthread_t thread;
   const int error =
      pthread_create(&thread, NULL, borrow_and_read, (void *)job);
   pthread_sigmask(SIG_SETMASK, &before, NULL);
   if (!error)
      pthread_join(thread, NULL);
}

/* SPDX-License-Identifier: MIT */

#include "i915/execbuf.h"
#include "common/lock.h"
#include "gpu/oa_unit.h"
#include "i915/kernel.h"
#include "i915/memory.h"
#include "i915/parser.h"
#include "i915/placement.h"
#include "i915/queue.h"
#include "i915/scheduler.h"
#include "i915/stream.h"
#include "i915/syncobj.h"

#include <inttypes.h>

struct submission {
   struct file *file;
   struct drm_i915_gem_execbuffer2 *args;
   struct drm_i915_gem_exec_object2 *objects;
   struct slot *slot;
   struct request *request;

   /* The batch as the simulated GPU will get it. Its list of buffers,
    * job->bindings, is in the same order as `objects` until submit() sorts it
    * by address.
    */
   struct job *job;

   const struct binding *batch;
};

static int
check_arguments(const struct drm_i915_gem_execbuffer2 *args,
                const struct context *context)
{

   if (!args->buffer_count || (args->flags & __I915_EXEC_UNKNOWN_FLAGS) ||
       (args->flags & I915_EXEC_USE_EXTENSIONS) ||
       (args->batch_start_offset | args->batch_len) % 8 || args->DR1 ||
       (args->DR4 && args->DR4 != UINT32_MAX) ||
       (!(args->flags & I915_EXEC_FENCE_ARRAY) &&
        (args->num_cliprects || args->cliprects_ptr)))
      return -EINVAL;
   if (!args->buffers_ptr || (args->num_cliprects && !args->cliprects_ptr))
      return -EFAULT;
   if (args->flags & I915_EXEC_SECURE)
      return sim.device->verx10 >= 70 ? -ENODEV : -EPERM;
   if (!context)
      return -ENOENT;
   if (!context_slot(context, args->flags & I915_EXEC_RING_MASK))
      return -EINVAL;
   return context->banned ? -EIO : 0;
}

static int
check_fences(const struct submission *submission)
{
   const struct drm_i915_gem_execbuffer2 *args = submission->args;
   const struct drm_i915_gem_exec_fence *fences =
      user_pointer(args->cliprects_ptr);

   for (uint32_t i = 0; i < args->num_cliprects; i++) {
      const struct syncobj *syncobj =
         handles_get(&submission->file->syncobjs, fences[i].handle);
      if (fences[i].flags & __I915_EXEC_FENCE_UNKNOWN_FLAGS)
         return -EINVAL;
      if (!syncobj)
         return -ENOENT;
      if ((fences[i].flags & I915_EXEC_FENCE_WAIT) && !syncobj->has_fence)
         return -EINVAL;
   }

   const struct file *in = file_get((int32_t)args->rsvd2);
   if ((args->flags & I915_EXEC_FENCE_IN) && (!in || in->kind != FILE_FENCE))
      return -EINVAL;
   return 0;
}

static int
look_up_buffers(struct submission *submission)
{
   uint64_t call = ++kernel.execbuf_calls;

   for (uint32_t i = 0; i < submission->args->buffer_count; i++) {
      const struct drm_i915_gem_exec_object2 *object = &submission->objects[i];
      struct bo *bo = handles_get(&submission->file->bos, object->handle);
      if (!bo)
         return -ENOENT;
      if (bo->listed_in == call ||
          (object->relocation_count &&
           (sim.device->flags & DEVICE_SOFTPIN_ONLY)) ||
          (object->flags & __EXEC_OBJECT_UNKNOWN_FLAGS) ||
          (object->alignment && !powerof2(object->alignment)))
         return -EINVAL;

      bo->listed_in = call;
      submission->job->bindings[i] =
         (struct binding){0, bo->size_B, bo->memory, bo};
   }
   return 0;
}

static int
load_batch(struct submission *submission)
{
   const struct drm_i915_gem_execbuffer2 *args = submission->args;
   const struct binding *batch = submission->batch;
   struct job *job = submission->job;

   if (args->batch_start_offset >= batch->size_B ||
       args->batch_len > batch->size_B - args->batch_start_offset ||
       (submission->objects[batch - job->bindings].flags & EXEC_OBJECT_WRITE))
      return -EINVAL;

   job->next = (const uint32_t *)(batch->memory + args->batch_start_offset);
   job->end = (const uint32_t *)(batch->memory + batch->size_B);
   if (sim.device->verx10 / 10 != 7)
      return 0;

   char demoted[64] = "batch_len is 0, so it is not parsed";
   if (args->batch_len) {
      int result =
         parser_check(job->next, job->next + args->batch_len / 4, demoted);
      if (result)
         return result;
   }

   if (demoted[0]) {
      job->unprivileged = true;
      violation("demoted", "batch %" PRIu64 ": %s", queue.submitted + 1,
                demoted);
   } else {
      uint32_t *shadow =
         memcpy(sim_alloc(args->batch_len), job->next, args->batch_len);
      job->next = submission->request->shadow = shadow;
      job->end = shadow + args->batch_len / 4;
   }
   return 0;
}

static int
compare_bindings(const void *a, const void *b)
{
   uint64_t left = ((const struct binding *)a)->address;
   uint64_t right = ((const struct binding *)b)->address;
   return (left > right) - (left < right);
}

static void
await_fences(struct submission *submission)
{
   const struct drm_i915_gem_execbuffer2 *args = submission->args;
   const struct drm_i915_gem_exec_fence *fences =
      user_pointer(args->cliprects_ptr);
   struct request *request = submission->request;

   request_append(request, &submission->slot->last);
   if (args->flags & I915_EXEC_FENCE_IN)
      request_await(request, file_get((int32_t)args->rsvd2)->fence);
   for (uint32_t i = 0; i < args->num_cliprects; i++) {
      const struct syncobj *syncobj =
         handles_get(&submission->file->syncobjs, fences[i].handle);
      if (fences[i].flags & I915_EXEC_FENCE_WAIT)
         request_await(request, syncobj->fence);
   }

   /* Implicit synchronisation: a batch that reads a buffer waits for earlier
    * batches that write it, and a batch that writes it waits for all earlier
    * users. EXEC_OBJECT_ASYNC turns this off.
    */
   for (uint32_t i = 0; i < args->buffer_count; i++) {
      const struct bo *bo = request->job.bindings[i].owner;
      uint64_t flags = submission->objects[i].flags;
      for (unsigned u = 0; !(flags & EXEC_OBJECT_ASYNC) && u < bo->use_count;
           u++)
         request_await(request, flags & EXEC_OBJECT_WRITE ? bo->uses[u].use
                                                          : bo->uses[u].write);
   }
}

/* Queues work of another process, for the simulator option `foreign`. `slot` is
 * the engine of the program's context to which a batch is being submitted. The
 * batches of one slot run in order, and the other process's work is put into
 * that sequence. It is therefore sure to run after the slot's previous batch
 * and before the new one.
 */
static void
queue_foreign_work(struct slot *slot)
{
   struct request *foreign = request_create(JOB_FOREIGN, NULL, NULL);
   foreign->job.duration_ns = options.foreign_ns;
   request_append(foreign, &slot->last);
   scheduler_submit(foreign);
}

static void
attach_fences(struct submission *submission)
{
   const struct drm_i915_gem_exec_fence *fences =
      user_pointer(submission->args->cliprects_ptr);
   struct job *job = submission->job;
   struct fence *fence = submission->request->fence;

   for (uint32_t i = 0; i < job->binding_count; i++) {
      struct drm_i915_gem_exec_object2 *object = &submission->objects[i];
      struct bo *bo = job->bindings[i].owner;

      bo->refs++;
      bo_add_use(bo, hw_context_id(job->context), job->context->engine, fence,
                 object->flags & EXEC_OBJECT_WRITE);
   }

   for (uint32_t i = 0; i < submission->args->num_cliprects; i++) {
      struct syncobj *syncobj =
         handles_get(&submission->file->syncobjs, fences[i].handle);
      if (fences[i].flags & I915_EXEC_FENCE_SIGNAL)
         syncobj_set(syncobj, true, fence);
   }
}

static void
submit(struct submission *submission)
{
   struct job *job = submission->job;

   job->serial = ++queue.submitted;

   job->first = job->next;
   job->first_end = job->end;
   job->oa_restarts_at_submit = oa.restarts;
   job->draw_time_ns = options.draw_time_ns;
   job->long_count = options.long_count;
   job->long_time_ns = options.long_time_ns;
   if (option_due(&options.reset_batch))
      job->hang_at = job->next + submission->args->batch_len / 8;
   if (counters.configured)
      memcpy(job->uuid_at_submit, stream.uuid, UUID_LENGTH);

   /* A program can open its i915 perf stream with the HOLD_PREEMPTION property,
    * so that the batches it measures are not preempted. That covers only
    * batches that are submitted while the stream is enabled, to the first
    * render engine of the stream's context. See eb_request_submit() and
    * oa_pin_context() in i915.
    */
   job->no_preempt = stream.enabled && stream.holds_preemption &&
                     job->context == counters.filter;

   if (options.foreign_ns)
      queue_foreign_work(submission->slot);
   await_fences(submission);
   attach_fences(submission);
   qsort(job->bindings, job->binding_count, sizeof(job->bindings[0]),
         compare_bindings);
   sim.tally.batches++;
   sim.tally.command_B += submission->args->batch_len;

   scheduler_submit(submission->request);
}

static int
prepare(struct submission *submission)
{
   const struct buffer_list list = {
      submission->args->buffer_count, submission->args->flags,
      submission->objects, submission->job->bindings};

   int result = check_fences(submission);
   if (!result)
      result = look_up_buffers(submission);
   if (!result)
      result = place_buffers(&list);
   if (!result)
      result = relocate_all(&list);
   return result ? result : load_batch(submission);
}

int
execbuf(struct file *file, void *data)
{
   struct drm_i915_gem_execbuffer2 *args = data;

   /* Block while too many batches are queued, as the real kernel does when its
    * ring buffer is full.
    */
   while (queue.submitted - queue.retired >= options.ring)
      sim_wait(&sim.progress, NEVER);

   struct context *context =
      context_get(file, i915_execbuffer2_get_context_id(*args));
   int result = check_arguments(args, context);
   if (result)
      return result;

   /* Work on a copy of the caller's array of objects. Applying relocations adds
    * EXEC_OBJECT_WRITE to their flags, and the caller must not see that change.
    */
   uint32_t count = args->buffer_count;
   struct drm_i915_gem_exec_object2 *objects = user_pointer(args->buffers_ptr);
   if (!user_memory_ok(args->buffers_ptr, count * sizeof(*objects)))
      return -EFAULT;

   struct slot *slot = context_slot(context, args->flags & I915_EXEC_RING_MASK);
   struct request *request = request_create(JOB_BATCH, context, slot);
   struct fence *fence = fence_ref(request->fence);
   struct job *job = &request->job;
   job->bindings = sim_alloc(count * sizeof(job->bindings[0]));
   struct submission submission = {
      .file = file,
      .args = args,
      .objects = memcpy(sim_alloc(count * sizeof(*objects)), objects,
                        count * sizeof(*objects)),
      .slot = slot,
      .request = request,
      .job = job,
      .batch =
         &job->bindings[args->flags & I915_EXEC_BATCH_FIRST ? 0 : count - 1],
   };

   result = prepare(&submission);
   if (result) {
      request_free(request);
   } else {
      job->binding_count = count;
      for (uint32_t i = 0; i < count; i++) {
         if (!(objects[i].flags & EXEC_OBJECT_PINNED))
            objects[i].offset = job->bindings[i].address;
      }
      submit(&submission);
   }
   free(submission.objects);

   if (!result && (args->flags & I915_EXEC_FENCE_OUT)) {
      int fd = sync_file_create(fence);
      args->rsvd2 = (uint32_t)args->rsvd2 | (uint64_t)fd << 32;
      result = MIN(fd, 0);
   }
   fence_unref(fence);
   return result;
}

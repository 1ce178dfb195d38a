/* SPDX-License-Identifier: MIT */

#include "i915/execbuf.h"
#include "common/lock.h"
#include "gpu/oa_unit.h"
#include "i915/kernel.h"
#include "i915/memory.h"
#include "i915/parser.h"
#include "i915/scheduler.h"
#include "i915/stream.h"
#include "i915/syncobj.h"
#include "i915/user.h"

#include <inttypes.h>

#define FIRST_ADDRESS (UINT64_C(1) << 20)
/* Buffers that the kernel places stay below this, on every device. */
#define ADDRESS_LIMIT (UINT64_C(1) << 31)
#define ADDRESS_MASK  (BIT(48) - 1)

struct submission {
   struct file *file;
   struct drm_i915_gem_execbuffer2 *args;
   struct drm_i915_gem_exec_object2 *objects;
   struct request *request;
   struct job *job; /* its bindings are in the client's order until queued */
   const struct binding *batch;
};

static int
check_arguments(const struct drm_i915_gem_execbuffer2 *args,
                const struct context *context)
{
   uint64_t ring = args->flags & I915_EXEC_RING_MASK;

   if (!args->buffer_count || (args->flags & __I915_EXEC_UNKNOWN_FLAGS) ||
       (args->flags & I915_EXEC_USE_EXTENSIONS) ||
       (args->batch_start_offset | args->batch_len) % 8 ||
       (!(args->flags & I915_EXEC_FENCE_ARRAY) && args->num_cliprects))
      return -EINVAL;
   if (!args->buffers_ptr || (args->num_cliprects && !args->cliprects_ptr))
      return -EFAULT;
   if (args->flags & I915_EXEC_SECURE)
      return sim.device->verx10 >= 70 ? -ENODEV : -EPERM;
   if (!context)
      return -ENOENT;
   if (context->lacks_render ||
       ring >= (context->engine_count ? context->engine_count
                                      : I915_EXEC_RENDER + 1))
      return -EINVAL;
   return context->banned ? -EIO : 0;
}

/* A batch needs no code to wait for a fence, since all requests run in order.
 */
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
          (object->flags & __EXEC_OBJECT_UNKNOWN_FLAGS) ||
          (object->alignment && !powerof2(object->alignment)))
         return -EINVAL;

      bo->listed_in = call;
      submission->job->bindings[i] =
         (struct binding){0, bo->size_B, bo->memory, bo};
   }
   return 0;
}

static bool
overlaps_pinned(const struct submission *submission, uint32_t index,
                uint64_t address)
{
   const struct binding *bindings = submission->job->bindings;

   for (uint32_t i = 0; i < submission->args->buffer_count; i++) {
      if (i != index && (submission->objects[i].flags & EXEC_OBJECT_PINNED) &&
          address < bindings[i].address + bindings[i].size_B &&
          bindings[i].address < address + bindings[index].size_B)
         return true;
   }
   return false;
}

/* Returns how many buffers are pinned, or an error. */
static int
place_pinned(struct submission *submission)
{
   struct binding *bindings = submission->job->bindings;
   int pinned = 0;

   for (uint32_t i = 0; i < submission->args->buffer_count; i++) {
      const struct drm_i915_gem_exec_object2 *object = &submission->objects[i];
      if (!(object->flags & EXEC_OBJECT_PINNED))
         continue;

      uint64_t limit = device_address_space_B(sim.device);
      if (!(object->flags & EXEC_OBJECT_SUPPORTS_48B_ADDRESS))
         limit = MIN(limit, BIT(32));

      bindings[i].address = object->offset & ADDRESS_MASK;
      if (object->offset % MAX(PAGE_B, object->alignment) ||
          bindings[i].address + bindings[i].size_B > limit)
         return -EINVAL;
      pinned++;
   }

   for (uint32_t i = 0; pinned && i < submission->args->buffer_count; i++) {
      if ((submission->objects[i].flags & EXEC_OBJECT_PINNED) &&
          overlaps_pinned(submission, i, bindings[i].address))
         return -ENOSPC;
   }
   return pinned;
}

/* Addresses are dealt out in rising order, with a gap after each so that a
 * write past the end shows. False when they run out.
 */
static bool
place_unpinned(struct submission *submission, bool avoid_pinned)
{
   for (uint32_t i = 0; i < submission->args->buffer_count; i++) {
      struct binding *binding = &submission->job->bindings[i];
      struct bo *bo = binding->owner;
      uint64_t alignment = MAX(PAGE_B, submission->objects[i].alignment);
      if (submission->objects[i].flags & EXEC_OBJECT_PINNED)
         continue;

      while (!bo->address || bo->address_epoch != kernel.address_epoch ||
             bo->address % alignment ||
             (avoid_pinned && overlaps_pinned(submission, i, bo->address))) {
         uint64_t address =
            roundup(MAX(kernel.next_address, FIRST_ADDRESS), alignment);
         if (address >= ADDRESS_LIMIT || bo->size_B > ADDRESS_LIMIT - address)
            return false;

         bo->address = address;
         bo->address_epoch = kernel.address_epoch;
         kernel.next_address = address + bo->size_B + PAGE_B;
      }
      binding->address = bo->address;
   }
   return true;
}

static int
place_buffers(struct submission *submission)
{
   int pinned = place_pinned(submission);
   if (pinned < 0)
      return pinned;
   if (place_unpinned(submission, pinned))
      return 0;

   /* Evict everything. Queued jobs keep their own bindings. */
   kernel.address_epoch++;
   kernel.next_address = 0;
   return place_unpinned(submission, pinned) ? 0 : -ENOSPC;
}

static int
relocate(struct submission *submission, const struct binding *binding,
         struct drm_i915_gem_relocation_entry *relocation)
{
   uint32_t count = submission->args->buffer_count;
   uint32_t target = relocation->target_handle;
   unsigned size_B = sim.device->verx10 >= 80 ? 8 : 4;

   if (!(submission->args->flags & I915_EXEC_HANDLE_LUT)) {
      for (target = 0; target < count; target++) {
         if (submission->objects[target].handle == relocation->target_handle)
            break;
      }
   }
   if (target >= count)
      return -ENOENT;
   if (relocation->write_domain)
      submission->objects[target].flags |= EXEC_OBJECT_WRITE;

   uint64_t address = submission->job->bindings[target].address;
   if (relocation->presumed_offset == address)
      return 0;
   if (relocation->offset % 4 || relocation->offset > binding->size_B - size_B)
      return -EINVAL;

   uint64_t value = address + (int32_t)relocation->delta;
   memcpy(binding->memory + relocation->offset, &value, size_B);
   relocation->presumed_offset = address;
   return 0;
}

static int
relocate_all(struct submission *submission)
{
   const struct binding *bindings = submission->job->bindings;
   uint32_t count = submission->args->buffer_count;
   bool needed = !(submission->args->flags & I915_EXEC_NO_RELOC);

   for (uint32_t i = 0; i < count; i++)
      needed |=
         (submission->objects[i].offset & ADDRESS_MASK) != bindings[i].address;

   for (uint32_t i = 0; needed && i < count; i++) {
      struct drm_i915_gem_exec_object2 *object = &submission->objects[i];
      struct drm_i915_gem_relocation_entry *relocations =
         user_pointer(object->relocs_ptr);
      if (object->relocation_count && !relocations)
         return -EFAULT;

      for (uint32_t r = 0; r < object->relocation_count; r++) {
         int result = relocate(submission, &bindings[i], &relocations[r]);
         if (result)
            return result;
      }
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
      violation("demoted", "batch %" PRIu64 ": %s", scheduler.submitted + 1,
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
      fence_assign(&bo->last_use, fence);
      if (object->flags & EXEC_OBJECT_WRITE)
         fence_assign(&bo->last_write, fence);
   }

   for (uint32_t i = 0; i < submission->args->num_cliprects; i++) {
      struct syncobj *syncobj =
         handles_get(&submission->file->syncobjs, fences[i].handle);
      if (fences[i].flags & I915_EXEC_FENCE_SIGNAL)
         syncobj_set(syncobj, true, fence);
   }
}

static void
queue(struct submission *submission)
{
   struct job *job = submission->job;

   job->serial = ++scheduler.submitted;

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

   attach_fences(submission);
   qsort(job->bindings, job->binding_count, sizeof(job->bindings[0]),
         compare_bindings);
   sim.tally.batches++;
   sim.tally.command_B += submission->args->batch_len;

   if (options.foreign_ns) {
      struct request *foreign = request_create(JOB_FOREIGN, NULL);
      foreign->job.duration_ns = options.foreign_ns;
      scheduler_submit(foreign, NULL);
   }
   scheduler_submit(submission->request, NULL);
}

static int
prepare(struct submission *submission)
{
   int result = check_fences(submission);
   if (!result)
      result = look_up_buffers(submission);
   if (!result)
      result = place_buffers(submission);
   if (!result)
      result = relocate_all(submission);
   return result ? result : load_batch(submission);
}

int
execbuf(struct file *file, void *data)
{
   struct drm_i915_gem_execbuffer2 *args = data;

   /* A full ring makes the caller wait. */
   while (scheduler.submitted - scheduler.retired >= options.ring)
      sim_wait(&sim.progress, NEVER);

   struct context *context =
      context_get(file, i915_execbuffer2_get_context_id(*args));
   int result = check_arguments(args, context);
   if (result)
      return result;

   /* The objects are copied, since relocations add to their flags. */
   uint32_t count = args->buffer_count;
   struct drm_i915_gem_exec_object2 *objects = user_pointer(args->buffers_ptr);
   if (!user_memory_ok(args->buffers_ptr, count * sizeof(*objects)))
      return -EFAULT;

   struct request *request = request_create(JOB_BATCH, context);
   struct fence *fence = fence_ref(request->fence);
   struct job *job = &request->job;
   job->bindings = sim_alloc(count * sizeof(job->bindings[0]));
   struct submission submission = {
      .file = file,
      .args = args,
      .objects = memcpy(sim_alloc(count * sizeof(*objects)), objects,
                        count * sizeof(*objects)),
      .request = request,
      .job = job,
      .batch =
         &job->bindings[args->flags & I915_EXEC_BATCH_FIRST ? 0 : count - 1],
   };

   result = prepare(&submission);
   if (result) {
      request_retire(request);
   } else {
      job->binding_count = count;
      for (uint32_t i = 0; i < count; i++) {
         if (!(objects[i].flags & EXEC_OBJECT_PINNED))
            objects[i].offset = job->bindings[i].address;
      }
      queue(&submission);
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

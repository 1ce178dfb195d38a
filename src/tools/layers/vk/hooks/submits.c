/* SPDX-License-Identifier: MIT */

/* The hooks for vkQueueSubmit(), vkQueueSubmit2() and a queue's debug labels.
 */

#include "capture/frame_clock.h"
#include "capture/thread_id.h"
#include "capture/workers.h"
#include "layers/vk/providers/frames.h"
#include "layers/vk/providers/own_objects.h"
#include "layers/vk/providers/pending.h"
#include "layers/vk/providers/submission.h"
#include "layers/vk/state/chain.h"
#include "layers/vk/state/signals.h"
#include "hook.h"

/* One call of vkQueueSubmit() or vkQueueSubmit2(). */
struct submit {
   struct queue *queue;
   struct submission *submission;
   struct insertions insertions;
   struct copies copies;
   uint64_t start_ns;
};

/* Sets up `submit`, and returns true with queues_lock() held. If memory runs
 * out, it returns false without the lock, and the caller must pass the call to
 * the driver unchanged.
 */
static bool
begin_submit(struct submit *submit, struct device *device, const char *call,
             VkQueue handle)
{
   *submit = (struct submit){.queue = queue_of(device, handle),
                             .start_ns = workers_leave_program()};
   queues_lock();
   submit->submission = submit->queue ? submission_new(submit->queue) : NULL;
   if (submit->submission)
      submit->submission->call = call;
   else
      queues_unlock();
   return submit->submission;
}

static bool
has_work(const struct submission *submission)
{
   return submission->command_count || submission->pass_count;
}

/* Call this once all of the submit's VkSubmitInfos have been added to
 * submit->submission. It gives the submission its serial number, and returns a
 * description of the work that will signal the call's fence and semaphores.
 * That shows what the program is waiting for when it later waits on one of
 * them.
 */
static struct signal
seal(struct submit *submit)
{
   struct submission *submission = submit->submission;
   struct queue *queue = submit->queue;
   submission_seal(submission);
   submission->serial = ++queue->device->submit_count;
   if (has_work(submission))
      queue->device->last_work_serial = queue->last_serial = submission->serial;
   return queue->last_signal =
             signal_now(queue->device, queue, submit->start_ns);
}

/* Call this just before passing a submit to the driver. It releases
 * queues_lock(), and returns the fence to pass with the submit, which the layer
 * polls to learn when its query results are ready. That is the program's
 * `fence` if there is one, because a submit takes only one fence. Otherwise the
 * layer supplies its own if the work has queries.
 */
static VkFence
start_call(struct submit *submit, VkFence fence, struct signal signal)
{
   struct submission *submission = submit->submission;
   signals_set_fence(submit->queue->device, fence, signal,
                     submission->has_queries ? submission : NULL);
   if (!fence && submission->has_queries) {
      own_fence_take(submission);
      fence = submission->fence;
   }
   queues_unlock();

   if (has_work(submission))
      frame_clock_start(submit->start_ns);
   submission->start_ns = thread_time_leave_profiler();
   return fence;
}

static VkResult
end_submit(struct submit *submit, VkResult result)
{
   struct submission *submission = submit->submission;
   struct queue *queue = submit->queue;
   struct device *device = queue->device;
   const struct lap lap = thread_time_lap();
   thread_time_charge(&lap, SPOOL_IN_DRAW, SPOOL_IN_GPU);
   submission->call_ns = lap.ns;
   submission->thread_id = thread_id();
   const bool ends_frame =
      has_work(submission) &&
      device->session->options.frame_end == SPOOL_END_FLUSH;

   /* Write the measurements of earlier submissions now. The GPU has just been
    * given work, so the delay does not leave it idle.
    */
   queues_lock();
   device->is_lost |= result == VK_ERROR_DEVICE_LOST;
   pending_collect_at_submit(queue);
   if (result != VK_SUCCESS && !device->is_lost) {
      submission_release(submission, SUBMISSION_REFUSED);
   } else if (has_work(submission) || submission->has_queries ||
              submission->has_labels) {
      submission->labels = text_new(queue->labels.path);
      if (has_work(submission))
         frames_add_submission(submission);
      pending_add(submission);
   } else {
      submission_release(submission, SUBMISSION_READ);
   }
   queues_unlock();

   free(submit->insertions.list.items);
   copies_free(&submit->copies);
   const uint64_t end_ns = thread_time_leave_profiler();
   if (ends_frame) {
      frames_after_end(frames_before_end(queue, end_ns), (uintptr_t)device,
                       end_ns);
      thread_time_leave_profiler();
   }
   return result;
}

/* Describes the program's array of command buffers in a VkSubmitInfo or a
 * VkSubmitInfo2, whose item types differ. To insert an item, the layer copies
 * `blank`, and stores its own command buffer at offset_B within the copy.
 */
struct items {
   const void *program;
   uint32_t count;
   size_t item_B;
   const void *blank;
   size_t offset_B;
};

/* Returns a copy of `items`, the program's array of command buffers in the
 * submit's VkSubmitInfo number `batch`, with the layer's own command buffers
 * inserted. Sets *count to the copy's length. Returns NULL if memory runs out.
 */
static const void *
insert(struct submit *submit, uint32_t batch, const struct items *items,
       uint32_t *count)
{
   char *merged =
      copies_alloc(&submit->copies,
                   items->count + submit->insertions.list.count, items->item_B);
   if (!merged)
      return NULL;

   char *end = merged;
   uint32_t taken = 0;
   ARRAY_FOR_EACH(insertion, &submit->insertions.list) {
      if (insertion->batch != batch)
         continue;
      end = mempcpy(end, (const char *)items->program + taken * items->item_B,
                    (insertion->index - taken) * items->item_B);
      taken = insertion->index;
      memcpy(end, items->blank, items->item_B);
      memcpy(end + items->offset_B, &insertion->commands,
             sizeof(VkCommandBuffer));
      end += items->item_B;
   }
   end = mempcpy(end, (const char *)items->program + taken * items->item_B,
                 (items->count - taken) * items->item_B);
   *count = (end - merged) / items->item_B;
   return merged;
}

/* A VkDeviceGroupSubmitInfo in the batch's pNext chain has a mask for each
 * command buffer, which says on which GPUs it runs. This extends that array to
 * cover the command buffers that the layer has inserted. The layer inserts them
 * only on a device with one GPU, so every mask is 1. Returns false on failure.
 */
static bool
extend_device_masks(struct submit *submit, VkSubmitInfo *batch)
{
   const VkStructureType type = VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO;
   if (!chain_find(batch->pNext, type))
      return true;

   VkDeviceGroupSubmitInfo *group =
      chain_edit(&submit->copies, &batch->pNext, type);
   uint32_t *masks =
      copies_alloc(&submit->copies, batch->commandBufferCount, sizeof(*masks));
   if (!group || !masks)
      return false;
   for (uint32_t i = 0; i < batch->commandBufferCount; i++)
      masks[i] = 1;
   group->commandBufferCount = batch->commandBufferCount;
   group->pCommandBufferDeviceMasks = masks;
   return true;
}

static bool
insert_into_1(struct submit *submit, uint32_t number, VkSubmitInfo *batch)
{
   const struct items items = {
      batch->pCommandBuffers, batch->commandBufferCount,
      sizeof(VkCommandBuffer), &(VkCommandBuffer){NULL}, 0};
   batch->pCommandBuffers =
      insert(submit, number, &items, &batch->commandBufferCount);
   return batch->pCommandBuffers && extend_device_masks(submit, batch);
}

static bool
insert_into_2(struct submit *submit, uint32_t number, VkSubmitInfo2 *batch)
{
   static const VkCommandBufferSubmitInfo blank = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO};
   const struct items items = {
      batch->pCommandBufferInfos, batch->commandBufferInfoCount, sizeof(blank),
      &blank, offsetof(VkCommandBufferSubmitInfo, commandBuffer)};
   batch->pCommandBufferInfos =
      insert(submit, number, &items, &batch->commandBufferInfoCount);
   return batch->pCommandBufferInfos;
}

static struct batch
read_batch_1(const VkSubmitInfo *batch, uint32_t number)
{
   const VkProtectedSubmitInfo *protection =
      chain_find(batch->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
   return (struct batch){
      number, batch->commandBufferCount, batch->pCommandBuffers,
      sizeof(VkCommandBuffer),
      !(protection && protection->protectedSubmit) &&
         chain_is_editable(batch->pNext,
                           VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO)};
}

static struct batch
read_batch_2(const VkSubmitInfo2 *batch, uint32_t number)
{
   const uint32_t count = batch->commandBufferInfoCount;
   return (struct batch){
      number, count, count ? &batch->pCommandBufferInfos->commandBuffer : NULL,
      sizeof(VkCommandBufferSubmitInfo),
      !(batch->flags & VK_SUBMIT_PROTECTED_BIT)};
}

static void
note_signals_1(struct device *device, const VkSubmitInfo *batch,
               struct signal signal)
{
   const VkTimelineSemaphoreSubmitInfo *values = chain_find(
      batch->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
   for (uint32_t i = 0; values && values->pSignalSemaphoreValues &&
                        i < values->signalSemaphoreValueCount &&
                        i < batch->signalSemaphoreCount;
        i++)
      signals_set_semaphore(device, batch->pSignalSemaphores[i],
                            values->pSignalSemaphoreValues[i], signal);
}

static void
note_signals_2(struct device *device, const VkSubmitInfo2 *batch,
               struct signal signal)
{
   for (uint32_t i = 0; i < batch->signalSemaphoreInfoCount; i++)
      signals_set_semaphore(device, batch->pSignalSemaphoreInfos[i].semaphore,
                            batch->pSignalSemaphoreInfos[i].value, signal);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): two of its arguments are types. */
#define DEFINE_SUBMIT(version, Function, Batch)                                \
   /* Returns the program's own batches if there is nothing to insert. */      \
   static const Batch *insert_all_##version(                                   \
      struct submit *submit, uint32_t count, const Batch *batches)             \
   {                                                                           \
      if (!submit->insertions.list.count)                                      \
         return batches;                                                       \
      Batch *changed = copies_alloc(&submit->copies, count, sizeof(Batch));    \
      for (uint32_t i = 0; changed && i < count; i++) {                        \
         changed[i] = batches[i];                                              \
         if (has_insertion(submit, i) &&                                       \
             !insert_into_##version(submit, i, &changed[i]))                   \
            changed = NULL;                                                    \
      }                                                                        \
      if (!changed)                                                            \
         submission_drop_results(submit->submission);                          \
      return changed ? changed : batches;                                      \
   }                                                                           \
                                                                               \
   static VkResult submit_##version(                                           \
      struct device *device, const char *call, Function next, VkQueue queue,   \
      uint32_t count, const Batch *batches, VkFence fence)                     \
   {                                                                           \
      struct submit submit;                                                    \
      if (!begin_submit(&submit, device, call, queue))                         \
         return next(queue, count, batches, fence);                            \
                                                                               \
      for (uint32_t i = 0; i < count; i++) {                                   \
         const struct batch batch = read_batch_##version(&batches[i], i);      \
         submission_add_batch(submit.submission, &batch, &submit.insertions);  \
      }                                                                        \
      const struct signal signal = seal(&submit);                              \
      for (uint32_t i = 0; i < count; i++)                                     \
         note_signals_##version(device, &batches[i], signal);                  \
      batches = insert_all_##version(&submit, count, batches);                 \
      fence = start_call(&submit, fence, signal);                              \
      return end_submit(&submit, next(queue, count, batches, fence));          \
   }
/* NOLINTEND(bugprone-macro-parentheses) */

static bool
has_insertion(const struct submit *submit, uint32_t batch)
{
   ARRAY_FOR_EACH(insertion, &submit->insertions.list) {
      if (insertion->batch == batch)
         return true;
   }
   return false;
}

DEFINE_SUBMIT(1, PFN_vkQueueSubmit, VkSubmitInfo)
DEFINE_SUBMIT(2, PFN_vkQueueSubmit2, VkSubmitInfo2)
FUNCTION_HOOK(vkQueueSubmit, submit_1)
FUNCTION_HOOK(vkQueueSubmit2, submit_2)

/* Begins a debug label on the queue, or ends the innermost one if `name` is
 * NULL.
 */
static void
label_queue(struct device *device, VkQueue handle, const char *name)
{
   struct queue *queue = queue_of(device, handle);
   queues_lock();
   if (queue && name)
      labels_begin(&queue->labels, name);
   else if (queue)
      labels_end(&queue->labels);
   queues_unlock();
}

BEFORE_HOOK(vkQueueBeginDebugUtilsLabelEXT,
            label_queue(owner, queue, pLabelInfo->pLabelName ?: ""))
BEFORE_HOOK(vkQueueEndDebugUtilsLabelEXT, label_queue(owner, queue, NULL))

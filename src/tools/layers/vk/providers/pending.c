/* SPDX-License-Identifier: MIT */

#include "pending.h"

#include <crocus-perf.h>
#include <unistd.h>

#include "capture/clock.h"
#include "rows.h"
#include "submission.h"

#define POLL_US 200

/* Returns how many measurements (rows) the submission will give. If the program
 * crashes before they are written, crocus-perf reports that many as lost.
 */
static uint32_t
count_rows(const struct submission *submission)
{
   const struct frame *frame = &submission->frame;
   if (!frame->is_measured)
      return 0;
   if (!submission->serial)
      return frame->level == SPOOL_FRAME;
   const uint32_t count = frame->level == SPOOL_DRAW ? submission->command_count
                                                     : submission->pass_count;
   return frame->level == SPOOL_FRAME ? 0 : count + !count;
}

void
pending_add(struct submission *submission)
{
   struct queue *queue = submission->queue;
   submission->next = NULL;
   submission->expected_rows = count_rows(submission);
   if (submission->expected_rows)
      queue->device->session->unread_rows += submission->expected_rows;

   *(queue->first ? &queue->last->next : &queue->first) = submission;
   queue->last = submission;
   if (!queue->first_undone)
      queue->first_undone = submission;
}

/* A signalled fence also shows that all earlier submissions to its queue are
 * done, so those need no fence of their own.
 */
void
pending_poll(struct queue *queue)
{
   struct device *device = queue->device;
   for (const struct submission *submission = queue->first_undone;
        submission && !device->is_lost; submission = submission->next) {
      if (submission->fence) {
         const VkResult result =
            device->next.vkGetFenceStatus(device->handle, submission->fence);
         device->is_lost = result == VK_ERROR_DEVICE_LOST;
         if (result != VK_SUCCESS)
            return;
      } else if (submission->has_queries || submission != queue->first_undone) {
         continue;
      }
      queue->first_undone = submission->next;
   }
}

static void
write_first(struct queue *queue)
{
   const struct device *device = queue->device;
   struct submission *submission = queue->first;
   const bool is_done = submission != queue->first_undone;
   queue->first = submission->next;
   if (!is_done)
      queue->first_undone = submission->next;

   if (is_done)
      submission_read(submission);
   else
      submission_drop_results(submission);
   if (!submission->serial)
      rows_write_frame_end(submission);
   else
      rows_write_submission(submission, device->is_lost ? CROCUS_PERF_GPU_RESET
                                        : is_done       ? SPOOL_NO_RESULT
                                                        : SPOOL_UNFINISHED);

   if (submission->expected_rows)
      device->session->unread_rows -= submission->expected_rows;
   submission_release(submission,
                      is_done ? SUBMISSION_READ : SUBMISSION_ABANDONED);
}

static void
collect(struct queue *queue)
{
   pending_poll(queue);
   while (queue->first &&
          (queue->first != queue->first_undone || queue->device->is_lost))
      write_first(queue);
}

void
pending_collect(struct device *device)
{
   for (struct queue *queue = device->queues; queue; queue = queue->next)
      collect(queue);
}

/* Writes the measurements of finished submits, after a submit to `submitter`.
 * Between the acquire and the present of a swapchain image, it does not poll
 * the fences of other queues that have work in this frame; they are polled at
 * their own submits. This works around a false error from Khronos's validation
 * layer 1.4.309. It reports a hazard if a poll shows it that one queue has
 * finished with an image before another queue presents that image.
 */
void
pending_collect_at_submit(struct queue *submitter)
{
   const struct device *device = submitter->device;
   for (struct queue *queue = device->queues; queue; queue = queue->next) {
      if (queue == submitter || !queue->is_in_frame || !device->holds_image)
         collect(queue);
   }
}

static bool
has_pending(const struct device *device)
{
   for (const struct queue *queue = device->queues; queue;
        queue = queue->next) {
      if (queue->first)
         return true;
   }
   return false;
}

void
pending_finish(struct device *device, uint64_t deadline_ns)
{
   for (pending_collect(device); has_pending(device) && now_ns() < deadline_ns;
        pending_collect(device)) {
      queues_unlock();
      usleep(POLL_US);
      queues_lock();
   }
   for (struct queue *queue = device->queues; queue; queue = queue->next) {
      while (queue->first)
         write_first(queue);
   }
}

struct submission *
pending_find(const struct queue *queue, uint64_t serial)
{
   struct submission *submission = queue->first;
   while (submission && (!serial || submission->serial != serial))
      submission = submission->next;
   return submission;
}

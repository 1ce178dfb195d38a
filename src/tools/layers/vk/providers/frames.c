/* SPDX-License-Identifier: MIT */

#include "frames.h"

#include "capture/clock.h"
#include "capture/frame_clock.h"
#include "capture/thread_id.h"
#include "capture/workers.h"
#include "pending.h"
#include "records.h"
#include "submission.h"

/* How long the layer waits for unfinished work when a device or the process
 * ends. A limit is needed, because work may wait for a semaphore that nothing
 * will signal.
 */
#define LAST_ROWS_LIMIT_NS (3 * NS_PER_S)

static void
join_frame(struct queue *queue, uint64_t time_ns)
{
   const struct frame *frame = &queue->device->frame;
   queue->last_work_ns = time_ns;
   if (queue->is_in_frame)
      return;

   queue->is_in_frame = true;
   queue->first_work_ns = time_ns;
   queue->frame_row =
      records_open_queue(queue) && frame->is_measured
         ? row_queue_new(&queue->rows, SPOOL_FRAME, frame->number)
         : NULL;
   if (queue->frame_row)
      queue->frame_row->row.thread_id = thread_id();
}

/* Ends the current frame on this queue. Returns an empty submission that marks
 * the frame's end, or NULL if memory runs out. Pass it to pending_add(), so
 * that the frame's measurement is written after those of its work.
 */
static struct submission *
leave_frame(struct queue *queue, uint64_t start_ns, uint64_t end_ns)
{
   struct submission *end = submission_new(queue);
   queue->is_in_frame = false;
   if (!end)
      return NULL;

   end->frame = queue->device->frame;
   end->frame_row = queue->frame_row;
   if (end->frame_row) {
      end->frame_row->row.start_ns = start_ns;
      end->frame_row->row.cpu_ns = end_ns - start_ns;
   }
   return end;
}

static void
close_frame(struct device *device)
{
   if (!device->frame.is_open)
      return;
   for (struct queue *queue = device->queues; queue; queue = queue->next) {
      struct submission *end =
         queue->is_in_frame
            ? leave_frame(queue, queue->first_work_ns, queue->last_work_ns)
            : NULL;
      if (end)
         pending_add(end);
   }
   device->frame.is_open = false;
   device->session->open_frames -= device->frame.is_measured;
}

/* Frames are numbered across all profiled devices, APIs and processes. This
 * closes the device's current frame if one of the others has meanwhile moved on
 * to a later frame.
 */
static void
close_if_stale(struct device *device)
{
   if (device->frame.is_open &&
       frame_is_stale(&device->frame, device->session)) {
      device->presents = false;
      close_frame(device);
   }
}

static void
enter_frame(struct device *device, uint64_t time_ns)
{
   close_if_stale(device);
   if (!device->frame.is_open)
      frame_begin(&device->frame, device->presents, time_ns);
}

void
frames_add_submission(struct submission *submission)
{
   struct queue *queue = submission->queue;
   enter_frame(queue->device, submission->start_ns);
   join_frame(queue, submission->start_ns + submission->call_ns);
   queue->first_work_ns = queue->first_work_ns < submission->start_ns
                             ? queue->first_work_ns
                             : submission->start_ns;
   submission->frame = queue->device->frame;
   submission->frame.is_measured &= queue->has_rows;
   submission->frame_row = queue->frame_row;
}

/* Reserves the current frame's number for this device, which is about to end
 * that frame. Frame numbers are shared by all profiled devices and processes.
 * If another one has already reserved the number, this device begins a frame
 * with the next free number instead.
 */
static void
take_frame(struct device *device, uint64_t time_ns)
{
   struct frame *frame = &device->frame;
   enter_frame(device, time_ns);
   device->presents = true;
   if (frame->is_taken)
      return;

   const uint64_t number = session_take_frame(device->session);
   if (number != frame->number) {
      close_frame(device);
      frame_begin(frame, false, time_ns);
      frame->number = number;
   }
   frame->is_taken = true;
}

struct submission *
frames_before_end(struct queue *queue, uint64_t time_ns)
{
   struct device *device = queue->device;
   frame_clock_start(time_ns);
   queues_lock();

   /* The measurements of finished GPU work are normally written at each submit.
    * If no frame is open, the program has submitted no work in this frame, so
    * write them here.
    */
   if (!device->frame.is_open)
      pending_collect(device);

   take_frame(device, time_ns);
   join_frame(queue, time_ns);
   struct submission *end = leave_frame(queue, frame_clock_start_ns(), time_ns);
   close_frame(device);
   queues_unlock();
   return end;
}

void
frames_after_end(struct submission *end, uintptr_t window, uint64_t time_ns)
{
   if (!end)
      return;

   struct device *device = end->queue->device;
   queues_lock();
   frame_clock_end_frame(window, time_ns, &end->queue->rows, end->frame_row,
                         records_name_culprit);
   frame_note_swap(&end->frame, time_ns);
   pending_add(end);

   /* Write the finished measurements of the other devices here, since they may
    * never submit again. This device's measurements are normally left for its
    * next submit. They are written here too if the device is lost, or if it is
    * a software renderer, which has already finished the frame.
    */
   for (struct device *each = NULL; (each = device_next(each));) {
      if (each != device && !each->presents)
         close_if_stale(each);
      if (each != device || device->is_software || device->is_lost)
         pending_collect(each);
   }
   queues_unlock();

   if (device->session->options.stop_after_last_frame &&
       session_is_over(device->session)) {
      frames_finish_process();
      session_stop_when_complete(device->session);
   }
}

/* In a program that never presents, the whole run is a single frame, which ends
 * when the device is destroyed or the process exits. Call this at that point.
 * It ends that frame and records how the calling thread spent its time in it,
 * as a present would. It does nothing if any frame has ended before.
 */
static void
time_only_frame(struct device *device)
{
   struct queue *queue = device->queues;
   while (queue && !queue->is_in_frame)
      queue = queue->next;
   if (!queue || device->session->frames_ended || !frame_clock_start_ns())
      return;

   struct submission *end =
      leave_frame(queue, frame_clock_start_ns(), workers_leave_program());
   if (end && end->frame_row)
      culprits_attach(&queue->rows, end->frame_row, records_name_culprit);
   if (end)
      pending_add(end);
   frame_clock_stop();
}

static void
finish(struct device *device, uint64_t deadline_ns)
{
   time_only_frame(device);
   close_frame(device);
   pending_finish(device, deadline_ns);

   struct queue *queue = device->queues;
   while (queue && !queue->has_rows)
      queue = queue->next;
   records_write_builds(device, queue);
}

void
frames_finish_device(struct device *device)
{
   queues_lock();
   finish(device, now_ns() + LAST_ROWS_LIMIT_NS);
   queues_unlock();
}

void
frames_finish_process(void)
{
   /* A signal handler may call exit() while its thread holds the lock. Give up
    * then, rather than deadlock.
    */
   if (queues_are_locked_here())
      return;

   const uint64_t deadline_ns = now_ns() + LAST_ROWS_LIMIT_NS;
   queues_lock();
   for (struct device *device = NULL; (device = device_next(device));)
      finish(device, deadline_ns);
   queues_unlock();
}

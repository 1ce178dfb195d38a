/* SPDX-License-Identifier: MIT */

/* A VkQueue, and the work on it whose measurements (rows) are not written yet.
 * queues_lock() guards all of this.
 */

#pragma once

#include "capture/row_queue.h"
#include "labels.h"
#include "recording.h"

/* One run of a recorded command buffer, with the results of its queries. */
struct execution {
   /* The command buffer's list of commands, to which the execution owns a
    * reference. It is NULL in an entry that stands for a timestamp that the
    * layer could not add, so that the adjacent work gets no time.
    */
   struct recording *recording;

   /* The results of the queries, or NULL if there are none, or none yet. */
   uint64_t *results;

   /* The Vulkan buffer that holds `results`, or NULL if they are from malloc().
    */
   struct result_buffer *buffer;
};

/* The work whose completion will signal a fence or a semaphore. */
struct signal {
   struct queue *queue; /* NULL if the presentation engine gives the signal */

   /* The serial number of the queue's latest submission with work. */
   uint64_t serial;

   /* How many frames had ended when the work was submitted. */
   uint64_t frame;

   /* When the work was submitted, or 0 if no known work gives the signal. */
   uint64_t submitted_ns;

   /* The program held a swapchain image, so the work may have to wait for the
    * display.
    */
   bool follows_acquire;
};

/* The program's wait for a submission. */
struct host_wait {
   uint64_t start_ns; /* 0 if the program has not waited */
   uint64_t ns;

   /* When another thread submitted or unblocked the work, if that was during
    * the wait. Otherwise it is 0.
    */
   uint64_t released_ns;

   uint32_t thread_id;
};

/* One call of vkQueueSubmit(), or else a marker for the end of a frame on this
 * queue. Both wait in one list, so that their measurements are written in
 * order.
 */
struct submission {
   struct submission *next;
   struct queue *queue;

   /* Numbers the device's submissions from 1. It is 0 in the marker for the end
    * of a frame.
    */
   uint64_t serial;

   const char *call;

   /* The command buffers in the order in which they run. Each primary one comes
    * before the secondary ones that it executes.
    */
   ARRAY_OF(struct execution) executions;
   ARRAY_OF(VkCommandBuffer) own_commands;
   uint32_t command_count;
   uint32_t pass_count;
   bool has_queries;
   bool has_labels;

   /* The fence that shows when the work is done: the program's, or else the
    * layer's own. It is null if the work has no queries, or once the program
    * has reset or destroyed its fence. A later submission's fence then shows
    * that this work is done too.
    */
   VkFence fence;
   bool owns_fence;

   struct frame frame; /* The frame in which the work was submitted. */

   /* The queue's measurement of that whole frame, or NULL. */
   struct sample *frame_row;

   /* The queue's open debug labels at the time of the submit. */
   struct text *labels;

   uint64_t start_ns;
   uint64_t call_ns;
   uint32_t thread_id;

   /* How many measurements this submission has added to
    * spool_session::unread_rows, the count of those not yet written.
    */
   uint32_t expected_rows;

   struct host_wait wait;
};

/* The total GPU time that one frame has spent on uploads, on readbacks or on
 * compiles. `call` and `label` name the longest such command and its pipeline.
 */
struct device_work {
   struct spool_device_work record;
   const char *call;
   struct text *label;
};

struct queue {
   struct queue *next;
   struct device *device;
   VkQueue handle;
   uint32_t family_index;
   uint32_t index;
   const struct family *family;
   char name[SPOOL_MAX_NAME_B];

   /* The members from here to `last_signal` describe the queue as of the
    * program's latest Vulkan call.
    */
   struct labels labels;
   bool is_in_frame; /* The queue has been given work in the current frame. */
   struct sample *frame_row;
   uint64_t first_work_ns, last_work_ns;

   /* The serial number of the queue's latest submission with work. */
   uint64_t last_serial;

   /* The work that vkQueueWaitIdle() would wait for now. Every submit updates
    * this, even one without work.
    */
   struct signal last_signal;

   struct submission *first, *last;

   /* The first submission in the list that is not known to have finished. */
   struct submission *first_undone;

   struct submission *spare_submissions;

   /* The members from here to `pieces` describe the queue as of the last
    * measurement (row) that was written, which lags behind the program's calls.
    */
   struct row_queue rows;
   bool has_rows; /* `rows` has been initialized. */
   struct labels command_labels;
   struct frame written; /* Counts the frame's draws, passes and rows. */
   struct device_work device_work[SPOOL_ACTIVITY_COUNT];
   uint64_t last_end_ns;

   /* The commands since the last timestamp, whose time is not known yet. */
   ARRAY_OF(struct piece) pieces;

   /* The Vulkan objects that the layer has created for its own additions to the
    * queue's submissions.
    */
   VkCommandPool command_pool;
   ARRAY_OF(VkCommandBuffer) spare_commands;
   ARRAY_OF(VkFence) fences, spare_fences;
   struct result_buffer *result_buffers;
};

/* Does nothing if the queue is known. */
void queue_add(struct device *device, VkQueue handle, uint32_t family,
               uint32_t index);

/* Finds a queue without taking a lock. Returns NULL only if queue_add() ran out
 * of memory.
 */
struct queue *queue_of(const struct device *device, VkQueue handle);

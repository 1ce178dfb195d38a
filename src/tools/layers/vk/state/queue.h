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
   /* The layer's list of the commands and queries in the command buffer. This
    * struct owns a reference to it. It is NULL in a placeholder for a timestamp
    * that the layer failed to add before or after a command buffer. The
    * placeholder makes the GPU time of the adjacent work count as unknown.
    */
   struct recording *recording;

   /* The results of the queries, or NULL if there are none, or none yet. */
   uint64_t *results;

   /* The Vulkan buffer that holds `results`, or NULL if they are from malloc().
    */
   struct result_buffer *buffer;
};

/* Describes the submitted GPU work whose completion will signal a fence or a
 * semaphore. When the program waits on one, this shows what it is waiting for.
 */
struct signal {
   /* The queue that runs the work. It is NULL if the signal comes from the
    * window system, when a swapchain image becomes available.
    */
   struct queue *queue;

   /* The serial number of the queue's latest submission with work. */
   uint64_t serial;

   /* How many frames had ended when the work was submitted. */
   uint64_t frame;

   /* When the work was submitted, or 0 if the layer knows of no work that will
    * signal the fence or semaphore.
    */
   uint64_t submitted_ns;

   /* When the work was submitted, the program had acquired a swapchain image
    * and not yet presented it. The work may therefore have to wait until the
    * display releases that image.
    */
   bool follows_acquire;
};

/* Records that a thread of the program waited for the GPU to finish the work of
 * one vkQueueSubmit(): when, for how long, and which thread.
 */
struct host_wait {
   uint64_t start_ns; /* 0 if the program has not waited */
   uint64_t ns;

   /* The time at which another thread submitted the awaited work, or unblocked
    * it by signalling a semaphore or an event, if that happened during the
    * wait. Otherwise it is 0.
    */
   uint64_t released_ns;

   uint32_t thread_id;
};

/* One call of vkQueueSubmit(), or else a marker for the end of a frame on a
 * queue. Both kinds are kept in the queue's list until the GPU has finished
 * them, so that a frame's measurement is written after those of its submits.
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

   /* The fence that the layer polls to learn when the work is done: the one
    * that the program passed to the submit, or else the layer's own. It is null
    * if the work has no queries, or once the program has reset or destroyed its
    * fence. In that last case the layer relies on the fence of a later submit
    * to the same queue, which signals only after this work is done too.
    */
   VkFence fence;
   bool owns_fence;

   struct frame frame; /* The frame in which the work was submitted. */

   /* The profile's record of all of this queue's work in `frame`, or NULL if
    * that frame is not being measured.
    */
   struct sample *frame_row;

   /* The queue's open debug labels at the time of the submit. */
   struct text *labels;

   uint64_t start_ns;
   uint64_t call_ns;
   uint32_t thread_id;

   /* How many measurements this submission is expected to give. The number is
    * added to spool_session::unread_rows until they are written, so that
    * crocus-perf can report them as lost if the program crashes.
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

   /* The members from here to `pieces` are the state of the code that turns
    * finished submits into measurements (rows). They lag behind the program's
    * calls, because that code runs only after the GPU has finished.
    */
   struct row_queue rows;
   bool has_rows; /* `rows` has been initialized. */
   struct labels command_labels;
   struct frame written; /* Counts the frame's draws, passes and rows. */
   struct device_work device_work[SPOOL_ACTIVITY_COUNT];
   uint64_t last_end_ns;

   /* While a finished submit is turned into measurements, this lists the
    * commands since the last GPU timestamp. Their time becomes known at the
    * next timestamp.
    */
   ARRAY_OF(struct piece) pieces;

   /* The Vulkan objects that the layer has created for its own additions to the
    * queue's submissions.
    */
   VkCommandPool command_pool;
   ARRAY_OF(VkCommandBuffer) spare_commands;
   ARRAY_OF(VkFence) fences, spare_fences;
   struct result_buffer *result_buffers;
};

/* Creates the layer's struct queue for a VkQueue, unless it has one already. */
void queue_add(struct device *device, VkQueue handle, uint32_t family,
               uint32_t index);

/* Finds a queue without taking a lock. Returns NULL only if queue_add() ran out
 * of memory.
 */
struct queue *queue_of(const struct device *device, VkQueue handle);

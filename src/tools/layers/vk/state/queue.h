/* SPDX-License-Identifier: MIT */

/* A VkQueue, and the work on it whose rows are not written yet. The queues'
 * lock guards all of this.
 */

#pragma once

#include "capture/row_queue.h"
#include "labels.h"
#include "recording.h"

/* One run of a recording, with the results of its queries. */
struct execution {
   /* With a reference. NULL marks a place where a timestamp is missing. */
   struct recording *recording;
   uint64_t *results;            /* NULL if there are none, or none yet */
   struct result_buffer *buffer; /* that holds them; NULL for malloc() */
};

/* The work whose completion will signal a fence or a semaphore. */
struct signal {
   struct queue *queue;   /* NULL if the presentation engine gives the signal */
   uint64_t serial;       /* of the queue's latest submission with work */
   uint64_t frame;        /* spool_session::frames_ended at the time */
   uint64_t submitted_ns; /* 0 if nothing is known to give the signal */
   bool follows_acquire;  /* the work may have to wait for the display */
};

/* The program's wait for a submission. */
struct host_wait {
   uint64_t start_ns; /* 0 without one */
   uint64_t ns;
   uint64_t released_ns; /* when the host let the work start, or 0 */
   uint32_t thread_id;
};

/* One call of vkQueueSubmit(), or else the end of the queue's part of a frame.
 * They wait in one list, so that rows are written in their order.
 */
struct submission {
   struct submission *next;
   struct queue *queue;
   uint64_t serial; /* device::submit_count; 0 for the end of a frame */
   const char *call;

   /* In the order of execution, each before the secondary ones that it runs. */
   ARRAY_OF(struct execution) executions;
   ARRAY_OF(VkCommandBuffer) own_commands;
   uint32_t command_count;
   uint32_t pass_count;
   bool has_queries;
   bool has_labels;

   /* The program's fence, or else the layer's own. It is null once the program
    * has reset or destroyed its fence. If the work had not finished by then, a
    * later submission's fence shows when it has.
    */
   VkFence fence;
   bool owns_fence;

   struct frame frame;       /* in which it was submitted */
   struct sample *frame_row; /* the queue's row for that frame, or NULL */
   struct text *labels;      /* the queue's own, at the time */
   uint64_t start_ns;
   uint64_t call_ns;
   uint32_t thread_id;
   uint32_t expected_rows; /* as counted in spool_session::unread_rows */
   struct host_wait wait;
};

/* GPU time of a frame that was a transfer or a compile. */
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

   /* As of the program's latest call. */
   struct labels labels;
   bool is_in_frame; /* it has work in the device's open frame */
   struct sample *frame_row;
   uint64_t first_work_ns, last_work_ns;
   uint64_t last_serial;      /* of its latest submission with work */
   struct signal last_signal; /* of its latest submission of any kind */

   struct submission *first, *last;
   struct submission *first_undone; /* those before it are done */
   struct submission *spare_submissions;

   /* As of the last row that was written. */
   struct row_queue rows;
   bool has_rows; /* `rows` is set up */
   struct labels command_labels;
   struct frame written; /* only its counts and lost_rows are used */
   struct device_work device_work[SPOOL_ACTIVITY_COUNT];
   uint64_t last_end_ns;
   ARRAY_OF(struct piece) pieces; /* rows.c's */

   /* The layer's own objects; see providers/own_objects.h. */
   VkCommandPool command_pool;
   ARRAY_OF(VkCommandBuffer) spare_commands;
   ARRAY_OF(VkFence) fences, spare_fences;
   struct result_buffer *result_buffers;
};

/* Does nothing if the queue is known. */
void queue_add(struct device *device, VkQueue handle, uint32_t family,
               uint32_t index);

/* It needs no lock. NULL only if queue_add() has run out of memory. */
struct queue *queue_of(const struct device *device, VkQueue handle);

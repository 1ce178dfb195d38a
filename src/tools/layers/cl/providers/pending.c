/* SPDX-License-Identifier: MIT */

#include "pending.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "capture/thread_id.h"
#include "layers/cl/state/callbacks.h"

/* While the program does not wait for the device, the layer reads the times of
 * finished commands after this many new commands or this much time, whichever
 * comes first.
 */
#define COLLECT_EVERY_COMMANDS 32
#define COLLECT_EVERY_NS       NS_PER_MS

/* On NVIDIA's runtime, reading a finished command's timestamps from its event
 * takes several times longer while the GPU is busy. If that averages more than
 * SLOW_READ_NS for each command, the layer looks for finished commands
 * SLOW_READ_SCALE times less often. More of the reading then happens after the
 * program has waited for the device, when it is cheap.
 */
#define SLOW_READ_NS    2000
#define SLOW_READ_SCALE 128

/* Mesa 22.3's OpenCL runtime, rusticl, gives every command the dummy values 0,
 * 1, 2 and 3 as its queued, submit, start and end times. The layer therefore
 * treats a start time up to this value as missing.
 */
#define PLACEHOLDER_START_NS 2

struct pending {
   struct pending *next;
   cl_event event;
   /* The command's struct opencl_command in the memory-mapped output file. */
   struct open_record row;
   bool uses_host_memory;
   bool has_false_times;
};

/* A linked list of the queues that have commands not yet seen to finish. A
 * thread takes queues off the list while it polls them.
 */
static _Atomic(struct queue *) busy_queues;

/* A list of unused struct pending, which are kept for reuse. malloc() is slow
 * while commands run, because the runtime's threads contend for its lock.
 */
static struct pending *free_list;

/* These three decide when the layer next polls for finished commands: the
 * number of commands enqueued since the last poll, the time of that poll, and a
 * factor that lengthens the interval while polling is slow. They need no lock,
 * since a race only makes a poll slightly earlier or later.
 */
static atomic_uint added_since_collecting;
static _Atomic uint64_t collected_ns;
static atomic_uint interval_scale = 1;

static void
list_join(struct pending_list *list, struct pending_list tail)
{
   if (!tail.first)
      return;
   *(list->first ? &list->last->next : &list->first) = tail.first;
   list->last = tail.last;
}

static void
list_append(struct pending_list *list, struct pending *command)
{
   command->next = NULL;
   list_join(list, (struct pending_list){command, command});
}

static void
mark_busy(struct queue *queue)
{
   queue->is_busy = true;
   queue->next_busy = busy_queues;
   busy_queues = queue;
}

/* Keeps a struct pending that is no longer needed for later reuse, instead of
 * freeing it. The caller holds layer_lock().
 */
static void
recycle(struct pending *command)
{
   command->next = free_list;
   free_list = command;
}

/* Writes the command's record to the output file, and returns a struct pending
 * that tracks it. Returns NULL on failure. The caller holds the layer's lock.
 */
static struct pending *
make_pending(const struct command *command)
{
   struct pending *pending = free_list;
   if (pending)
      free_list = pending->next;
   else if (!(pending = malloc(sizeof(*pending))))
      return NULL;

   *pending = (struct pending){
      .event = command->event,
      .uses_host_memory = command->uses_host_memory,
      .has_false_times = command->has_false_times,
   };
   if (row_open(command, &pending->row))
      return pending;
   recycle(pending);
   return NULL;
}

bool
pending_add(struct queue *queue, const struct command *command)
{
   layer_lock();
   struct pending *pending = make_pending(command);
   if (pending) {
      list_append(&queue->pending, pending);
      if (!queue->is_busy)
         mark_busy(queue);
      stream_count_pending(1);
   }
   layer_unlock();

   atomic_store_explicit(&added_since_collecting, added_since_collecting + 1,
                         memory_order_relaxed);
   return pending != NULL;
}

/* Returns the command's CL_EVENT_COMMAND_EXECUTION_STATUS. If the query fails,
 * the result is negative, as it is for a failed command. While one of the
 * program's callbacks for the event is running, the query could deadlock, so
 * this returns CL_RUNNING without it.
 */
static cl_int
execution_status(const struct pending *command)
{
   if (callback_is_running(command->event))
      return CL_RUNNING;

   cl_int status = CL_INVALID_EVENT;
   next.clGetEventInfo(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                       sizeof(status), &status, NULL);
   return status;
}

static bool
read_time(cl_event event, cl_profiling_info name, uint64_t *time_ns)
{
   return next.clGetEventProfilingInfo(event, name, sizeof(*time_ns), time_ns,
                                       NULL) == CL_SUCCESS;
}

static enum opencl_status
read_times(const struct pending *command)
{
   cl_event event = command->event;
   struct opencl_command *record = command->row.fixed;
   const bool has_times =
      !command->has_false_times &&
      read_time(event, CL_PROFILING_COMMAND_QUEUED, &record->queued_ns) &&
      read_time(event, CL_PROFILING_COMMAND_SUBMIT, &record->submit_ns) &&
      read_time(event, CL_PROFILING_COMMAND_START, &record->start_ns) &&
      read_time(event, CL_PROFILING_COMMAND_END, &record->end_ns);
   return has_times && record->start_ns > PLACEHOLDER_START_NS &&
                record->start_ns <= record->end_ns
             ? OPENCL_EXACT
             : OPENCL_UNTIMED;
}

/* The state of one pass through the enqueued commands, which asks the runtime
 * which of them have finished, and records the times of those.
 */
struct scan {
   /* The start and duration of the call, such as clFinish(), in which the
    * program has just waited for the device, or NULL. They are copied into the
    * record of the first finished command that has no wait stored yet. This
    * pointer is then set to NULL, so that the wait is counted only once.
    */
   const struct wait *wait;

   /* How many unfinished commands to pass over in an out-of-order queue before
    * giving up on that queue, so that stuck commands do not slow down every
    * call. They move to the back of the list, so that all commands are checked
    * eventually. In an in-order queue, the scan stops at the first unfinished
    * command. With UINT_MAX, it checks every command of every queue.
    */
   unsigned max_skipped;

   /* The finished commands of the queue that is being scanned. */
   struct pending_list retired;
   size_t retired_count;
   struct pending_state left;
};

static void
retire(struct scan *scan, struct pending *command, cl_int execution)
{
   struct opencl_command *record = command->row.fixed;
   const enum opencl_status status =
      execution == CL_COMPLETE ? read_times(command) : OPENCL_FAILED;
   if (scan->wait && !record->wait_start_ns) {
      record->wait_ns = scan->wait->duration_ns;
      record->wait_thread_id = thread_id();
      record->wait_start_ns = scan->wait->start_ns;
      scan->wait = NULL;
   }

   /* Write the status last, so that a crash cannot leave a record that claims
    * to be finished but has only some of its times.
    */
   atomic_thread_fence(memory_order_release);
   record->status = status;

   next.clReleaseEvent(command->event);
   list_append(&scan->retired, command);
   scan->retired_count++;
}

/* Stops tracking all commands in the list, and empties it. Their records stay
 * in the output file but can no longer be modified, since that part of the file
 * may be unmapped. Returns the number of commands. The caller holds
 * layer_lock().
 */
static int
close_rows(struct pending_list *list)
{
   int count = 0;
   for (; list->first; count++) {
      struct pending *command = list->first;
      list->first = command->next;
      stream_close_record(&command->row);
      recycle(command);
   }
   return count;
}

/* "list" has the commands of one queue that were unfinished at the last check.
 * This stores the times of those that have since finished in their records, and
 * moves them to scan->retired. Returns the remaining commands.
 */
static struct pending_list
scan_list(struct scan *scan, struct pending_list list, bool is_out_of_order)
{
   struct pending_list skipped = {0};
   unsigned skips_left =
      is_out_of_order || scan->max_skipped == UINT_MAX ? scan->max_skipped : 1;
   while (list.first && skips_left) {
      struct pending *command = list.first;
      list.first = command->next;

      const cl_int status = execution_status(command);
      if (status <= CL_COMPLETE) {
         retire(scan, command, status);
         continue;
      }
      list_append(&skipped, command);
      skips_left--;
      scan->left.count++;
      scan->left.is_progressing |= status != CL_QUEUED;
      scan->left.uses_host_memory |= command->uses_host_memory;
   }

   if (is_out_of_order) {
      list_join(&list, skipped);
      return list;
   }
   list_join(&skipped, list);
   return skipped;
}

/* Checks each command queue for commands that have finished, and records their
 * times. layer_lock() must be released during the calls to the runtime. So each
 * queue's list of commands is first moved to a local variable, which keeps
 * other threads from checking the same commands meanwhile.
 */
static void
scan_queues(struct scan *scan)
{
   if (!busy_queues)
      return;

   layer_lock();
   struct queue *queue = busy_queues;
   busy_queues = NULL;
   while (queue) {
      struct pending_list list = queue->pending;
      const bool is_out_of_order = queue->is_out_of_order;
      queue->pending = (struct pending_list){0};
      layer_unlock();
      list = scan_list(scan, list, is_out_of_order);
      layer_lock();

      stream_count_pending(-close_rows(&scan->retired));
      struct queue *following = queue->next_busy;
      list_join(&list, queue->pending);
      queue->pending = list;
      queue->is_busy = false;
      if (list.first)
         mark_busy(queue);
      queue = following;
   }
   layer_unlock();
}

void
pending_collect(const struct wait *wait)
{
   atomic_store_explicit(&added_since_collecting, 0, memory_order_relaxed);
   scan_queues(
      &(struct scan){.wait = wait, .max_skipped = 2 * COLLECT_EVERY_COMMANDS});
}

uint64_t
pending_collect_if_due(uint64_t time_ns)
{
   const unsigned scale = interval_scale;
   if (added_since_collecting < scale * COLLECT_EVERY_COMMANDS &&
       (int64_t)(time_ns - collected_ns) < (int64_t)(scale * COLLECT_EVERY_NS))
      return 0;

   added_since_collecting = 0;
   collected_ns = time_ns;
   struct scan scan = {.max_skipped = 2 * scale * COLLECT_EVERY_COMMANDS};
   const uint64_t start_ns = now_ns();
   scan_queues(&scan);
   const uint64_t duration_ns = now_ns() - start_ns;
   if (scan.retired_count >= COLLECT_EVERY_COMMANDS / 2)
      interval_scale =
         duration_ns > scan.retired_count * SLOW_READ_NS ? SLOW_READ_SCALE : 1;
   return duration_ns;
}

bool
pending_has_reference(cl_event event)
{
   cl_command_queue handle = queue_of_event(event);
   layer_lock();
   const struct queue *queue = queue_find(handle);
   const struct pending *command = queue ? queue->pending.first : NULL;
   while (command && command->event != event)
      command = command->next;
   layer_unlock();
   return command != NULL;
}

struct pending_state
pending_survey(void)
{
   struct scan scan = {.max_skipped = UINT_MAX};
   scan_queues(&scan);
   return scan.left;
}

void
pending_flush(void)
{
   layer_lock();
   size_t count = 0;
   for (const struct queue *each = busy_queues; each; each = each->next_busy)
      count++;

   /* Skip the queues that the program has released. Releasing a queue flushes
    * it, and its handle may no longer be valid.
    */
   cl_command_queue *handles = calloc(count + 1, sizeof(cl_command_queue));
   cl_command_queue *end = handles;
   for (const struct queue *each = busy_queues; handles && each;
        each = each->next_busy) {
      if (each->references)
         *end++ = each->handle;
   }
   layer_unlock();

   for (cl_command_queue *handle = handles; handle != end; handle++)
      next.clFlush(*handle);
   free(handles);
}

void
pending_forget(void)
{
   for (struct queue *queue = busy_queues; queue; queue = queue->next_busy) {
      close_rows(&queue->pending);
      queue->is_busy = false;
   }
   busy_queues = NULL;
}

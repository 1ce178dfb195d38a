/* SPDX-License-Identifier: MIT */

#include "pending.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "stream.h"

/* Between waits, a collection is due after this many commands or this long. */
#define COLLECT_EVERY_COMMANDS 32
#define COLLECT_EVERY_NS       NS_PER_MS

/* NVIDIA's runtime takes several times as long to read an event while the GPU
 * works. Where reading is that slow, more is left to the program's next wait.
 */
#define SLOW_READ_NS    2000
#define SLOW_READ_SCALE 128

/* The queues with pending commands, but for those that a thread is polling. */
static _Atomic(struct queue *) busy_queues;

/* malloc() is slow here: the runtime's threads contend for its lock. */
static struct command *spare_commands;

/* Read without the lock. A race only moves a collection a little. */
static atomic_uint added_since_collecting;
static _Atomic uint64_t collected_ns;
static atomic_uint interval_scale = 1;

static void
list_join(struct command_list *list, struct command_list tail)
{
   if (!tail.first)
      return;
   *(list->first ? &list->last->next : &list->first) = tail.first;
   list->last = tail.last;
}

static void
list_append(struct command_list *list, struct command *command)
{
   command->next = NULL;
   list_join(list, (struct command_list){command, command});
}

static void
mark_busy(struct queue *queue)
{
   queue->is_busy = true;
   queue->next_busy = busy_queues;
   busy_queues = queue;
}

bool
pending_add(struct queue *queue, const struct command *command)
{
   layer_lock();
   struct command *copy = spare_commands;
   if (copy)
      spare_commands = copy->next;
   else
      copy = malloc(sizeof(*copy));

   if (copy) {
      *copy = *command;
      list_append(&queue->pending, copy);
      if (!queue->is_busy)
         mark_busy(queue);
      stream_count_unread(1);
   }
   layer_unlock();

   atomic_store_explicit(&added_since_collecting, added_since_collecting + 1,
                         memory_order_relaxed);
   return copy != NULL;
}

/* Needs the lock. */
static void
make_spare(struct command *command)
{
   command->next = spare_commands;
   spare_commands = command;
}

/* An event that cannot be asked counts as failed. */
static cl_int
execution_status(const struct command *command)
{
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
read_times(struct command *command)
{
   cl_event event = command->event;
   struct opencl_command *record = &command->record;
   const bool has_times =
      !command->has_false_times &&
      read_time(event, CL_PROFILING_COMMAND_QUEUED, &record->queued_ns) &&
      read_time(event, CL_PROFILING_COMMAND_SUBMIT, &record->submit_ns) &&
      read_time(event, CL_PROFILING_COMMAND_START, &record->start_ns) &&
      read_time(event, CL_PROFILING_COMMAND_END, &record->end_ns);
   return has_times && record->start_ns && record->start_ns <= record->end_ns
             ? OPENCL_EXACT
             : OPENCL_UNTIMED;
}

/* One look at the pending commands. */
struct scan {
   const struct wait *wait; /* NULL once a command has got it */

   /* How many unfinished commands of an out-of-order queue it passes over.
    * Those go to the back, so each gets its turn, and commands that are stuck
    * do not make every call slower. With UINT_MAX it sees all, in any queue.
    */
   unsigned max_passed;
   bool abandons;

   size_t retired_count;
   struct pending_state left;
};

static void
retire(struct scan *scan, struct command *command, cl_int status)
{
   struct opencl_command *record = &command->record;
   record->status = status == CL_COMPLETE ? read_times(command)
                    : status < 0          ? OPENCL_FAILED
                                          : OPENCL_UNFINISHED;
   if (scan->wait && !record->wait_start_ns) {
      record->wait_start_ns = scan->wait->start_ns;
      record->wait_ns = scan->wait->duration_ns;
      scan->wait = NULL;
   }

   /* A runtime may count on someone holding an unfinished command's event. */
   if (status <= CL_COMPLETE)
      next.clReleaseEvent(command->event);

   layer_lock();
   const bool is_written = stream_append(&(struct record_parts){
      .type = OPENCL_RECORD_COMMAND,
      .fixed = record,
      .fixed_B = sizeof(*record),
      .array = &command->launch,
      .array_B = record->kind == OPENCL_KERNEL ? sizeof(command->launch) : 0,
      .texts = {command->call, command->name},
   });
   make_spare(command);
   layer_unlock();
   stream_count_unread(-1);
   if (!is_written)
      stream_count_lost();
}

/* Returns the commands that are still pending. */
static struct command_list
scan_list(struct scan *scan, struct command_list list, bool is_out_of_order)
{
   struct command_list passed = {0};
   unsigned passes_left =
      is_out_of_order || scan->max_passed == UINT_MAX ? scan->max_passed : 1;
   while (list.first && passes_left) {
      struct command *command = list.first;
      list.first = command->next;

      const cl_int status = execution_status(command);
      if (status <= CL_COMPLETE || scan->abandons) {
         retire(scan, command, status);
         scan->retired_count++;
         continue;
      }
      list_append(&passed, command);
      passes_left--;
      scan->left.count++;
      scan->left.is_moving |= status != CL_QUEUED;
      scan->left.uses_host_memory |= command->uses_host_memory;
   }

   if (is_out_of_order) {
      list_join(&list, passed);
      return list;
   }
   list_join(&passed, list);
   return passed;
}

/* The commands are taken out of their queue while they are polled, so that the
 * lock is free meanwhile and no other thread polls them.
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
      struct command_list list = queue->pending;
      const bool is_out_of_order = queue->is_out_of_order;
      queue->pending = (struct command_list){0};
      layer_unlock();
      list = scan_list(scan, list, is_out_of_order);
      layer_lock();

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
      &(struct scan){.wait = wait, .max_passed = 2 * COLLECT_EVERY_COMMANDS});
}

void
pending_collect_if_due(uint64_t time_ns)
{
   const unsigned scale = interval_scale;
   if (added_since_collecting < scale * COLLECT_EVERY_COMMANDS &&
       (int64_t)(time_ns - collected_ns) < (int64_t)(scale * COLLECT_EVERY_NS))
      return;

   added_since_collecting = 0;
   collected_ns = time_ns;
   struct scan scan = {.max_passed = 2 * scale * COLLECT_EVERY_COMMANDS};
   const uint64_t start_ns = now_ns();
   scan_queues(&scan);
   if (scan.retired_count >= COLLECT_EVERY_COMMANDS / 2)
      interval_scale = now_ns() - start_ns > scan.retired_count * SLOW_READ_NS
                          ? SLOW_READ_SCALE
                          : 1;
}

bool
pending_holds(cl_event event)
{
   cl_command_queue handle = queue_of_event(event);
   layer_lock();
   const struct queue *queue = queue_find(handle);
   const struct command *command = queue ? queue->pending.first : NULL;
   while (command && command->event != event)
      command = command->next;
   layer_unlock();
   return command != NULL;
}

struct pending_state
pending_survey(void)
{
   struct scan scan = {.max_passed = UINT_MAX};
   scan_queues(&scan);
   return scan.left;
}

void
pending_abandon(void)
{
   scan_queues(&(struct scan){.max_passed = UINT_MAX, .abandons = true});
}

void
pending_flush(void)
{
   layer_lock();
   size_t count = 0;
   for (const struct queue *each = busy_queues; each; each = each->next_busy)
      count++;

   /* Releasing a queue has flushed it, and its handle may be gone. */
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
      while (queue->pending.first) {
         struct command *command = queue->pending.first;
         queue->pending.first = command->next;
         make_spare(command);
      }
      queue->is_busy = false;
   }
   busy_queues = NULL;
}

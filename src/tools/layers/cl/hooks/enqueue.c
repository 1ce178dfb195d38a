/* SPDX-License-Identifier: MIT */

#include "enqueue.h"

#include "capture/thread_id.h"
#include "layers/cl/providers/teardown.h"
#include "layers/cl/state/stream.h"

cl_event *
enqueue_begin(struct enqueue *enqueue, const char *call, cl_command_queue queue,
              cl_event *event)
{
   *enqueue = (struct enqueue){
      .command = {.call = call,
                  .name = "",
                  .record.size_B = OPENCL_UNKNOWN,
                  .record.status = OPENCL_UNFINISHED,
                  .launch.local_memory_B = OPENCL_UNKNOWN,
                  .launch.private_memory_B = OPENCL_UNKNOWN},
      .handle = queue,
      .programs_event = event,
   };
   struct command *command = &enqueue->command;
   enqueue->is_measured = stream_wants_rows(&command->record.frame);
   command->record.thread_id = thread_id();
   command->record.enqueue_ns = now_ns();
   return event || !enqueue->is_measured ? event : &command->event;
}

static bool
find_queue(struct enqueue *enqueue)
{
   cl_command_queue handle = enqueue->handle
                                ? enqueue->handle
                                : queue_of_event(enqueue->command.event);
   layer_lock();
   enqueue->queue = queue_find(handle);
   if (enqueue->queue) {
      enqueue->device = enqueue->queue->device;
      enqueue->command.record.queue = enqueue->queue->id;
   }
   layer_unlock();
   return enqueue->queue != NULL;
}

static void
drop_row(const struct command *command)
{
   if (command->event)
      next.clReleaseEvent(command->event);
   stream_count_lost();
}

bool
enqueue_end(struct enqueue *enqueue, cl_int result)
{
   struct command *command = &enqueue->command;
   if (result != CL_SUCCESS || !enqueue->is_measured) {
      pending_collect_if_due(command->record.enqueue_ns);
      return false;
   }
   command->record.host_ns = now_ns() - command->record.enqueue_ns;

   if (enqueue->programs_event) {
      command->event = *enqueue->programs_event;
      next.clRetainEvent(command->event);
   }
   if (command->event && find_queue(enqueue))
      return true;
   drop_row(command);
   return false;
}

void
enqueue_commit(struct enqueue *enqueue, bool is_blocking)
{
   struct opencl_command *record = &enqueue->command.record;
   teardown_arm();

   /* If the call was blocking, its duration is also the time that the program
    * waited for this command. Otherwise, collect the times of earlier commands
    * that have finished, and do so before this command is added to the list of
    * unfinished ones. That way this command stays in the list even if it
    * finishes at once, so that a clFinish() that follows has a command in whose
    * record its wait can be stored.
    */
   if (is_blocking) {
      record->wait_start_ns = record->enqueue_ns;
      record->wait_ns = record->host_ns;
      record->wait_thread_id = record->thread_id;
   } else {
      record->profiler_ns = pending_collect_if_due(record->enqueue_ns);
   }

   if (!pending_add(enqueue->queue, &enqueue->command))
      drop_row(&enqueue->command);
   if (is_blocking)
      pending_collect(NULL);
}

void
enqueue_commit_memory(struct enqueue *enqueue, enum opencl_kind kind,
                      uint64_t size_B, unsigned flags)
{
   enqueue->command.record.kind = kind;
   enqueue->command.record.size_B = size_B;
   enqueue->command.uses_host_memory = flags & ENQUEUE_HOST_MEMORY;
   enqueue_commit(enqueue, flags & ENQUEUE_BLOCKING);
}

void
enqueue_commit_opaque(struct enqueue *enqueue, const char *name)
{
   enqueue->command.record.kind = OPENCL_KERNEL;
   enqueue->command.name = name;
   enqueue_commit(enqueue, false);
}

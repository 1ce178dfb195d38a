/* SPDX-License-Identifier: MIT */

/*
 * Hooks for the calls from which the program learns that commands have
 * finished. The layer records those commands' times before it returns, so that
 * they are safe even if the program then exits or crashes.
 */

#include "layers/cl/providers/pending.h"
#include "hooks.h"

/* If a thread polls an event's status again within this time, it is considered
 * to be busy-waiting, and the whole series of polls is recorded as one wait.
 */
#define SPIN_NS 100000

static cl_int
collect_after_wait(uint64_t start_ns, cl_int result)
{
   pending_collect(&(struct wait){start_ns, now_ns() - start_ns});
   return result;
}

static cl_int
finish(cl_command_queue queue)
{
   const uint64_t start_ns = now_ns();
   return collect_after_wait(start_ns, next.clFinish(queue));
}

static cl_int
wait_for_events(cl_uint count, const cl_event *events)
{
   const uint64_t start_ns = now_ns();
   return collect_after_wait(start_ns, next.clWaitForEvents(count, events));
}

/* Tracks a thread that polls the status of one unfinished event. */
struct poll {
   cl_event event;
   uint64_t latest_ns;
   /* When the thread began to busy-wait, or 0 if it is not busy-waiting. */
   uint64_t spin_start_ns;
};

static void
note_status(cl_event event, cl_int status)
{
   static _Thread_local struct poll poll;
   const uint64_t time_ns = now_ns();
   if (poll.event != event)
      poll = (struct poll){.event = event};
   else if (!poll.spin_start_ns && time_ns - poll.latest_ns < SPIN_NS)
      poll.spin_start_ns = poll.latest_ns;
   poll.latest_ns = time_ns;
   if (status > CL_COMPLETE)
      return;

   const struct wait spin = {poll.spin_start_ns, time_ns - poll.spin_start_ns};
   poll.event = NULL;
   pending_collect(spin.start_ns ? &spin : NULL);
}

static cl_int
get_event_info(cl_event event, cl_event_info name, size_t capacity_B,
               void *value, size_t *size_B)
{
   const cl_int result =
      next.clGetEventInfo(event, name, capacity_B, value, size_B);
   if (result != CL_SUCCESS || !value)
      return result;

   if (name == CL_EVENT_REFERENCE_COUNT && pending_has_reference(event))
      --*(cl_uint *)value;
   if (name == CL_EVENT_COMMAND_EXECUTION_STATUS)
      note_status(event, *(cl_int *)value);
   return result;
}

/* The hook of clSetUserEventStatus(). It records the time of the call, so that
 * crocus-perf can tell that commands which waited for this event were delayed
 * by the program and not by the device. The time is taken before the real call,
 * because a runtime may run those commands inside it.
 */
static cl_int
set_user_event_status(cl_event event, cl_int status)
{
   layer_lock();
   const uint64_t time_ns = now_ns();
   if (stream_wants_rows(&(uint64_t){0}))
      stream_append(RECORD(OPENCL_RECORD_USER_EVENT, &time_ns));
   layer_unlock();
   return next.clSetUserEventStatus(event, status);
}

/* The layer holds an event for each command that it measures. Release those of
 * finished commands first, because they would keep the context alive, and so
 * delay its destructor callbacks.
 */
static cl_int
release_context(cl_context context)
{
   pending_collect(NULL);
   return next.clReleaseContext(context);
}

void
waits_hook(cl_icd_dispatch *hooks)
{
   hooks->clFinish = finish;
   hooks->clWaitForEvents = wait_for_events;
   hooks->clGetEventInfo = get_event_info;
   hooks->clSetUserEventStatus = set_user_event_status;
   hooks->clReleaseContext = release_context;
}

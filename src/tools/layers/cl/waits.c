/* SPDX-License-Identifier: MIT */

/*
 * The calls after which the program knows that commands have finished. Their
 * rows are written before it goes on, so they survive whatever it does next.
 */

#include "pending.h"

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

static cl_int
get_event_info(cl_event event, cl_event_info name, size_t capacity_B,
               void *value, size_t *size_B)
{
   const cl_int result =
      next.clGetEventInfo(event, name, capacity_B, value, size_B);
   if (result != CL_SUCCESS || !value)
      return result;

   if (name == CL_EVENT_REFERENCE_COUNT && pending_holds(event))
      --*(cl_uint *)value;
   if (name == CL_EVENT_COMMAND_EXECUTION_STATUS &&
       *(cl_int *)value <= CL_COMPLETE)
      pending_collect(NULL);
   return result;
}

/* Our events would keep the context alive, and delay its callbacks. */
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
   hooks->clReleaseContext = release_context;
}

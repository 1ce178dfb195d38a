/* SPDX-License-Identifier: MIT */

#include "i915/request.h"
#include "i915/memory.h"

struct request *
request_create(enum job_kind kind, struct context *context, struct slot *slot)
{
   struct request *request = sim_alloc(sizeof(*request));
   request->job.kind = kind;
   request->job.forced_preemption_ns = NEVER;
   request->fence = fence_create();
   if (context) {
      context->refs++;
      request->context = context;
      request->job.context = &slot->hw;
   }
   return request;
}

void
request_await(struct request *request, struct fence *fence)
{
   if (fence_is_signalled(fence) ||
       (fence->waiter_count &&
        fence->waiters[fence->waiter_count - 1] == request))
      return;

   fence->waiters =
      sim_append(fence->waiters, fence->waiter_count, sizeof(struct request *));
   fence->waiters[fence->waiter_count++] = request;
   request->blockers++;
}

void
request_append(struct request *request, struct fence **last)
{
   request_await(request, *last);
   fence_assign(last, request->fence);
}

int64_t
request_priority(const struct request *request)
{
   return request->context ? request->context->priority : 0;
}

void
request_free(struct request *request)
{
   struct job *job = &request->job;

   for (unsigned i = 0; i < job->binding_count; i++)
      bo_unref(job->bindings[i].owner);

   fence_unref(request->fence);
   context_unref(request->context);
   free(job->bindings);
   free(job->wiring);
   free(request->shadow);
   free(request);
}

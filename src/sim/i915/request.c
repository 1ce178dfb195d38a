/* SPDX-License-Identifier: MIT */

#include "i915/request.h"
#include "i915/memory.h"

struct request *
request_create(enum job_kind kind, struct context *context, struct slot *slot)
{
   struct request *request = sim_alloc(sizeof(*request));
   request->job.kind = kind;
   request->job.rival_at_ns = NEVER;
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
   if (fence_is_signalled(fence))
      return;
   for (unsigned i = 0; i < request->awaited_count; i++) {
      if (request->awaited[i] == fence)
         return;
   }

   request->awaited = sim_append(request->awaited, request->awaited_count,
                                 sizeof(struct fence *));
   request->awaited[request->awaited_count++] = fence_ref(fence);
}

void
request_append(struct request *request, struct fence **last)
{
   request_await(request, *last);
   fence_assign(last, request->fence);
}

bool
request_is_ready(const struct request *request)
{
   for (unsigned i = 0; i < request->awaited_count; i++) {
      if (!fence_is_signalled(request->awaited[i]))
         return false;
   }
   return true;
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
   for (unsigned i = 0; i < request->awaited_count; i++)
      fence_unref(request->awaited[i]);
   free(request->awaited);

   fence_unref(request->fence);
   context_unref(request->context);
   free(job->bindings);
   free(job->wiring);
   free(request->shadow);
   free(request);
}

/* SPDX-License-Identifier: MIT */

#include "i915/request.h"
#include "i915/memory.h"

struct request *
request_create(enum job_kind kind, struct context *context)
{
   struct request *request = sim_alloc(sizeof(*request));
   request->job.kind = kind;
   request->fence = fence_create();
   if (context) {
      context->refs++;
      request->context = context;
      request->job.context = &context->hw;
   }
   return request;
}

void
request_retire(struct request *request)
{
   struct job *job = &request->job;

   for (unsigned i = 0; i < job->binding_count; i++)
      bo_unref(job->bindings[i].owner);
   fence_signal(request->fence);
   fence_unref(request->fence);
   context_unref(request->context);
   free(job->bindings);
   free(job->wiring);
   free(request->shadow);
   free(request);
}

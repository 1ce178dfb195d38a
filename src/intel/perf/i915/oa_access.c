/* SPDX-License-Identifier: MIT */

#include "oa_access.h"

enum oa_status
oa_access_reopen(const struct oa_kernel *kernel, const struct oa_device *device,
                 struct oa_perf_params *params, int *fd)
{
   const enum oa_status status = oa_perf_open(kernel, device, params, fd);

   if (!params->filter.key ||
       !oa_generation_cuts_at_switches(device->generation))
      return status;

   /* The kernel programs the metric set by running commands in the GPU context
    * that the stream is for (params->filter). If the kernel has banned that
    * context after a hang, the open still succeeds, but the set is never
    * programmed. So fall back on a stream for the whole GPU if the context has
    * hung, or if the kernel refused the stream. (OA_STATUS_EXACT means
    * success.)
    */
   if (status == OA_STATUS_EXACT &&
       oa_kernel_context_has_hung(params->filter.drm_fd,
                                  params->filter.context_id))
      oa_perf_close(*fd);
   else if (status != OA_STATUS_REFUSED)
      return status;

   params->filter = (struct oa_filter){0};
   return oa_perf_open(kernel, device, params, fd);
}

struct attempt {
   const struct oa_kernel *kernel;
   const struct oa_device *device;
   struct oa_perf_params *params;
   int *fd;
   enum oa_status status;
};

/* An oa_accept_set_fn that tries to open an i915 perf stream with this metric
 * set. It returns false, so that the next set is tried, only if permission was
 * denied.
 */
static bool
try_set(void *data, int set)
{
   struct attempt *attempt = data;

   attempt->params->set = set;
   attempt->status = oa_access_reopen(attempt->kernel, attempt->device,
                                      attempt->params, attempt->fd);
   return attempt->status != OA_STATUS_DENIED;
}

enum oa_status
oa_access_open(const struct oa_kernel *kernel, const struct oa_device *device,
               const struct oa_request *counters, struct oa_perf_params *params,
               int *fd)
{
   const struct oa_generation *generation = device->generation;
   const struct oa_filter context = params->filter;
   struct attempt attempt = {kernel, device, params, fd};

   if (!generation->preempts)
      params->filter = (struct oa_filter){0};
   if (try_set(&attempt,
               counters ? oa_choose_set(&device->metrics, counters, NULL, NULL)
                        : OA_NO_SET) ||
       !context.key || !generation->counts_one_context)
      return attempt.status;

   /* Permission was denied, so try a stream for our context alone. Without
    * privilege we cannot upload a metric set, so try each suitable set in the
    * hope that the kernel already has it.
    */
   params->filter = context;
   params->without_samples = generation->reports_per_context;
   if (counters)
      oa_choose_set(&device->metrics, counters, try_set, &attempt);
   else
      try_set(&attempt, OA_NO_SET);
   return attempt.status;
}

struct oa_outcome
oa_access_outcome(unsigned inputs, const struct oa_perf_params *params)
{
   struct oa_outcome outcome = {.wanted = inputs};

   if (params->without_samples)
      oa_outcome_lose(&outcome, OA_STATUS_DENIED, OA_INPUT_B_C);
   return outcome;
}

/* SPDX-License-Identifier: MIT */

/* Getting the OA unit, and saying what stands in the way. */

#include "library.h"

static const char *
set_symbol(const struct crocus_perf_device *device, int set)
{
   return set == OA_NO_SET ? "Metrics Discovery's own"
                           : oa_string(device->core.platform->sets[set].symbol);
}

static enum crocus_perf_status
explain_busy(struct crocus_perf_device *device, int wanted_set, uint64_t key)
{
   struct oa_unit *unit = device->unit;

   simple_mtx_lock(&unit->lock);
   const int running_set = unit->set;
   const bool other_context = unit->context_key && unit->context_key != key;
   simple_mtx_unlock(&unit->lock);

   if (other_context)
      return lib_fail(CROCUS_PERF_BUSY,
                      "without privilege the OA unit counts one context, and "
                      "this process has it enabled for another; disable that "
                      "query first");
   return lib_fail(CROCUS_PERF_BUSY,
                   "the set %s is needed, but this process has the OA unit "
                   "enabled with %s; end that measurement first",
                   set_symbol(device, wanted_set),
                   set_symbol(device, running_set));
}

enum crocus_perf_status
lib_explain_refusal(struct crocus_perf_device *device, enum oa_status status,
                    int set, uint64_t context_key)
{
   simple_mtx_lock(&device->unit->lock);
   const bool ours = device->unit->users || device->unit->lookback.recording;
   const bool recording = device->unit->lookback.recording;
   simple_mtx_unlock(&device->unit->lock);

   if (status == OA_STATUS_HELD && recording)
      return lib_fail(CROCUS_PERF_BUSY, "a recorder of this process has the "
                                        "GPU's one stream; destroy it first");
   if (status == OA_STATUS_BUSY || (status == OA_STATUS_HELD && ours))
      return explain_busy(device, set, context_key);
   if (status != OA_STATUS_DENIED)
      return lib_core_status(status);

   if (oa_kernel_privilege(&device->kernel) == OA_STATUS_EXACT)
      return lib_fail(CROCUS_PERF_DENIED,
                      "reports would come more often than the sysctl "
                      "dev.i915.oa_max_sample_rate allows; choose a longer "
                      "period, or raise it");
   if (context_key && oa_device_counts_one_context(&device->core))
      return lib_fail(CROCUS_PERF_DENIED,
                      "no permission to upload the set %s; run 'sudo "
                      "crocus-perf setup' once after each boot",
                      set_symbol(device, set));
   return lib_fail(CROCUS_PERF_DENIED,
                   "no permission to watch the whole GPU; run as root or with "
                   "CAP_PERFMON, or allow every local user until the next boot "
                   "with 'sudo sysctl dev.i915.perf_stream_paranoid=0'");
}

enum crocus_perf_status
lib_enter_unit(struct crocus_perf_device *device, const struct oa_claim *claim,
               int *set)
{
   const enum oa_status status = oa_lookback_enter(device->unit, claim, set);
   if (status == OA_STATUS_EXACT)
      return CROCUS_PERF_OK;
   return lib_explain_refusal(device, status, claim->request->preferred_set,
                              claim->context_key);
}

/* SPDX-License-Identifier: MIT */

/*
 * Gives a query, sampler or recorder the use of the i915 perf stream, which is
 * the kernel's interface to the GPU's counters. If that fails, this file
 * composes the error message. It also implements crocus_perf_pause() and
 * crocus_perf_resume().
 */

#include "library.h"

static const char *
set_symbol(const struct crocus_perf_device *device, int set)
{
   if (set == OA_NO_SET)
      return "of Intel's Metrics Discovery library";
   return oa_string(device->core.metrics.platform->sets[set].symbol);
}

static enum crocus_perf_status
explain_busy(const struct crocus_perf_device *device,
             const struct oa_stream_request *request, int wanted_set,
             const struct oa_stream_info *running)
{
   const uint64_t filter_key = running->params.filter.key;

   if (!running->is_loaded)
      return lib_fail(CROCUS_PERF_BUSY,
                      "context %u stayed busy, and on this GPU the kernel can "
                      "set the OA unit up only for an idle one; submit nothing "
                      "to it while the query is being enabled",
                      request->filter.context_id);
   if (running->exclusive)
      return lib_fail(CROCUS_PERF_BUSY,
                      "a recorder of this process is using the GPU's only i915 "
                      "perf stream; destroy it first");
   if (!filter_key && request->filter.key &&
       device->core.generation->reports_per_context)
      return lib_fail(
         CROCUS_PERF_BUSY,
         "a sampler of this process is using the OA unit, and on this GPU a "
         "query cannot run at the same time; destroy the sampler first");
   if (filter_key && filter_key != request->filter.key &&
       !(request->filter.key &&
         oa_generation_cuts_at_switches(device->core.generation)))
      return lib_fail(CROCUS_PERF_BUSY,
                      "this process has the OA unit enabled for another "
                      "context; disable that context's query first");
   return lib_fail(CROCUS_PERF_BUSY,
                   "the set %s is needed, but this process has the OA unit "
                   "enabled with the set %s; end that measurement first",
                   set_symbol(device, wanted_set),
                   set_symbol(device, running->params.set));
}

static enum crocus_perf_status
explain_denied(const struct crocus_perf_device *device,
               const struct oa_stream_request *request, int wanted_set)
{
   if (oa_config_privilege(&device->kernel) == OA_STATUS_EXACT)
      return lib_fail(CROCUS_PERF_DENIED,
                      "reports would come more often than the sysctl "
                      "dev.i915.oa_max_sample_rate allows; choose a longer "
                      "period, or raise that limit");
   if (request->filter.key && device->core.generation->counts_one_context)
      return lib_fail(CROCUS_PERF_DENIED,
                      "no permission to upload the set %s; run 'sudo "
                      "crocus-perf setup' once after each boot",
                      set_symbol(device, wanted_set));
   return lib_fail(CROCUS_PERF_DENIED,
                   "no permission to watch the whole GPU; run as root or with "
                   "CAP_PERFMON, or allow every local user until the next boot "
                   "with 'sudo sysctl dev.i915.perf_stream_paranoid=0'");
}

enum crocus_perf_status
lib_create_reader(const struct crocus_perf_device *device,
                  struct oa_reader **reader)
{
   *reader = oa_reader_create(device->gpu->stream_owner, NULL, NULL);
   return lib_explain(*reader ? CROCUS_PERF_OK : CROCUS_PERF_NO_MEMORY);
}

enum crocus_perf_status
lib_acquire(const struct crocus_perf_device *device, struct oa_reader *reader,
            const struct oa_stream_request *request,
            struct oa_perf_params *params)
{
   struct oa_stream_info stream;
   const enum oa_status status = oa_reader_acquire(reader, request, &stream);

   if (status == OA_STATUS_EXACT) {
      *params = stream.params;
      return CROCUS_PERF_OK;
   }

   const int wanted_set =
      oa_choose_set(&device->core.metrics, request->counters, NULL, NULL);
   if (status == OA_STATUS_BUSY)
      return explain_busy(device, request, wanted_set, &stream);
   if (status == OA_STATUS_DENIED)
      return explain_denied(device, request, wanted_set);
   return lib_core_status(status);
}

void
crocus_perf_pause(struct crocus_perf_device *device)
{
   if (device->gpu)
      oa_stream_owner_pause(device->gpu->stream_owner, true);
}

void
crocus_perf_resume(struct crocus_perf_device *device)
{
   if (device->gpu)
      oa_stream_owner_pause(device->gpu->stream_owner, false);
}

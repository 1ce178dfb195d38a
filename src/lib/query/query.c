/* SPDX-License-Identifier: MIT */

/* Creating and enabling queries. */

#include "query.h"

#include <stdlib.h>

#include "util/u_atomic.h"

#include "hw/oa_mdapi.h"

#define TAG_BASE UINT64_C(0x63726f6300000000) /* "croc" in ASCII */

static enum crocus_perf_status
refuse_counters(const struct crocus_perf_query *query,
                const struct crocus_perf_set *set)
{
   const struct oa_metrics *metrics = &query->device->core.metrics;
   const struct crocus_perf_counter *const *counters = query->choice.counters;

   for (unsigned i = 0; set && i < query->choice.count; i++) {
      if (!oa_counter_equation(metrics, query->request.preferred_set,
                               query->choice.core_counters[i]))
         return lib_fail(CROCUS_PERF_OTHER_PASS,
                         "the set %s does not supply %s; choose another set",
                         set->symbol, counters[i]->symbol);
   }

   const struct oa_conflict conflict =
      oa_find_conflict(metrics, query->request.selection);
   return lib_fail(CROCUS_PERF_OTHER_PASS,
                   "no set supplies %s together with %s%s; measure it in "
                   "another pass",
                   counters[conflict.second]->symbol,
                   counters[conflict.first]->symbol,
                   conflict.is_pair ? "" : " and the counters between them");
}

static enum crocus_perf_status
make_request(struct crocus_perf_query *query,
             const struct crocus_perf_query_options *options)
{
   const struct oa_metrics *metrics = &query->device->core.metrics;
   struct oa_request *request = &query->request;

   *request = (struct oa_request){
      .selection = lib_choice_selection(&query->choice),
      .exact_set = options->set != NULL,
   };
   enum crocus_perf_status status =
      lib_core_set(query->device, options->set, &request->preferred_set);
   query->layout.report =
      options->set || options->mdapi || oa_request_needs_set(metrics, request);
   if (status || !query->layout.report ||
       (status = lib_need_oa_unit(query->device)))
      return status;

   if (!options->set && request->selection.count == 0)
      *request = oa_request_mdapi(metrics);
   if (oa_choose_set(metrics, request, NULL, NULL) == OA_NO_SET)
      return refuse_counters(query, options->set);
   return lib_create_reader(query->device, &query->reader);
}

/* Decides what the GPU stores at each end of the query's measurements, and
 * fills in query->info. The metric set (the configuration of the counter
 * hardware) is chosen only when the query is enabled, but the sizes in
 * query->info must be final now. So we include everything that any of the sets
 * would need.
 */
static void
lay_out(struct crocus_perf_query *query, bool mdapi)
{
   const struct oa_device *core = &query->device->core;
   struct oa_snapshot_layout *layout = &query->layout;

   query->inputs = mdapi ? OA_ALL_INPUTS : layout->report * OA_INPUT_SET;
   unsigned inputs = query->inputs;
   for (int set = OA_NO_SET; set < core->metrics.platform->set_count; set++) {
      layout->register_mask |=
         oa_selection_registers(&core->metrics, set, query->request.selection);
      inputs |=
         oa_selection_inputs(&core->metrics, set, query->request.selection);
   }

   const struct oa_snapshot_layout needed =
      oa_snapshot_layout_for(core, inputs);
   oa_snapshot_layout_widen(layout, &needed);
   layout->preserves_registers = layout->may_be_in_gpgpu_mode = true;
   if (mdapi)
      layout->register_mask |= oa_mdapi_layout(core).register_mask;

   query->info = (struct crocus_perf_query_info){
      .counters = query->choice.counters,
      .counter_count = query->choice.count,
      .begin_commands_B = oa_snapshot_commands_B(core, layout),
      .end_commands_B = oa_snapshot_commands_B(core, layout),
      .begin_relocation_count = oa_snapshot_address_count(core, layout),
      .end_relocation_count = oa_snapshot_address_count(core, layout),
      .memory_B = OA_REPORT_ALIGNMENT_B + 2 * bracket_snapshot_B(layout),
      .memory_alignment_B = OA_REPORT_ALIGNMENT_B,
      .mdapi_report_B = mdapi ? oa_mdapi_report_B(core) : 0,
   };
}

enum crocus_perf_status
crocus_perf_query_create(struct crocus_perf_device *device,
                         const struct crocus_perf_query_options *given,
                         struct crocus_perf_query **created)
{
   static uint32_t last_serial;
   struct crocus_perf_query_options options;

   *created = NULL;
   enum crocus_perf_status status = lib_copy_struct(
      &options, sizeof(options), given, "crocus_perf_query_options");
   if (status || (status = lib_need_gpu(device)))
      return status;

   if (options.set && options.counter_count == 0) {
      options.counters = options.set->counters;
      options.counter_count = options.set->counter_count;
   }
   /* The option "mdapi" asks for results in the layout of Intel's Metrics
    * Discovery library. That layout has a field for the GPU's frequency, so
    * store the frequency too if commands in a batch can read it on this GPU.
    */
   if (options.mdapi && device->core.chipset->batch_reads_frequency)
      options.extras |= CROCUS_PERF_EXTRA_FREQUENCY;

   struct crocus_perf_query *query = calloc(1, sizeof(*query));
   if (!query)
      return lib_explain(CROCUS_PERF_NO_MEMORY);
   query->device = device;
   query->tag = TAG_BASE | p_atomic_inc_return(&last_serial);
   simple_mtx_init(&query->lock, mtx_plain);

   if ((status = lib_choice_init(&query->choice, device, options.counters,
                                 options.counter_count)) ||
       (status = make_request(query, &options)) ||
       (status = query_add_registers(query, &options))) {
      crocus_perf_query_destroy(query);
      return status;
   }

   lay_out(query, options.mdapi);
   *created = query;
   return CROCUS_PERF_OK;
}

void
crocus_perf_query_destroy(struct crocus_perf_query *query)
{
   if (!query)
      return;

   oa_reader_destroy(query->reader);
   simple_mtx_destroy(&query->lock);
   lib_choice_finish(&query->choice);
   free(query);
}

const struct crocus_perf_query_info *
crocus_perf_query_info(const struct crocus_perf_query *query)
{
   return &query->info;
}

enum crocus_perf_status
crocus_perf_query_enable(struct crocus_perf_query *query, uint32_t context_id)
{
   struct crocus_perf_device *device = query->device;
   const struct oa_stream_request request = {
      .counters = &query->request,
      .filter.key = (uint64_t)device->serial << 32 | context_id,
      .filter.drm_fd = device->kernel.drm_fd,
      .filter.context_id = context_id,
   };
   struct oa_perf_params stream = {.set = OA_NO_SET};

   enum crocus_perf_status status = lib_core_status(oa_preemption_prepare(
      &device->gpu->preemption, query->layout.clocks ? OA_ALL_INPUTS : 0));
   if (status)
      return status;

   simple_mtx_lock(&query->lock);
   if (query->reader)
      status = lib_acquire(device, query->reader, &request, &stream);
   if (status == CROCUS_PERF_OK) {
      query->enables++;
      query->stream = stream;
   }
   simple_mtx_unlock(&query->lock);
   return status;
}

enum crocus_perf_status
crocus_perf_query_disable(struct crocus_perf_query *query)
{
   simple_mtx_lock(&query->lock);
   const bool enabled = query->enables > 0;
   query->enables -= enabled;
   if (enabled && query->reader) {
      oa_reader_release(query->reader);
      oa_reader_allow_close(query->reader);
   }
   simple_mtx_unlock(&query->lock);

   return enabled ? CROCUS_PERF_OK
                  : lib_fail(CROCUS_PERF_INVALID, "the query is not enabled");
}

/* SPDX-License-Identifier: MIT */

#include "oa_context.h"

#include <stdlib.h>

#include "util/os_time.h"
#include "util/simple_mtx.h"
#include "util/u_atomic.h"

#include "hw/oa_mdapi.h"
#include "i915/oa_access.h"
#include "oa_spans.h"

/* Most measurement results can be found just by looking at mapped GPU memory,
 * which costs nothing. The rest need system calls, so we limit how often we
 * look for those: at most once every POLL_INTERVAL_NS while the program polls
 * for a result, and once every SUBMIT_INTERVAL_NS while it submits batches.
 */
#define POLL_INTERVAL_NS   1000000
#define SUBMIT_INTERVAL_NS 10000000

/* A fence signals only when its whole batch ends. A wait for a result therefore
 * wakes up this often, in case the GPU stored the counters early in a long
 * batch.
 */
#define FENCE_WAIT_NS 5000000

struct oa_context {
   const struct oa_device *device;
   struct oa_preemption *preemption;
   const struct oa_driver_ops *ops;
   struct oa_driver *driver;
   struct oa_reader *reader;

   /* How many performance monitors this context has. This count and
    * set_monitors are updated atomically, because monitors are created on the
    * application's thread, which need not be the thread that builds batches.
    */
   unsigned monitors;
   unsigned set_monitors; /* how many of the monitors need a metric set */

   /* Guards "spans", which tracks the measured work in this context's batches,
    * and each monitor's measurement. Any thread may ask for a result.
    */
   simple_mtx_t lock;
   struct oa_spans *spans;
   int64_t polled_ns;

   /* Only the thread that builds the batches uses the members below. */
   struct list_head active; /* the monitors between their Begin and End */
   struct oa_filter filter;

   /* True if the i915 perf stream that this context last acquired was opened
    * for ("filtered on") our own GPU context, and not for the whole GPU or
    * another context. Such a stream becomes useless when the driver replaces
    * our GPU context after a GPU reset.
    */
   bool is_filtered_on;

   /* True if the render batch being built has MI_REPORT_PERF_COUNT commands
    * that were written before the driver replaced its GPU context after a GPU
    * reset. The counter hardware was set up for the old context, so those
    * commands could hang the GPU. We remove them before the batch is submitted.
    */
   bool has_stale_reports;

   /* The union of the values that all monitors begun so far have asked the GPU
    * to store. From it we compute the most room that the commands which store
    * the counters can take up in a batch.
    */
   struct oa_snapshot_layout widest;

   /* The GPU times at which the last render batch and the last compute batch
    * were submitted. We compare them with the time of a GPU reset, a suspend or
    * a change of metric set, to see whether the batch came before that event.
    */
   int64_t issued_ticks[OA_SLOT_COUNT];

   int64_t advanced_ns;
};

struct oa_monitor {
   struct oa_measurement measurement;
   struct oa_context *context;
   struct list_head active_link;
   struct oa_request request;
   bool needs_set;
   int set;

   /* The count of system suspends when the monitor began. If it differs at the
    * end, the measurement gets OA_STATUS_SUSPENDED.
    */
   unsigned suspensions;

   struct oa_sum *mdapi_sum;

   /* One value for each counter. *mdapi_sum and the array of counter indices
    * follow in the same allocation.
    */
   union oa_value values[];
};

static void
evaluate(struct oa_measurement *measurement, struct oa_sum *sum)
{
   struct oa_monitor *monitor =
      container_of(measurement, struct oa_monitor, measurement);

   oa_selection_evaluate(&monitor->context->device->metrics, monitor->set,
                         monitor->request.selection, &measurement->outcome,
                         &sum->totals, monitor->values);
   if (monitor->mdapi_sum)
      *monitor->mdapi_sum = *sum;
}

/* submit_outstanding() submits the batches that the measurement's result
 * depends on, and wait_for_outstanding() waits for them. If "measurement" is
 * NULL, they handle all of the context's batches that have MI_REPORT_PERF_COUNT
 * commands. Both are called with context->lock held, and release it while they
 * submit or wait.
 */

static void
submit_outstanding(struct oa_context *context,
                   const struct oa_measurement *measurement)
{
   for (enum oa_batch_slot slot = 0; slot < OA_SLOT_COUNT; slot++) {
      if (oa_spans_outstanding(context->spans, measurement).unsubmitted_slots &
          BITFIELD_BIT(slot)) {
         simple_mtx_unlock(&context->lock);
         context->ops->submit(context->driver, slot);
         simple_mtx_lock(&context->lock);
      }
   }
}

static void
wait_for_outstanding(struct oa_context *context,
                     const struct oa_measurement *measurement)
{
   for (struct oa_outstanding left;
        (left = oa_spans_outstanding(context->spans, measurement)).any;) {
      struct oa_fence *fence =
         left.batch ? oa_batch_reference(left.batch) : NULL;

      simple_mtx_unlock(&context->lock);
      if (left.batch)
         context->ops->fences.wait(context->driver, fence,
                                   os_time_get_nano() + FENCE_WAIT_NS);
      else
         os_time_sleep(OA_STREAM_WAIT_US);
      simple_mtx_lock(&context->lock);

      if (left.batch)
         oa_batch_release(context->spans, left.batch);
      oa_spans_advance(context->spans);
   }
}

/* Submits and waits for all of the context's MI_REPORT_PERF_COUNT commands, so
 * that the i915 perf stream can then close or change its metric set.
 */
static void
finish_reports(struct oa_context *context)
{
   simple_mtx_lock(&context->lock);
   submit_outstanding(context, NULL);
   oa_spans_advance(context->spans);
   wait_for_outstanding(context, NULL);
   simple_mtx_unlock(&context->lock);
}

/* The next three functions are called with context->lock held. */

static void
release_stream(struct oa_monitor *monitor)
{
   if (monitor->measurement.layout.report)
      oa_reader_release(monitor->context->reader);
   monitor->measurement.layout.report = false;
}

static void
abandon(struct oa_monitor *monitor)
{
   oa_spans_abandon(monitor->context->spans, &monitor->measurement);
   release_stream(monitor);
   list_delinit(&monitor->active_link);
}

/* Notices when the driver has replaced its kernel context, as it does after a
 * GPU reset. An i915 perf stream that was opened for the old context counts
 * nothing from then on, so the active measurements that use it get the status
 * "gpu reset".
 */
static void
follow_kernel_context(struct oa_context *context)
{
   static uint64_t last_key;
   const uint32_t id = context->ops->context_id(context->driver);

   if (context->filter.key && id == context->filter.context_id)
      return;
   context->filter.context_id = id;
   context->filter.key = p_atomic_inc_return(&last_key);
   oa_reader_note_possible_reset(context->reader,
                                 context->issued_ticks[OA_SLOT_RENDER]);
   if (!context->is_filtered_on)
      return;

   context->has_stale_reports =
      oa_spans_outstanding(context->spans, NULL).unsubmitted_slots &
      BITFIELD_BIT(OA_SLOT_RENDER);
   list_for_each_entry(struct oa_monitor, monitor, &context->active,
                       active_link) {
      struct oa_measurement *measurement = &monitor->measurement;
      if (measurement->layout.report)
         oa_outcome_flag(&measurement->outcome, OA_STATUS_GPU_RESET);
      release_stream(monitor);
   }
}

struct oa_context *
oa_context_create(struct oa_gpu *gpu, int drm_fd,
                  const struct oa_driver_ops *ops, struct oa_driver *driver)
{
   struct oa_context *context = malloc(sizeof(*context));
   if (!context)
      return NULL;

   *context = (struct oa_context){
      .device = &gpu->device,
      .preemption = &gpu->preemption,
      .ops = ops,
      .driver = driver,
      .reader = oa_reader_create(gpu->stream_owner, &ops->fences, driver),
      .filter.drm_fd = drm_fd,
   };
   if (context->reader)
      context->spans =
         oa_spans_create(gpu, context->reader, ops, driver, evaluate);
   if (!context->spans) {
      oa_reader_destroy(context->reader);
      free(context);
      return NULL;
   }
   simple_mtx_init(&context->lock, mtx_plain);
   list_inithead(&context->active);
   return context;
}

void
oa_context_destroy(struct oa_context *context)
{
   simple_mtx_lock(&context->lock);
   list_for_each_entry_safe(struct oa_monitor, monitor, &context->active,
                            active_link)
      abandon(monitor);
   simple_mtx_unlock(&context->lock);

   finish_reports(context);
   oa_spans_destroy(context->spans);
   oa_reader_destroy(context->reader);
   simple_mtx_destroy(&context->lock);
   free(context);
}

struct oa_monitor *
oa_monitor_create(struct oa_context *context, const struct oa_request *request)
{
   const struct oa_device *device = context->device;
   const struct oa_selection selection = request->selection;
   const bool needs_set = oa_request_needs_set(&device->metrics, request);
   const int set = needs_set
                      ? oa_choose_set(&device->metrics, request, NULL, NULL)
                      : OA_NO_SET;

   if (needs_set && (set == OA_NO_SET || !device->format))
      return NULL;

   const size_t values_B = selection.count * sizeof(union oa_value);
   const size_t sum_B = request->mdapi ? sizeof(struct oa_sum) : 0;
   struct oa_monitor *monitor =
      calloc(1, sizeof(*monitor) + values_B + sum_B +
                   selection.count * sizeof(uint16_t));
   if (!monitor)
      return NULL;

   uint8_t *after_values = (uint8_t *)monitor->values + values_B;
   uint16_t *counters = (uint16_t *)(after_values + sum_B);
   for (unsigned i = 0; i < selection.count; i++)
      counters[i] = selection.counters[i];

   monitor->context = context;
   monitor->request = *request;
   monitor->request.selection.counters = counters;
   monitor->request.preferred_set = set;
   monitor->needs_set = needs_set;
   monitor->mdapi_sum = request->mdapi ? (struct oa_sum *)after_values : NULL;
   list_inithead(&monitor->active_link);

   p_atomic_inc(&context->monitors);
   if (needs_set)
      p_atomic_inc(&context->set_monitors);
   return monitor;
}

void
oa_monitor_destroy(struct oa_monitor *monitor)
{
   struct oa_context *context = monitor->context;

   simple_mtx_lock(&context->lock);
   abandon(monitor);
   if (p_atomic_dec_zero(&context->monitors))
      oa_spans_trim(context->spans);
   simple_mtx_unlock(&context->lock);

   if (monitor->needs_set && p_atomic_dec_zero(&context->set_monitors)) {
      finish_reports(context);
      oa_reader_allow_close(context->reader);
   }
   free(monitor);
}

static enum oa_status
acquire_stream(struct oa_monitor *monitor, struct oa_perf_params *params)
{
   struct oa_context *context = monitor->context;
   const struct oa_stream_request request = {
      .counters = &monitor->request,
      .filter = context->filter,
   };
   struct oa_stream_info stream;

   enum oa_status status =
      oa_reader_acquire(context->reader, &request, &stream);
   if (stream.blocked_by_own_batches) {
      finish_reports(context);
      status = oa_reader_acquire(context->reader, &request, &stream);
   }
   if (status == OA_STATUS_EXACT) {
      *params = stream.params;
      context->is_filtered_on = params->filter.key == context->filter.key;
   }
   return status;
}

/* Flushes any batch that lacks room to store the counters twice: now, and again
 * before the next measured command. Those stores must never be what makes a
 * batch overflow in the middle of a draw.
 */
static void
make_room(struct oa_context *context)
{
   context->ops->make_room(
      context->driver,
      2 * oa_snapshot_commands_B(context->device, &context->widest));
}

static struct oa_snapshot_layout
layout_for(const struct oa_monitor *monitor)
{
   const struct oa_device *device = monitor->context->device;
   const struct oa_request *request = &monitor->request;
   struct oa_snapshot_layout layout = oa_snapshot_layout_for(
      device, oa_outcome_inputs(&monitor->measurement.outcome));

   layout.register_mask = oa_selection_registers(&device->metrics, monitor->set,
                                                 request->selection);
   if (request->mdapi) {
      const struct oa_snapshot_layout registers = oa_mdapi_layout(device);
      oa_snapshot_layout_widen(&layout, &registers);
   }
   return layout;
}

void
oa_monitor_begin(struct oa_monitor *monitor)
{
   struct oa_context *context = monitor->context;
   const struct oa_device *device = context->device;
   struct oa_measurement *measurement = &monitor->measurement;

   simple_mtx_lock(&context->lock);
   abandon(monitor);
   follow_kernel_context(context);
   simple_mtx_unlock(&context->lock);

   monitor->suspensions = oa_reader_suspension_count(context->reader);
   struct oa_perf_params stream = {.set = OA_NO_SET};
   const enum oa_status status =
      monitor->needs_set ? acquire_stream(monitor, &stream) : OA_STATUS_EXACT;
   const unsigned inputs =
      monitor->request.mdapi ? OA_ALL_INPUTS
                             : oa_selection_inputs(&device->metrics, stream.set,
                                                   monitor->request.selection);
   const enum oa_status prepared =
      oa_preemption_prepare(context->preemption, inputs);

   simple_mtx_lock(&context->lock);
   monitor->set = stream.set;
   measurement->outcome = oa_access_outcome(inputs, &stream);
   oa_outcome_flag(&measurement->outcome, status);
   oa_outcome_flag(&measurement->outcome, prepared);
   measurement->render_only =
      context->is_filtered_on && device->generation->counts_one_context;
   measurement->layout = layout_for(monitor);
   oa_snapshot_layout_widen(&context->widest, &measurement->layout);
   list_addtail(&monitor->active_link, &context->active);
   simple_mtx_unlock(&context->lock);

   make_room(context);

   simple_mtx_lock(&context->lock);
   oa_spans_begin(context->spans, measurement);
   simple_mtx_unlock(&context->lock);
}

void
oa_monitor_end(struct oa_monitor *monitor)
{
   struct oa_context *context = monitor->context;

   if (list_is_empty(&monitor->active_link))
      return;
   make_room(context);

   simple_mtx_lock(&context->lock);
   follow_kernel_context(context);
   if (monitor->suspensions != oa_reader_suspension_count(context->reader))
      oa_outcome_flag(&monitor->measurement.outcome, OA_STATUS_SUSPENDED);
   oa_spans_end(context->spans, &monitor->measurement);
   release_stream(monitor);
   list_delinit(&monitor->active_link);
   simple_mtx_unlock(&context->lock);
}

static bool
is_due(int64_t *done_ns, int64_t interval_ns)
{
   const int64_t now_ns = os_time_get_nano();
   if (now_ns - *done_ns < interval_ns)
      return false;
   *done_ns = now_ns;
   return true;
}

bool
oa_monitor_is_ready(struct oa_monitor *monitor, enum oa_wait_mode mode)
{
   struct oa_context *context = monitor->context;
   struct oa_measurement *measurement = &monitor->measurement;

   simple_mtx_lock(&context->lock);
   if (mode != OA_PEEK)
      submit_outstanding(context, measurement);
   if (measurement->state == OA_MEASUREMENT_ENDED) {
      const bool found_pending = oa_spans_collect(context->spans);
      if (measurement->state == OA_MEASUREMENT_ENDED &&
          (found_pending || is_due(&context->polled_ns, POLL_INTERVAL_NS)))
         oa_spans_advance(context->spans);
   }
   if (mode == OA_WAIT)
      wait_for_outstanding(context, measurement);

   const bool ready = measurement->state == OA_MEASUREMENT_IDLE;
   simple_mtx_unlock(&context->lock);
   return ready;
}

struct oa_result
oa_monitor_result(const struct oa_monitor *monitor)
{
   return (struct oa_result){
      .status = monitor->measurement.outcome.status,
      .selection = monitor->request.selection,
      .values = monitor->values,
      .sum = monitor->mdapi_sum,
   };
}

void
oa_context_before_command(struct oa_context *context, enum oa_batch_slot slot)
{
   simple_mtx_lock(&context->lock);
   follow_kernel_context(context);
   oa_spans_open(context->spans, slot);
   simple_mtx_unlock(&context->lock);
}

void
oa_context_before_submit(struct oa_context *context, enum oa_batch_slot slot)
{
   simple_mtx_lock(&context->lock);
   struct oa_stream_batch *batch = oa_spans_close_batch(context->spans, slot);
   follow_kernel_context(context);

   /* At every submission, add up the measured work that the GPU has finished,
    * so that a long measurement does not use more and more memory.
    */
   oa_spans_collect(context->spans);
   oa_spans_order_batch(context->spans, slot);
   if (is_due(&context->advanced_ns, SUBMIT_INTERVAL_NS))
      oa_spans_advance(context->spans);
   simple_mtx_unlock(&context->lock);

   enum oa_status status = oa_reader_before_submit(
      context->reader, batch, &context->issued_ticks[slot]);
   if (slot == OA_SLOT_RENDER && context->has_stale_reports) {
      status = OA_STATUS_GPU_RESET;
      context->has_stale_reports = false;
   }
   if (status != OA_STATUS_EXACT) {
      simple_mtx_lock(&context->lock);
      oa_spans_drop_reports(context->spans, slot, status);
      simple_mtx_unlock(&context->lock);
   }
}

void
oa_context_after_submit(struct oa_context *context, enum oa_batch_slot slot)
{
   simple_mtx_lock(&context->lock);
   oa_spans_submitted(context->spans, slot, context->issued_ticks[slot]);
   simple_mtx_unlock(&context->lock);
}

/* SPDX-License-Identifier: MIT */

#include "oa_spans.h"

#include <stdlib.h>

#include "util/bitscan.h"
#include "util/os_time.h"

#include "oa_pool.h"

/* Our record of a driver's batch that contains measured work. */
struct oa_batch {
   enum oa_batch_slot slot;
   struct oa_fence *fence;
   unsigned references;

   /* This batch's entry in the list of batches for which the i915 perf stream
    * must stay open. It is NULL unless the batch has MI_REPORT_PERF_COUNT
    * commands whose results have not been added to their measurements yet.
    */
   struct oa_stream_batch *in_stream;

   unsigned report_spans;
   bool reports_are_dropped;

   int64_t submitted_ns; /* 0 until the batch is submitted */
   int64_t issued_ticks; /* the GPU's time at submission */
   bool finished;
};

struct oa_span {
   /* Links this span (the measured part of one batch) into one list at a time:
    * "closed" in struct slot from the span's end until its batch is submitted,
    * "submitted" in struct slot until the GPU has run it, and "pending" in
    * struct oa_spans if it must then wait for reports from the i915 perf
    * stream.
    */
   struct list_head link;
   struct list_head measurement_link;
   /* The measurement that gets the counts between "begin" and "end"; NULL if it
    * was cancelled.
    */
   struct oa_measurement *measurement;
   struct oa_batch *batch;
   struct oa_pooled_snapshot begin;
   struct oa_pooled_snapshot end;

   /* The position in the batch just after the commands that store the counters
    * in "begin". If the commands that store them in "end" start at this same
    * position, there was no work between the two.
    */
   uintptr_t begin_end;

   int64_t pending_ns;
   bool is_empty;
   bool with_reports;

   /* This work is in a compute batch and wants hardware counters, but the
    * hardware counts only rendering. If a compute shader runs in it, the
    * measurement gets OA_STATUS_COMPUTE_UNCOUNTED.
    */
   bool uncounted;
};

struct slot {
   struct oa_pool pool;
   /* The batch being built; NULL until it contains measured work. */
   struct oa_batch *batch;
   /* The last submitted batch that had measured work, or NULL. The memory in
    * "pool" can be reused only once this batch has finished.
    */
   struct oa_batch *previous;

   /* "latest" is the newest copy of the counters that the batch being built
    * stores, and latest_end is the position just after its commands. Other
    * measurements can share that copy until the driver writes another command.
    */
   struct oa_pooled_snapshot latest;
   uintptr_t latest_end;

   /* The spans (measured parts) of the batch being built that have ended. */
   struct list_head closed;

   /* The measured parts of submitted batches whose counts we have not read yet,
    * in the order in which the GPU ends them.
    */
   struct list_head submitted;
};

struct oa_spans {
   const struct oa_device *device;
   struct oa_preemption *preemption;
   struct oa_reader *reader;
   const struct oa_driver_ops *ops;
   struct oa_driver *driver;
   oa_finished_fn finished;

   struct list_head active; /* the active measurements, oldest first */
   struct slot slots[OA_SLOT_COUNT];
   /* Spans (measured parts of batches) that the GPU has finished, but that
    * wait for reports from the i915 perf stream.
    */
   struct list_head pending;

   unsigned report_spans;
   uint32_t report_id;
};

#define for_each_slot(slot)                                                    \
   for (enum oa_batch_slot slot = 0; (slot) < OA_SLOT_COUNT; (slot)++)

static void
flag(struct oa_measurement *measurement, enum oa_status status)
{
   if (measurement)
      oa_outcome_flag(&measurement->outcome, status);
}

struct oa_fence *
oa_batch_reference(struct oa_batch *batch)
{
   batch->references++;
   return batch->fence;
}

void
oa_batch_release(struct oa_spans *spans, struct oa_batch *batch)
{
   if (--batch->references == 0) {
      spans->ops->fences.release(spans->driver, batch->fence);
      free(batch);
   }
}

static void
leave_stream_if_done(struct oa_spans *spans, struct oa_batch *batch)
{
   if (batch->in_stream && batch->report_spans == 0) {
      oa_reader_remove_batch(spans->reader, batch->in_stream);
      batch->in_stream = NULL;
   }
}

/* Frees the record of one measured part of a batch, and the GPU memory for its
 * counters. Call this only once the GPU has executed the commands that fill
 * span->begin and span->end, or is certain never to.
 */
static void
free_span(struct oa_spans *spans, struct oa_span *span)
{
   struct oa_batch *batch = span->batch;

   spans->report_spans -= span->with_reports;
   batch->report_spans -= span->with_reports;
   leave_stream_if_done(spans, batch);
   oa_batch_release(spans, batch);
   oa_pool_release(&span->begin);
   oa_pool_release(&span->end);
   list_del(&span->link);
   free(span);
}

/* The functions in this section write the commands that store the counters
 * around each span, the measured part of a batch.
 */

static void
widen_for_span(struct oa_snapshot_layout *layout, const struct oa_spans *spans,
               const struct oa_span *span)
{
   struct oa_snapshot_layout wanted = span->measurement->layout;

   wanted.report = span->with_reports;
   wanted.global_counters &= span->with_reports;
   if (span->uncounted) {
      wanted.register_mask |=
         oa_device_register_bit(spans->device, OA_COMPUTE_INVOCATIONS_REGISTER);
   }
   oa_snapshot_layout_widen(layout, &wanted);
}

static bool
has_finished(struct oa_spans *spans, struct oa_batch *batch)
{
   if (!batch->finished)
      batch->finished = spans->ops->fences.wait(spans->driver, batch->fence, 0);
   return batch->finished;
}

static void
set_previous(struct oa_spans *spans, struct slot *state, struct oa_batch *batch)
{
   if (state->previous)
      oa_batch_release(spans, state->previous);
   state->previous = batch;
}

/* Returns a snapshot (a copy of the counters) that the GPU will take at the
 * present end of the render or compute batch ("slot" says which). It reuses the
 * latest snapshot if no command has followed that, and otherwise emits a new
 * one. Returns NULL if out of memory.
 */
static const struct oa_pooled_snapshot *
snapshot_here(struct oa_spans *spans, enum oa_batch_slot slot,
              const struct oa_snapshot_layout *layout)
{
   struct slot *state = &spans->slots[slot];
   const struct oa_driver_ops *ops = spans->ops;

   if (state->latest.chunk &&
       oa_snapshot_layout_covers(&state->latest.snapshot.layout, layout) &&
       state->latest_end == ops->position(spans->driver, slot))
      return &state->latest;

   if (oa_pool_can_rewind(&state->pool, layout) && state->previous &&
       has_finished(spans, state->previous))
      oa_pool_rewind(&state->pool);

   struct oa_pooled_snapshot placed;
   if (!oa_pool_suballocate(&state->pool, ops, spans->driver, layout, &placed))
      return NULL;

   placed.snapshot.layout.may_be_in_gpgpu_mode = slot == OA_SLOT_COMPUTE;
   spans->report_id = spans->report_id % INT32_MAX + 1;
   placed.position =
      ops->emit(spans->driver, slot, spans->device, &placed.snapshot,
                spans->report_id, &placed.chunk->memory);
   state->latest = placed;
   state->latest_end = ops->position(spans->driver, slot);
   return &state->latest;
}

/* Creates our record of the render or compute batch that is being built, if
 * there is none yet. Pass true for with_reports if the batch will get
 * MI_REPORT_PERF_COUNT commands; the i915 perf stream is then kept open for it.
 * Returns false if out of memory.
 */
static bool
track_batch(struct oa_spans *spans, enum oa_batch_slot slot, bool with_reports)
{
   struct oa_batch **batch = &spans->slots[slot].batch;

   if (!*batch) {
      *batch = malloc(sizeof(**batch));
      if (!*batch)
         return false;
      **batch = (struct oa_batch){
         .slot = slot,
         .fence = spans->ops->reference_fence(spans->driver, slot),
         .references = 1,
      };
   }
   if (!with_reports || (*batch)->in_stream)
      return true;

   struct oa_fence *fence = spans->ops->reference_fence(spans->driver, slot);
   (*batch)->in_stream = oa_reader_add_batch(spans->reader, fence);
   if (!(*batch)->in_stream)
      spans->ops->fences.release(spans->driver, fence);
   return (*batch)->in_stream != NULL;
}

static void
start_span(struct oa_spans *spans, struct oa_span *span, struct oa_batch *batch,
           const struct oa_pooled_snapshot *begin)
{
   struct oa_measurement *measurement = span->measurement;

   span->begin = oa_pool_reference(begin);
   span->begin_end = spans->slots[batch->slot].latest_end;
   span->batch = batch;
   batch->references++;
   batch->report_spans += span->with_reports;
   spans->report_spans += span->with_reports;

   list_addtail(&span->measurement_link, &measurement->spans);
   measurement->has_had_spans = true;
   measurement->open_span[batch->slot] = span;
}

/* Returns the counters (a mask of enum oa_input) that a compute batch cannot
 * get when the counter hardware counts only rendering.
 */
static unsigned
uncounted_inputs(const struct oa_spans *spans)
{
   return spans->device->generation->reports_per_context ? OA_PER_CONTEXT_INPUTS
                                                         : OA_UNIT_INPUTS;
}

void
oa_spans_open(struct oa_spans *spans, enum oa_batch_slot slot)
{
   if (spans->ops->is_skipped(spans->driver, slot))
      return;

   struct oa_snapshot_layout layout = {0};
   struct list_head opening;
   list_inithead(&opening);

   /* Create a span (the part of this batch that a measurement counts) for each
    * active measurement that has none open in this batch. Go from the newest
    * measurement to the oldest, and stop at the first that already has an open
    * span. All older measurements have one too, because spans are always opened
    * for all active measurements at once.
    */
   list_for_each_entry_rev(struct oa_measurement, measurement, &spans->active,
                           active_link) {
      if (measurement->open_span[slot])
         break;
      if (oa_status_voids_all(measurement->outcome.status))
         continue;

      struct oa_span *span = calloc(1, sizeof(*span));
      if (!span) {
         flag(measurement, OA_STATUS_NO_MEMORY);
         continue;
      }
      span->measurement = measurement;
      span->uncounted = measurement->layout.report &&
                        measurement->render_only && slot == OA_SLOT_COMPUTE &&
                        (measurement->outcome.wanted & uncounted_inputs(spans));
      span->with_reports = measurement->layout.report && !span->uncounted;
      widen_for_span(&layout, spans, span);
      list_addtail(&span->link, &opening);
   }
   if (list_is_empty(&opening))
      return;

   const struct oa_pooled_snapshot *begin =
      track_batch(spans, slot, layout.report)
         ? snapshot_here(spans, slot, &layout)
         : NULL;
   list_for_each_entry_safe(struct oa_span, span, &opening, link) {
      if (begin) {
         start_span(spans, span, spans->slots[slot].batch, begin);
      } else {
         flag(span->measurement, OA_STATUS_NO_MEMORY);
         free(span);
      }
   }
   if (spans->slots[slot].batch)
      leave_stream_if_done(spans, spans->slots[slot].batch);
}

/* Ends a span, the measured part of a batch, at the copy of the counters "end",
 * which is NULL if memory ran out. The span is kept even then, because the GPU
 * will still write to the memory of span->begin.
 */
static void
end_span(struct oa_spans *spans, struct oa_span *span,
         const struct oa_pooled_snapshot *end)
{
   const enum oa_batch_slot slot = span->batch->slot;

   if (!end)
      flag(span->measurement, OA_STATUS_NO_MEMORY);
   span->is_empty = end && end->position == span->begin_end;
   span->end = oa_pool_reference(end ? end : &span->begin);
   span->measurement->open_span[slot] = NULL;
   list_addtail(&span->link, &spans->slots[slot].closed);
}

static void
close_span(struct oa_spans *spans, struct oa_span *span)
{
   const enum oa_batch_slot slot = span->batch->slot;

   /* snapshot_here() reuses the batch's latest copy of the counters if no
    * command has followed it. If that copy is the one that began this span,
    * forget it: even with no work between the begin and the end, the GPU must
    * store the counters twice.
    */
   struct oa_pooled_snapshot *latest = &spans->slots[slot].latest;
   if (latest->snapshot.values == span->begin.snapshot.values)
      latest->chunk = NULL;

   struct oa_snapshot_layout layout = {0};
   widen_for_span(&layout, spans, span);
   end_span(spans, span, snapshot_here(spans, slot, &layout));
}

struct oa_stream_batch *
oa_spans_close_batch(struct oa_spans *spans, enum oa_batch_slot slot)
{
   struct oa_snapshot_layout layout = {0};
   bool any = false;

   list_for_each_entry(struct oa_measurement, each, &spans->active,
                       active_link) {
      if (each->open_span[slot]) {
         widen_for_span(&layout, spans, each->open_span[slot]);
         any = true;
      }
   }

   const struct oa_pooled_snapshot *end =
      any ? snapshot_here(spans, slot, &layout) : NULL;
   list_for_each_entry(struct oa_measurement, each, &spans->active,
                       active_link) {
      if (each->open_span[slot])
         end_span(spans, each->open_span[slot], end);
   }
   return spans->slots[slot].batch ? spans->slots[slot].batch->in_stream : NULL;
}

void
oa_spans_order_batch(struct oa_spans *spans, enum oa_batch_slot slot)
{
   if (!spans->device->generation->preempts)
      return;

   for_each_slot(other) {
      if (other != slot && (spans->slots[slot].batch ||
                            !list_is_empty(&spans->slots[other].submitted)))
         spans->ops->run_after(spans->driver, slot, other);
   }
}

static void
drop_report(struct oa_spans *spans, enum oa_batch_slot slot,
            const struct oa_pooled_snapshot *pooled)
{
   oa_snapshot_drop_report(
      spans->device, &pooled->snapshot.layout,
      spans->ops->commands_at(spans->driver, slot, pooled->position));
}

void
oa_spans_drop_reports(struct oa_spans *spans, enum oa_batch_slot slot,
                      enum oa_status status)
{
   list_for_each_entry(struct oa_span, span, &spans->slots[slot].closed, link) {
      if (span->with_reports) {
         flag(span->measurement, status);
         drop_report(spans, slot, &span->begin);
         drop_report(spans, slot, &span->end);
         span->batch->reports_are_dropped = true;
      }
   }
}

void
oa_spans_submitted(struct oa_spans *spans, enum oa_batch_slot slot,
                   int64_t issued_ticks)
{
   struct slot *state = &spans->slots[slot];
   struct oa_batch *batch = state->batch;

   spans->ops->arm(spans->driver, slot, !list_is_empty(&spans->active));
   state->latest.chunk = NULL;
   if (!batch)
      return;

   if (batch->in_stream)
      oa_reader_after_submit(spans->reader, batch->in_stream);
   batch->submitted_ns = os_time_get_nano();
   batch->issued_ticks = issued_ticks;
   set_previous(spans, state, batch);
   state->batch = NULL;

   list_splicetail(&state->closed, &state->submitted);
   list_inithead(&state->closed);
}

/* The functions in this section add the counts of finished GPU work to its
 * measurements.
 */

/* Adds the counts of one interval of GPU work to the measurement's sum. If the
 * measurement has ended and nothing is left to add, it also passes the sum to
 * the callback spans->finished. If "interval" is NULL, nothing is added, but a
 * complete measurement is still passed to the callback.
 */
static void
add_to_measurement(struct oa_spans *spans, struct oa_measurement *measurement,
                   const struct oa_interval *interval,
                   const struct oa_totals *stream_counts)
{
   const bool last = measurement->state == OA_MEASUREMENT_ENDED &&
                     list_is_empty(&measurement->spans);

   /* Allocate a sum only if more intervals will follow. Most measurements have
    * just one, which is summed on the stack.
    */
   if (!last && !measurement->sum) {
      measurement->sum = calloc(1, sizeof(*measurement->sum));
      if (!measurement->sum)
         flag(measurement, OA_STATUS_NO_MEMORY);
   }
   struct oa_sum only;
   struct oa_sum *sum =
      measurement->sum ? measurement->sum : memset(&only, 0, sizeof(only));

   if (interval)
      oa_sum_add(sum, spans->device, interval, stream_counts);
   if (last) {
      spans->finished(measurement, sum);
      oa_spans_abandon(spans, measurement);
   }
}

static bool
ran_compute(const struct oa_spans *spans, const struct oa_span *span)
{
   const int index =
      oa_device_find_register(spans->device, OA_COMPUTE_INVOCATIONS_REGISTER);

   return oa_snapshot_register_delta(spans->device, &span->begin.snapshot,
                                     &span->end.snapshot, index) != 0;
}

/* Adds the counts of a span (the measured part of one batch) that the GPU has
 * finished to its measurement. Returns false, and adds nothing, if reports from
 * the i915 perf stream must arrive first.
 */
static bool
add_up(struct oa_spans *spans, struct oa_span *span)
{
   struct oa_measurement *measurement = span->measurement;
   struct oa_outcome *outcome = &measurement->outcome;
   struct oa_interval interval = {
      .begin = &span->begin.snapshot,
      .end = &span->end.snapshot,
      .wanted = measurement->layout,
      .submitted_ns = span->batch->submitted_ns,
      .in_compute_slot = span->batch->slot == OA_SLOT_COMPUTE,
      .is_empty = span->is_empty,
   };
   struct oa_totals stream_counts;

   bool adds = !oa_status_voids_all(outcome->status);
   if (adds && span->uncounted) {
      /* This work was in a compute batch, which the counter hardware did not
       * count. Mark the measurement as failed only if a compute shader really
       * ran, because the driver also uses the compute batch for commands that
       * are only barriers.
       */
      adds = ran_compute(spans, span);
      if (adds)
         flag(measurement, OA_STATUS_COMPUTE_UNCOUNTED);
   }

   interval.wanted.report = span->with_reports;
   oa_interval_drop_lost_inputs(&interval, outcome);
   if (adds)
      oa_preemption_check(spans->preemption, &interval, outcome);
   if (interval.wanted.report &&
       !oa_reader_check(spans->reader, span->batch->issued_ticks, &interval,
                        &span->pending_ns, outcome, &stream_counts))
      return false;

   oa_preemption_learn(spans->preemption, &interval);
   oa_interval_drop_lost_inputs(&interval, outcome);
   list_del(&span->measurement_link);
   add_to_measurement(spans, measurement, adds ? &interval : NULL,
                      &stream_counts);
   return true;
}

static bool
retire(struct oa_spans *spans, struct oa_span *span)
{
   if (span->measurement && !add_up(spans, span))
      return false;
   free_span(spans, span);
   return true;
}

/* Checks that the GPU stored the counters at both ends of a measured part of a
 * batch, which must have finished. Returns OA_STATUS_EXACT if everything was
 * stored, OA_STATUS_REPORTS_LOST if only the counter hardware's report is
 * missing, and OA_STATUS_GPU_RESET if other values are missing.
 */
static enum oa_status
what_is_missing(const struct oa_span *span)
{
   const struct oa_snapshot *begin = &span->begin.snapshot;
   const struct oa_snapshot *end = &span->end.snapshot;

   if (!oa_snapshot_has_values(end) || !oa_snapshot_has_values(begin))
      return OA_STATUS_GPU_RESET;
   if (span->with_reports &&
       !(oa_snapshot_has_report(begin) && oa_snapshot_has_report(end)))
      return OA_STATUS_REPORTS_LOST;
   return OA_STATUS_EXACT;
}

static enum oa_status
explain_missing_writes(struct oa_spans *spans, const struct oa_span *span)
{
   const enum oa_status missing = what_is_missing(span);

   if (missing == OA_STATUS_EXACT || span->batch->reports_are_dropped)
      return missing;

   const enum oa_status cause =
      oa_reader_note_possible_reset(spans->reader, span->batch->issued_ticks);
   return missing == OA_STATUS_REPORTS_LOST ? cause : missing;
}

static bool
collect_slot(struct oa_spans *spans, struct slot *state, bool ask_kernel)
{
   bool found_pending = false;

   list_for_each_entry_safe(struct oa_span, span, &state->submitted, link) {
      struct oa_batch *batch = span->batch;

      if (!oa_snapshots_landed(&span->begin.snapshot, &span->end.snapshot)) {
         if (!(ask_kernel ? has_finished(spans, batch) : batch->finished))
            break;

         flag(span->measurement, explain_missing_writes(spans, span));
      }

      if (!retire(spans, span)) {
         list_move_to(&span->link, spans->pending.prev);
         found_pending = true;
      }
   }
   return found_pending;
}

bool
oa_spans_collect(struct oa_spans *spans)
{
   bool found_pending = false;
   for_each_slot(slot)
      found_pending |= collect_slot(spans, &spans->slots[slot], false);
   return found_pending;
}

void
oa_spans_advance(struct oa_spans *spans)
{
   for_each_slot(slot)
      collect_slot(spans, &spans->slots[slot], true);

   if (!list_is_empty(&spans->pending))
      oa_reader_read(spans->reader);
   list_for_each_entry_safe(struct oa_span, span, &spans->pending, link)
      retire(spans, span);
}

struct oa_outstanding
oa_spans_outstanding(const struct oa_spans *spans,
                     const struct oa_measurement *measurement)
{
   struct oa_outstanding outstanding = {0};
   uint32_t slots = measurement ? 0 : BITFIELD_MASK(OA_SLOT_COUNT);

   if (measurement) {
      outstanding.any = measurement->state == OA_MEASUREMENT_ENDED;
      if (!outstanding.any)
         return outstanding;
      list_for_each_entry(struct oa_span, span, &measurement->spans,
                          measurement_link) {
         slots |= BITFIELD_BIT(span->batch->slot);
         if (!span->batch->submitted_ns)
            outstanding.unsubmitted_slots |= BITFIELD_BIT(span->batch->slot);
      }
   } else {
      for_each_slot(slot) {
         const struct oa_batch *present = spans->slots[slot].batch;
         if (present && present->in_stream)
            outstanding.unsubmitted_slots |= BITFIELD_BIT(slot);
      }
      outstanding.any = spans->report_spans > 0;
   }

   u_foreach_bit(slot, slots) {
      const struct list_head *submitted = &spans->slots[slot].submitted;
      if (!outstanding.batch && !list_is_empty(submitted))
         outstanding.batch =
            list_first_entry(submitted, struct oa_span, link)->batch;
   }
   return outstanding;
}

/* The functions in this section begin, end and cancel measurements. */

static void
arm_slots(struct oa_spans *spans, bool armed)
{
   for_each_slot(slot)
      spans->ops->arm(spans->driver, slot, armed);
}

void
oa_spans_begin(struct oa_spans *spans, struct oa_measurement *measurement)
{
   measurement->state = OA_MEASUREMENT_ACTIVE;
   measurement->has_had_spans = false;
   list_inithead(&measurement->spans);
   list_addtail(&measurement->active_link, &spans->active);
   arm_slots(spans, true);
}

static void
deactivate(struct oa_spans *spans, struct oa_measurement *measurement)
{
   measurement->state = OA_MEASUREMENT_ENDED;
   list_del(&measurement->active_link);
   if (list_is_empty(&spans->active))
      arm_slots(spans, false);
}

void
oa_spans_end(struct oa_spans *spans, struct oa_measurement *measurement)
{
   /* If no command came between Begin and End, measure an empty part of the
    * render batch. The result shows the cost of measuring itself.
    */
   if (!measurement->has_had_spans)
      oa_spans_open(spans, OA_SLOT_RENDER);

   for_each_slot(slot) {
      if (measurement->open_span[slot])
         close_span(spans, measurement->open_span[slot]);
   }
   deactivate(spans, measurement);
   if (list_is_empty(&measurement->spans))
      add_to_measurement(spans, measurement, NULL, NULL);
}

void
oa_spans_abandon(struct oa_spans *spans, struct oa_measurement *measurement)
{
   if (measurement->state == OA_MEASUREMENT_IDLE)
      return;

   for_each_slot(slot) {
      struct oa_span *span = measurement->open_span[slot];
      if (span)
         end_span(spans, span, &span->begin);
   }
   if (measurement->state == OA_MEASUREMENT_ACTIVE)
      deactivate(spans, measurement);

   list_for_each_entry(struct oa_span, span, &measurement->spans,
                       measurement_link)
      span->measurement = NULL;
   free(measurement->sum);
   measurement->sum = NULL;
   measurement->state = OA_MEASUREMENT_IDLE;
}

struct oa_spans *
oa_spans_create(struct oa_gpu *gpu, struct oa_reader *reader,
                const struct oa_driver_ops *ops, struct oa_driver *driver,
                oa_finished_fn finished)
{
   struct oa_spans *spans = malloc(sizeof(*spans));
   if (!spans)
      return NULL;

   *spans = (struct oa_spans){&gpu->device, &gpu->preemption, reader,
                              ops,          driver,           finished};
   list_inithead(&spans->active);
   list_inithead(&spans->pending);
   for_each_slot(slot) {
      list_inithead(&spans->slots[slot].closed);
      list_inithead(&spans->slots[slot].submitted);
   }
   return spans;
}

void
oa_spans_trim(struct oa_spans *spans)
{
   for_each_slot(slot) {
      oa_pool_trim(&spans->slots[slot].pool);
      set_previous(spans, &spans->slots[slot], NULL);
      spans->slots[slot].latest.chunk = NULL;
   }
}

void
oa_spans_destroy(struct oa_spans *spans)
{
   for_each_slot(slot) {
      oa_spans_submitted(spans, slot, 0);
      list_for_each_entry_safe(struct oa_span, span,
                               &spans->slots[slot].submitted, link) {
         if (span->measurement)
            oa_spans_abandon(spans, span->measurement);
         free_span(spans, span);
      }
   }
   oa_spans_trim(spans);
   free(spans);
}

/* SPDX-License-Identifier: MIT */

#include "sample.h"

#include <math.h>
#include <stdlib.h>

void
tally_add(struct tally *tally, const struct oa_device *device,
          const struct oa_report *from, const struct oa_report *to)
{
   oa_add_report_step(&tally->totals, device->format, from, to);
   tally->totals.ticks +=
      to->dw[OA_REPORT_TIMESTAMP_DW] - from->dw[OA_REPORT_TIMESTAMP_DW];
}

void
tally_skip(struct tally *tally, uint64_t ticks)
{
   tally->lost_ticks += ticks;
   tally->lost = true;
}

void
tally_restart(struct tally *tally)
{
   *tally = (struct tally){.start_ticks = tally_end_ticks(tally)};
}

uint64_t
tally_target_ticks(const struct tally *tally, const struct oa_device *device,
                   uint64_t interval_ns)
{
   const uint64_t interval_ticks = MAX2(oa_ns_to_ticks(device, interval_ns), 1);
   return (tally->start_ticks / interval_ticks + 1) * interval_ticks;
}

bool
sample_store_init(struct sample_store *store, size_t count)
{
   store->counters = calloc(count + 1, sizeof(void *));
   store->values = calloc(count + 1, sizeof(*store->values));
   store->sample = (struct crocus_perf_sample){
      .counters = store->counters,
      .values = store->values,
      .counter_count = count,
   };
   return store->counters && store->values;
}

void
sample_store_finish(struct sample_store *store)
{
   free(store->counters);
   free(store->values);
}

bool
sample_store_init_for_set(struct sample_store *store,
                          const struct crocus_perf_set *set)
{
   if (!sample_store_init(store, set->counter_count))
      return false;

   store->sample.counter_count = 0;
   for (size_t i = 0; i < set->counter_count; i++) {
      if (!set->counters[i]->needs_batch)
         store->counters[store->sample.counter_count++] = set->counters[i];
   }
   return true;
}

uint64_t
sample_store_safe_ticks(const struct sample_store *store,
                        const struct crocus_perf_device *device, int set)
{
   /* Find the time within which none of the hardware's raw counters can wrap.
    * Leave out the raw counter A33 unless one of the sample's counters is
    * computed from it, because A33 wraps sooner than the rest and none of the
    * counters that Intel defines uses it.
    */
   unsigned inputs = OA_ALL_INPUTS & ~OA_INPUT_A33;

   for (size_t i = 0; i < store->sample.counter_count; i++) {
      if (!store->counters[i])
         continue;
      inputs |= oa_selection_inputs(
         &device->core.metrics, set,
         (struct oa_selection){
            &device->core_counters[store->counters[i]->index], 1});
   }
   return oa_device_safe_ticks(&device->core, inputs);
}

const struct crocus_perf_sample *
sample_store_fill(struct sample_store *store,
                  const struct crocus_perf_device *device, int set,
                  const struct tally *tally)
{
   struct crocus_perf_sample *sample = &store->sample;
   struct oa_totals totals = tally->totals;

   sample->status = !tally->lost       ? CROCUS_PERF_OK
                    : tally->suspended ? CROCUS_PERF_SUSPENDED
                                       : CROCUS_PERF_REPORTS_LOST;
   if (totals.ticks > OA_MAX_MEASUREMENT_S * device->info.timestamp_hz) {
      sample->status = CROCUS_PERF_TOO_LONG;
      totals = (struct oa_totals){0};
   }
   sample->start_ns = oa_ticks_to_ns(&device->core, tally->start_ticks);
   sample->duration_ns = oa_ticks_to_ns(&device->core, totals.ticks);
   sample->lost_ns = oa_ticks_to_ns(&device->core, tally->lost_ticks);

   totals.status = sample->status;
   totals.wall_ticks = totals.ticks ? totals.ticks + tally->lost_ticks : 0;
   totals.spans = totals.ticks > 0;
   for (size_t i = 0; i < sample->counter_count; i++) {
      if (store->counters[i]) {
         const struct oa_selection one = {
            &device->core_counters[store->counters[i]->index], 1};
         oa_selection_compute(&device->core.metrics,
                              totals.ticks ? set : OA_NO_SET, one, &totals,
                              lib_core_values(&store->values[i]));
      }
   }
   return sample;
}

double
crocus_perf_sample_total(const struct crocus_perf_sample *sample, size_t index)
{
   if (index >= sample->counter_count || !sample->counters[index] ||
       sample->duration_ns == 0)
      return NAN;
   return sample->counters[index]->type == CROCUS_PERF_DOUBLE
             ? sample->values[index].f64
             : (double)sample->values[index].u64;
}

static double
additive_total(const struct crocus_perf_sample *sample, size_t index)
{
   const double total = crocus_perf_sample_total(sample, index);
   return !isnan(total) && sample->counters[index]->additive ? total : NAN;
}

double
crocus_perf_sample_per_second(const struct crocus_perf_sample *sample,
                              size_t index)
{
   return additive_total(sample, index) * 1e9 / (double)sample->duration_ns;
}

double
crocus_perf_sample_per(const struct crocus_perf_sample *sample, size_t index,
                       size_t divisor_index)
{
   const double divisor = additive_total(sample, divisor_index);
   return divisor == 0 ? NAN : additive_total(sample, index) / divisor;
}

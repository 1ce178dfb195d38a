/* SPDX-License-Identifier: MIT */

#include "oa_mdapi.h"

#include <stdio.h>
#include <string.h>

#include "util/macros.h"

enum source {
   ZERO,
   TIME_NS,
   CLOCKS,
   A_COUNTERS,
   B_AND_C_COUNTERS,
   BEGIN_NS,
   PERFCNT1,
   PERFCNT2,
   FREQUENCY_CHANGED,
   FREQUENCY_HZ,
   CONTEXT,
   SPANS,
};

/* One field of the report for Intel's Metrics Discovery library, or an array of
 * "count" fields whose names get their index appended. Fields follow each other
 * without padding. The names are Metrics Discovery's own, including their
 * misspellings.
 */
struct run {
   const char *name;
   uint8_t count;
   uint8_t type;   /* enum oa_mdapi_type */
   uint8_t source; /* enum source */
};

static const struct run haswell_runs[] = {
   {"TotalTime", 1, OA_MDAPI_UINT64, TIME_NS},
   {"ACounters", 45, OA_MDAPI_UINT64, A_COUNTERS},
   {"NOACounters", 16, OA_MDAPI_UINT64, B_AND_C_COUNTERS},
   {"PerfCounter1", 1, OA_MDAPI_UINT64, ZERO},
   {"PerfCounter2", 1, OA_MDAPI_UINT64, ZERO},
   {"SplitOccured", 1, OA_MDAPI_BOOL32, ZERO},
   {"CoreFrequencyChanged", 1, OA_MDAPI_BOOL32, ZERO},
   {"CoreFrequency", 1, OA_MDAPI_UINT64, ZERO},
   {"ReportId", 1, OA_MDAPI_UINT32, ZERO},
   {"ReportsCount", 1, OA_MDAPI_UINT32, SPANS},
};

static const struct run gen8_runs[] = {
   {"TotalTime", 1, OA_MDAPI_UINT64, TIME_NS},
   {"GPUTicks", 1, OA_MDAPI_UINT64, CLOCKS},
   {"OaCntr", 36, OA_MDAPI_UINT64, A_COUNTERS},
   {"NoaCntr", 16, OA_MDAPI_UINT64, B_AND_C_COUNTERS},
   {"BeginTimestamp", 1, OA_MDAPI_UINT64, BEGIN_NS},
   {"Reserved1", 1, OA_MDAPI_UINT64, ZERO},
   {"Reserved2", 1, OA_MDAPI_UINT64, ZERO},
   {"Reserved3", 1, OA_MDAPI_UINT32, ZERO},
   {"OverrunOccured", 1, OA_MDAPI_BOOL32, ZERO},
   {"MarkerUser", 1, OA_MDAPI_UINT64, ZERO},
   {"MarkerDriver", 1, OA_MDAPI_UINT64, ZERO},
   /* SliceFrequency and UnsliceFrequency stay 0. The hardware's periodic
    * reports have those frequencies in their first dword, but
    * MI_REPORT_PERF_COUNT, which we use, puts its report id in that dword.
    */
   {"SliceFrequency", 1, OA_MDAPI_UINT64, ZERO},
   {"UnsliceFrequency", 1, OA_MDAPI_UINT64, ZERO},
   {"PerfCounter1", 1, OA_MDAPI_UINT64, PERFCNT1},
   {"PerfCounter2", 1, OA_MDAPI_UINT64, PERFCNT2},
   /* This field is always false, because a measurement that includes another
    * context's work fails instead of giving a report.
    */
   {"SplitOccured", 1, OA_MDAPI_BOOL32, ZERO},
   {"CoreFrequencyChanged", 1, OA_MDAPI_BOOL32, FREQUENCY_CHANGED},
   {"CoreFrequency", 1, OA_MDAPI_UINT64, FREQUENCY_HZ},
   {"ReportId", 1, OA_MDAPI_UINT32, CONTEXT},
   {"ReportsCount", 1, OA_MDAPI_UINT32, SPANS},
   /* The last three fields exist only from Gen9. */
   {"UserCntr", 16, OA_MDAPI_UINT64, ZERO},
   {"UserCntrCfgId", 1, OA_MDAPI_UINT32, ZERO},
   {"Reserved4", 1, OA_MDAPI_UINT32, ZERO},
};

static const struct version {
   const struct run *first, *end;
} versions[] = {
   [OA_MDAPI_GEN7] = {haswell_runs, haswell_runs + ARRAY_SIZE(haswell_runs)},
   [OA_MDAPI_GEN8] = {gen8_runs, gen8_runs + ARRAY_SIZE(gen8_runs) - 3},
   [OA_MDAPI_GEN9] = {gen8_runs, gen8_runs + ARRAY_SIZE(gen8_runs)},
};

static const struct version *
version_of(const struct oa_device *device)
{
   return &versions[device->generation->mdapi_version];
}

static unsigned
field_B(const struct run *run)
{
   return run->type == OA_MDAPI_UINT64 ? 8 : 4;
}

struct oa_snapshot_layout
oa_mdapi_layout(const struct oa_device *device)
{
   static const uint32_t frequency = OA_FREQUENCY_REGISTER;

   return (struct oa_snapshot_layout){
      .register_mask = oa_device_register_bit(device, OA_PERFCNT1_REGISTER) |
                       oa_device_register_bit(device, OA_PERFCNT2_REGISTER),
      .gauges = &frequency,
      .gauge_count = device->chipset->batch_reads_frequency,
   };
}

uint32_t
oa_mdapi_report_B(const struct oa_device *device)
{
   uint32_t size_B = 0;
   for (const struct run *run = version_of(device)->first;
        run < version_of(device)->end; run++)
      size_B += run->count * field_B(run);
   return size_B;
}

unsigned
oa_mdapi_field_count(const struct oa_device *device)
{
   unsigned count = 0;
   for (const struct run *run = version_of(device)->first;
        run < version_of(device)->end; run++)
      count += run->count;
   return count;
}

struct oa_mdapi_field
oa_mdapi_field(const struct oa_device *device, unsigned index)
{
   struct oa_mdapi_field field = {0};
   const struct run *run = version_of(device)->first;

   for (; index >= run->count; run++) {
      index -= run->count;
      field.offset_B += run->count * field_B(run);
   }
   field.offset_B += index * field_B(run);
   field.type = run->type;
   if (run->count > 1)
      snprintf(field.name, sizeof(field.name), "%s%u", run->name, index);
   else
      snprintf(field.name, sizeof(field.name), "%s", run->name);
   return field;
}

static uint64_t
register_total(const struct oa_device *device, const struct oa_sum *sum,
               uint32_t address)
{
   const int index = oa_device_find_register(device, address);
   return index < 0 ? 0 : sum->totals.registers[index];
}

static uint64_t
field_value(const struct oa_device *device, const struct oa_sum *sum,
            enum source source, unsigned index)
{
   const struct oa_totals *totals = &sum->totals;

   switch (source) {
   case TIME_NS:
      return oa_ticks_to_ns(device, totals->ticks);
   case CLOCKS:
      return totals->clocks;
   case A_COUNTERS:
      return totals->a[index];
   case B_AND_C_COUNTERS:
      return index < OA_B_COUNTERS ? totals->b[index]
                                   : totals->c[index - OA_B_COUNTERS];
   case BEGIN_NS:
      return oa_ticks_to_ns(device, sum->first_report_timestamp);
   case PERFCNT1:
      return register_total(device, sum, OA_PERFCNT1_REGISTER);
   case PERFCNT2:
      return register_total(device, sum, OA_PERFCNT2_REGISTER);
   case FREQUENCY_CHANGED:
      return oa_device_frequency_hz(device, sum->first_gauge) !=
             oa_device_frequency_hz(device, sum->last_gauge);
   case FREQUENCY_HZ:
      return oa_device_frequency_hz(device, sum->last_gauge);
   case CONTEXT:
      /* The id to report is the one that the hardware gives a GPU context when
       * the i915 perf stream is opened for that context alone. Intel's Metrics
       * Discovery library expects this constant. We return it even if our
       * stream is for the whole GPU, where the ids that the hardware reports
       * are meaningless.
       */
      return device->generation->filtered_context_id;
   case SPANS:
      return totals->spans;
   case ZERO:
      break;
   }
   return 0;
}

void
oa_mdapi_write(const struct oa_device *device, const struct oa_sum *sum,
               void *report)
{
   uint8_t *next = report;

   for (const struct run *run = version_of(device)->first;
        run < version_of(device)->end; run++) {
      for (unsigned i = 0; i < run->count; i++) {
         /* A 32-bit field gets the first 4 bytes of the 64-bit value. Those are
          * its low half, because Intel GPUs are used only with little-endian
          * CPUs.
          */
         const uint64_t value = field_value(device, sum, run->source, i);
         memcpy(next, &value, field_B(run));
         next += field_B(run);
      }
   }
}

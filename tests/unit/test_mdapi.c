/* SPDX-License-Identifier: MIT */

/* The reports, read back through the structures of Mesa's header. */

#include "unit.h"

struct intel_perf_query_info;
#include "perf/intel_perf_mdapi.h"

#include "hw/oa_mdapi.h"

static struct oa_sum
distinct_sum(const struct oa_device *device)
{
   struct oa_sum sum = {
      .totals = {.ticks = 1000, .clocks = 7, .spans = 3},
      .first_report_timestamp = 0xfffffff0,
      .first_gauge = 7 << 7,
      .last_gauge = 20 << 7 | 0x7f,
   };
   for (unsigned i = 0; i < OA_MAX_A_COUNTERS; i++)
      sum.totals.a[i] = (UINT64_C(1) << 40) + i;
   for (unsigned i = 0; i < 8; i++) {
      sum.totals.b[i] = 200 + i;
      sum.totals.c[i] = 208 + i;
   }
   for (unsigned i = 0; i < device->metrics.platform->register_count; i++)
      sum.totals.registers[i] = device->metrics.platform->registers[i].address;
   return sum;
}

static void
haswell_report(void **state)
{
   const struct oa_device device = device_of(HASWELL_GT2);
   const struct oa_sum sum = distinct_sum(&device);

   struct gfx7_mdapi_metrics expected = {.TotalTime = 80000, .ReportsCount = 3};
   memcpy(expected.ACounters, sum.totals.a, sizeof(expected.ACounters));
   for (unsigned i = 0; i < 16; i++)
      expected.NOACounters[i] = 200 + i;

   uint8_t report[sizeof(expected)];
   assert_int_equal(oa_mdapi_report_B(&device), sizeof(report));
   oa_mdapi_write(&device, &sum, report);
   assert_memory_equal(report, &expected, sizeof(report));
}

static void
gen8_report(void **state)
{
   const struct oa_device device = device_of(BROADWELL);
   const struct oa_sum sum = distinct_sum(&device);

   struct gfx8_mdapi_metrics expected = {
      .TotalTime = 80000,
      .GPUTicks = 7,
      .BeginTimestamp = UINT64_C(0xfffffff0) * 80,
      .PerfCounter1 = 0x91b8,
      .PerfCounter2 = 0x91c0,
      .CoreFrequencyChanged = 1,
      .CoreFrequency = GHZ,
      .ReportId = 0x1fffff,
      .ReportsCount = 3,
   };
   memcpy(expected.OaCntr, sum.totals.a, sizeof(expected.OaCntr));
   for (unsigned i = 0; i < 16; i++)
      expected.NoaCntr[i] = 200 + i;

   uint8_t report[sizeof(expected)];
   assert_int_equal(oa_mdapi_report_B(&device), sizeof(report));
   oa_mdapi_write(&device, &sum, report);
   assert_memory_equal(report, &expected, sizeof(report));
}

static void
fields_name_their_offsets(void **state)
{
   const struct oa_device device = device_of(CHERRYVIEW);
   const struct oa_mdapi_field in_array = oa_mdapi_field(&device, 2 + 36 + 15);
   const struct oa_mdapi_field last =
      oa_mdapi_field(&device, oa_mdapi_field_count(&device) - 1);

   assert_string_equal(in_array.name, "NoaCntr15");
   assert_int_equal(in_array.offset_B,
                    offsetof(struct gfx8_mdapi_metrics, NoaCntr[15]));
   assert_string_equal(last.name, "ReportsCount");
   assert_int_equal(last.offset_B,
                    offsetof(struct gfx8_mdapi_metrics, ReportsCount));
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(haswell_report),
      cmocka_unit_test(gen8_report),
      cmocka_unit_test(fields_name_their_offsets),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

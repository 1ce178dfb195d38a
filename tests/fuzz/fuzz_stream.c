/* SPDX-License-Identifier: MIT */

/*
 * libFuzzer target: bytes as read from the kernel's stream go through the
 * record parser into the history, which must then add a span up safely or not
 * at all.
 */

#include <stdlib.h>

#include "stream/oa_history.h"
#include "i915/oa_records.h"

#define SAFE_TICKS 1000

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
add_up_a_span(const struct oa_history *history, int64_t end_ticks)
{
   const struct oa_device device = {.format = &oa_format_gen8,
                                    .safe_ticks = SAFE_TICKS};
   const struct oa_timed_report from = {0};
   const struct oa_timed_report to = {.ticks = end_ticks,
                                      .report.dw[OA_REPORT_B_DW] = 12345};
   struct oa_totals totals = {0};

   if (oa_history_add_steps(history, &device, OA_INPUT_A33, &from, &to,
                            &totals) != OA_COVERAGE_COMPLETE)
      return;

   /* Whatever lies between, the steps add up to the ends' difference. */
   if ((uint32_t)totals.b[0] != 12345)
      abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
   struct oa_records records = {data, size};
   struct oa_history history = {0};

   while (records.left_B > 0) {
      const size_t before_B = records.left_B;
      struct oa_report report;

      const enum oa_record_kind kind = oa_records_next(&records, &report);
      if (kind == OA_RECORD_END || records.left_B >= before_B)
         abort();
      if (kind == OA_RECORD_SAMPLE)
         oa_history_add_report(&history, &report, 0);
      if (kind == OA_RECORD_BUFFER_LOST)
         oa_history_resume(&history, history.newest_ticks + size);
   }

   oa_history_check_dates(&history, 0);
   add_up_a_span(&history, 3 * SAFE_TICKS);
   oa_history_forget_reports(&history, SAFE_TICKS, 100);
   add_up_a_span(&history, 2 * SAFE_TICKS);
   oa_history_finish(&history);
   return 0;
}

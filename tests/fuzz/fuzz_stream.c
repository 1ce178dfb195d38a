/* SPDX-License-Identifier: MIT */

/*
 * libFuzzer target: bytes as read from the kernel's stream go through the
 * record parser into the history, which must then bridge a span safely or not
 * at all.
 */

#include <stdlib.h>

#include "stream/oa_history.h"
#include "i915/oa_records.h"

#define SAFE_TICKS 1000

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
bridge_a_span(const struct oa_history *history, uint64_t end_ticks)
{
   const struct oa_device device = {.format = &oa_format_gen8,
                                    .safe_ticks = SAFE_TICKS};
   if (oa_history_bridge(history, &device, 0, end_ticks) != OA_BRIDGE_COMPLETE)
      return;

   const struct oa_report from = {0}, to = {.dw[OA_REPORT_B_DW] = 12345};
   struct oa_totals totals = {0};
   oa_history_accumulate(history, &device, &from, 0, &to, end_ticks, &totals);

   /* Whatever lies between, the steps add up to the ends' difference. */
   if ((uint32_t)totals.b[0] != 12345)
      abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
   struct oa_records records = {data, size};
   struct oa_history history = {0};
   oa_history_restart(&history, 0);

   while (records.left_B > 0) {
      const size_t before_B = records.left_B;
      struct oa_report report;

      const enum oa_record_kind kind = oa_records_next(&records, &report);
      if (kind == OA_RECORD_END || records.left_B >= before_B)
         abort();
      if (kind == OA_RECORD_SAMPLE)
         oa_history_add(&history, &report);
      if (kind == OA_RECORD_BUFFER_LOST)
         oa_history_resume(&history, history.newest_ticks + size);
   }

   oa_history_check_dates(&history, 0);
   bridge_a_span(&history, 3 * SAFE_TICKS);
   oa_history_forget_until(&history, SAFE_TICKS);
   bridge_a_span(&history, 2 * SAFE_TICKS);
   oa_history_finish(&history);
   return 0;
}

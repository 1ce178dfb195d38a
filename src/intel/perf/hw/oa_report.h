/* SPDX-License-Identifier: MIT */

/* OA reports, and the sums of their differences. Pure arithmetic. */

#ifndef OA_REPORT_H
#define OA_REPORT_H

#include "metrics/oa_tables.h"

#define OA_REPORT_B           256
#define OA_REPORT_ALIGNMENT_B 64

enum oa_report_dword {
   OA_REPORT_ID_DW = 0, /* in the stream: why the report was written */
   OA_REPORT_TIMESTAMP_DW = 1,
   OA_REPORT_B_DW = 48,
   OA_REPORT_C_DW = 56,
};

struct oa_report {
   uint32_t dw[OA_REPORT_B / 4];
};

struct oa_report_format {
   uint32_t i915_format; /* enum drm_i915_oa_format */
   uint8_t clock_dw;     /* 0: the format has no clock */
   uint8_t a_dw;
   uint8_t a_count;
   uint8_t wide_a_count;  /* so many A counters, from A0, have 40 bits */
   uint8_t high_bytes_dw; /* where their bits 39:32 are */
};

extern const struct oa_report_format oa_format_haswell;
extern const struct oa_report_format oa_format_gen8;

/* Adds the clock, A, B and C counts between two reports. They must be at most
 * oa_report_safe_ticks() apart. Time is the caller's to add.
 */
void oa_report_accumulate(const struct oa_report_format *format,
                          const struct oa_report *from,
                          const struct oa_report *to, struct oa_totals *totals);

/* The longest time in which no counter can go all the way round. */
uint64_t oa_report_safe_ticks(const struct oa_report_format *format,
                              unsigned eu_count, uint64_t top_gpu_hz);

#endif

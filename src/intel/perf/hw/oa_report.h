/* SPDX-License-Identifier: MIT */

/* The OA report: what the OA unit writes, on command or into the stream. */

#ifndef OA_REPORT_H
#define OA_REPORT_H

#include <stdbool.h>
#include <stdint.h>

#define OA_REPORT_B           256
#define OA_REPORT_ALIGNMENT_B 64

enum oa_report_dword {
   OA_REPORT_ID_DW = 0, /* in the stream: why the report was written */
   OA_REPORT_TIMESTAMP_DW = 1,
   OA_REPORT_CONTEXT_DW = 2, /* from Gen8 */
   OA_REPORT_B_DW = 48,
   OA_REPORT_C_DW = 56,
};

/* From Gen9, in the first dword of the stream's reports. */
#define OA_REPORT_CONTEXT_IS_VALID (1u << 16)

/* What a filtered stream has in place of every other context's id. */
#define OA_HIDDEN_CONTEXT_ID 0xffffffffu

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
   /* The reason of a report that a context switch caused; 0 if none does. */
   uint32_t context_switch_bit;

   /* The most that a counter gains in one clock. Narrow ones have 32 bits. */
   uint8_t wide_counts_per_eu;
   uint8_t narrow_counts_per_eu;
   uint8_t narrow_counts_per_subslice;
   uint8_t a33_counts_per_subslice;
   uint8_t narrow_inputs; /* enum oa_input: the A counters that are narrow */
};

extern const struct oa_report_format oa_format_haswell;
extern const struct oa_report_format oa_format_gen8;

#endif

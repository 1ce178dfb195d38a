/* SPDX-License-Identifier: MIT */

/*
 * The layout of an OA report: the block of counter values that the GPU's
 * counter hardware (the OA unit) writes, either for an MI_REPORT_PERF_COUNT
 * command or into the i915 perf stream. It has three banks of counters. Most A
 * counters have fixed meanings, and the metric set selects what the B and C
 * counters count.
 */

#ifndef OA_REPORT_H
#define OA_REPORT_H

#include <stdbool.h>
#include <stdint.h>

#define OA_REPORT_B           256
#define OA_REPORT_ALIGNMENT_B 64

enum oa_report_dword {
   /* This dword has one of two meanings. In a report that an
    * MI_REPORT_PERF_COUNT command wrote, it is the id that the command was
    * given. In a report from the i915 perf stream, it holds flags that say why
    * the hardware wrote the report, such as a timer or a context switch.
    */
   OA_REPORT_ID_DW = 0,

   OA_REPORT_TIMESTAMP_DW = 1,
   OA_REPORT_CONTEXT_DW = 2, /* the context id, from Gen8 */
   OA_REPORT_B_DW = 48,
   OA_REPORT_C_DW = 56,
};

/* From Gen9, this bit in the first dword of a report from the i915 perf stream
 * says that the report's context id is valid.
 */
#define OA_REPORT_CONTEXT_IS_VALID (1u << 16)

/* If the i915 perf stream was opened for one GPU context, the kernel replaces
 * the ids of all other contexts in its reports with this value.
 */
#define OA_HIDDEN_CONTEXT_ID 0xffffffffu

struct oa_report {
   uint32_t dw[OA_REPORT_B / 4];
};

struct oa_report_format {
   uint32_t i915_format; /* enum drm_i915_oa_format */
   /* The dword that has the count of GPU cycles; 0 if the format has no such
    * counter.
    */
   uint8_t clock_dw;
   uint8_t a_dw;
   uint8_t a_count;
   /* How many counters of the report's main bank (the A counters), starting
    * from the first, are 40 bits wide. The rest are 32 bits wide.
    */
   uint8_t wide_a_count;

   /* The index of the report's dword at which the top bytes (bits 39:32) of the
    * 40-bit counters start. They are stored apart from the low 32 bits, as an
    * array with one byte per counter.
    */
   uint8_t high_bytes_dw;

   /* The bit in the first dword that marks a report written for a context
    * switch; 0 if this format has no such reports.
    */
   uint32_t context_switch_bit;

   /* The next four members give the most that a counter can gain in one GPU
    * cycle, which decides how soon it can wrap. Wide counters have 40 bits, and
    * narrow ones 32.
    */
   uint8_t wide_counts_per_eu;
   uint8_t narrow_counts_per_eu;
   uint8_t narrow_counts_per_subslice;
   uint8_t a33_counts_per_subslice;

   /* Which counters of the report's main bank (the A counters) are only 32 bits
    * wide, as a mask of enum oa_input. From Gen8 the mask leaves out the 32-bit
    * counter A33, which counts faster and is handled separately.
    */
   uint8_t narrow_inputs;
};

extern const struct oa_report_format oa_format_haswell;
extern const struct oa_report_format oa_format_gen8;

#endif

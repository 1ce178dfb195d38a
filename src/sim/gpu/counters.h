/* SPDX-License-Identifier: MIT */

/* The counters of the OA (Observation Architecture) unit, the GPU's hardware
 * for performance counters. This file keeps their true totals, and formats them
 * as a report: the record of all counters that the GPU writes to memory.
 */

#pragma once

#include "gpu/gpu.h"

#define REPORT_DWORDS      64
#define INVALID_CONTEXT_ID 0xffffffffu

struct counters {
   /* The true counts since the device started. They never wrap. */
   uint64_t totals[COUNTERS];

   /* A counter reads as its true total plus this offset. */
   uint64_t bias[COUNTERS];

   /* All GPU clock cycles so far, including those in which the counters were
    * off or frozen.
    */
   uint64_t wall_clocks;

   /* The fraction of a clock cycle that has passed but is not yet counted, in
    * thousandths.
    */
   uint64_t clock_remainder;

   /* The context id that OA reports carry now. It is INVALID_CONTEXT_ID while
    * the GPU is idle.
    */
   uint32_t context_id;

   /* The fields from here on are the settings that the kernel has programmed.
    * `configured` means that a perf stream is open, and `enabled` that the OA
    * unit is on.
    */
   bool configured, enabled;
   bool stopped_by_reset;

   /* The timer for periodic reports is on. Gen12's global counters count only
    * while it is.
    */
   bool periodic;

   /* Gen12's per-context counter unit (OAR) is on in the context `filter`. */
   bool oar_enabled;

   uint64_t oar_bias[COUNTERS];

   /* The context that the perf stream was opened for; NULL if the stream is for
    * the whole GPU.
    */
   struct hw_context *filter;

   struct wiring loaded;

   /* The values of the flex registers, which select what the flexible EU
    * counters count, as they were written into every context when the stream
    * was opened.
    */
   uint32_t open_flex[FLEX_REGISTERS];
};

extern struct counters counters;

/* Returns false while the global counters stand still. On Haswell they do so
 * while a stream is open for one context and another context is loaded. On
 * Gen12 they do so unless the OA unit and its report timer are on.
 */
bool counters_are_counting(void);

/* Advances gpu.now_ns to until_ns. The counters gain the clock cycles of that
 * interval, and the part of the running draw's counts that falls into it.
 */
void counters_count_until(uint64_t until_ns);

/* Makes every counter read as 0, or, if to_zero is false, as a value just below
 * its wrap. The true totals do not change.
 */
void counters_rebase(bool to_zero);

/* On Haswell, a counter that is read without a complete end-of-pipe sync misses
 * the end of the last draw. Given that draw's whole count, returns the amount
 * that is missed: a 64th of it, or 0 if the sync was complete or the draw is
 * still running.
 */
uint64_t counters_unsynced_tail(uint64_t whole);

/* Builds an OA report in the hardware's layout from `raw`, an array of COUNTERS
 * counter values.
 */
void counters_fill_report(uint32_t report[REPORT_DWORDS], uint32_t first_dword,
                          const uint64_t *raw);

/* Fills `raw` with the values that the global counters read as now. */
void counters_read(uint64_t raw[COUNTERS]);

/* Turns on Gen12's per-context counter unit (OAR) in the context that the
 * stream was opened for. Its counters start at 0 if at_zero is set, and
 * otherwise just below their wrap.
 */
void counters_start_oar(bool at_zero);
bool counters_oar_is_on(void);

/* Fills `raw` with the values of Gen12's per-context counters (OAR), as the
 * running context sees them. In a context where OAR is off, the counters read
 * as 0.
 */
void counters_read_oar(uint64_t raw[COUNTERS]);
void counters_log(const uint64_t *values, const uint64_t *statistics);

/* Begins a log event and adds the true counter totals and the running job's
 * identity to it. Returns false if logging is off; otherwise the caller must
 * call log_end().
 */
bool counters_log_totals(const char *event);

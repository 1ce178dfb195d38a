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
   /* The true value of each performance counter, counted since the device
    * started. These values never wrap.
    */
   uint64_t totals[COUNTERS];

   /* The program reads counter i as totals[i] + bias[i]. This offset lets a
    * counter restart from 0, or from just below its overflow, while the true
    * total is kept.
    */
   uint64_t bias[COUNTERS];

   /* All GPU clock cycles so far, including those in which the counters were
    * off or frozen.
    */
   uint64_t wall_clocks;

   /* The fraction of a clock cycle that has passed but is not yet counted, in
    * thousandths. It is carried over so that rounding errors do not add up.
    */
   uint64_t clock_remainder;

   /* The context id that the GPU now puts in its records of counter values (OA
    * reports). It is INVALID_CONTEXT_ID while the GPU is idle.
    */
   uint32_t context_id;

   /* `configured` means that an i915 perf stream is open, and `enabled` that
    * the counter hardware (the OA unit) is on.
    */
   bool configured, enabled;
   bool stopped_by_reset;

   /* The timer that makes the GPU record its counters periodically is on.
    * Gen12's global counters count only while that timer is on.
    */
   bool periodic;

   /* True if Gen12's second set of counters (OAR), which counts only one
    * context's work, is on. That context, `filter`, is the one that the i915
    * perf stream was opened for.
    */
   bool oar_enabled;

   uint64_t oar_bias[COUNTERS];

   /* The context that the program asked to measure when it opened the i915 perf
    * stream; NULL if it asked for the whole GPU.
    */
   struct hw_context *filter;

   struct wiring loaded;

   /* The values that the flex registers, which select the events that the
    * shader cores count, had when the i915 perf stream was opened. Before Gen12
    * a later change of configuration reaches only the stream's own context, so
    * all others keep counting with these.
    */
   uint32_t open_flex[FLEX_REGISTERS];
};

extern struct counters counters;

/* Returns false while the GPU-wide counters stand still. On Haswell they do so
 * while an i915 perf stream is open for one context and another context is
 * loaded. On Gen12 they do so unless both the counter hardware (the OA unit)
 * and its sampling timer are on.
 */
bool counters_are_counting(void);

/* Advances gpu.now_ns to until_ns. The counters gain the clock cycles of that
 * interval, and the part of the running draw's counts that falls into it.
 */
void counters_count_until(uint64_t until_ns);

/* Makes every counter read as 0, or, if to_zero is false, as a value just below
 * its overflow. The totals that the simulator logs do not change.
 */
void counters_rebase(bool to_zero);

/* Returns how much to subtract from a counter's reading, to imitate Haswell
 * missing the end of the last draw. `whole` is all that the draw added to that
 * counter. The result is a 64th of it, unless the batch has waited for the
 * draw's very end (an end-of-pipe sync). It is 0 in that case, while the draw
 * is still running, and on other GPUs.
 */
uint64_t counters_unsynced_tail(uint64_t whole);

/* Builds an OA report, the record of counter values that the GPU writes to
 * memory, from `raw`, an array of COUNTERS values. first_dword starts the
 * record: it is the id given by the command that asked for it, or else flags
 * that say why it was written.
 */
void counters_fill_report(uint32_t report[REPORT_DWORDS], uint32_t first_dword,
                          const uint64_t *raw);

/* Fills `raw` with the values that a program would now read from the GPU-wide
 * counters.
 */
void counters_read(uint64_t raw[COUNTERS]);

/* Turns on Gen12's second set of counters (OAR), which count only the work of
 * the context that the i915 perf stream was opened for. They start at 0 if
 * at_zero is set, and otherwise just below their overflow.
 */
void counters_start_oar(bool at_zero);
bool counters_oar_is_on(void);

/* Fills `raw` with the values of Gen12's per-context counters (OAR), as the
 * running context sees them. In a context where OAR is off, the counters read
 * as 0.
 */
void counters_read_oar(uint64_t raw[COUNTERS]);
void counters_log(const uint64_t *values, const uint64_t *statistics);

/* Begins an event in the simulator's log, and adds to it the counters' true
 * totals and the ids of the running batch and context. Returns false if logging
 * is off. Otherwise the caller may add more fields, and must call log_end().
 */
bool counters_log_totals(const char *event);

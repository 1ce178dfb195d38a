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

   /* The id of the running context, as the GPU writes it into each OA report
    * (record of counter values). It is INVALID_CONTEXT_ID while the GPU is
    * idle.
    */
   uint32_t context_id;

   /* `configured` is true while the program has an i915 perf stream open, the
    * descriptor through which it sets up the counters. `enabled` is true while
    * the counter hardware (the OA unit) is switched on.
    */
   bool configured, enabled;
   bool stopped_by_reset;

   /* True if the timer that makes the GPU write its counter values to memory
    * periodically is on. Gen12's GPU-wide counters count only while that timer
    * is on.
    */
   bool periodic;

   /* Besides its GPU-wide counters, Gen12 has a second set, called OAR, that
    * counts the work of only one context. This is true while that set is on.
    * The context that it counts is `filter`, the one that the program asked to
    * measure.
    */
   bool oar_enabled;

   uint64_t oar_bias[COUNTERS];

   /* The context that the program asked to measure when it opened the i915 perf
    * stream; NULL if it asked for the whole GPU.
    */
   struct hw_context *filter;

   struct wiring loaded;

   /* The "flex" registers select the events that the shader cores count. These
    * are the values that they got when the i915 perf stream was opened. Before
    * Gen12, each context has its own copy of these registers, and a later
    * change of configuration updates only the context that the stream measures.
    * All other contexts keep using the values stored here.
    */
   uint32_t open_flex[FLEX_REGISTERS];
};

extern struct counters counters;

/* Returns false while the GPU-wide counters are stopped. On Haswell they stop
 * if the program measures only one context (it opened its i915 perf stream for
 * that context) and the GPU has switched to another. On Gen12 they stop unless
 * both the counter hardware (the OA unit) and its sampling timer are on.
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

/* On Haswell, the counters miss the end of the last draw unless the batch has
 * waited for it with an end-of-pipe sync, a stronger wait than an ordinary
 * stall. Returns how much to subtract from a counter's reading to imitate that:
 * a 64th of `whole`, which is all that the draw added to the counter. Returns 0
 * if the batch has made that wait, if the draw is still running, or if the GPU
 * is not Haswell.
 */
uint64_t counters_unsynced_tail(uint64_t whole);

/* Builds an OA report, the record of counter values that the GPU writes to
 * memory, from `raw`, an array of COUNTERS values. first_dword becomes
 * report[0]. For a report that an MI_REPORT_PERF_COUNT command asked for, pass
 * the id from that command. For any other, pass the flags that say why the GPU
 * wrote the report.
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

/* Fills `raw` with what the running context would read from Gen12's per-context
 * counters (OAR). They are on for one context at most. Any other context reads
 * them as 0, except that the simulator option blank_clock_runs gives it a
 * running count of clock cycles.
 */
void counters_read_oar(uint64_t raw[COUNTERS]);
void counters_log(const uint64_t *values, const uint64_t *statistics);

/* Begins an event in the simulator's log, and adds to it the counters' true
 * totals and the ids of the running batch and context. Returns false if logging
 * is off. Otherwise the caller may add more fields, and must call log_end().
 */
bool counters_log_totals(const char *event);

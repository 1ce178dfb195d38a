/* SPDX-License-Identifier: MIT */

/* The OA counters: their true totals, and what a report shows of them. */

#pragma once

#include "gpu/gpu.h"

#define REPORT_DWORDS      64
#define INVALID_CONTEXT_ID 0xffffffffu

struct counters {
   uint64_t totals[COUNTERS]; /* true, and unwrapped */
   uint64_t bias[COUNTERS];   /* what a report adds to them */
   uint64_t wall_clocks;      /* whether or not anything counts them */
   uint64_t clock_remainder;  /* in thousandths of a clock */
   uint32_t context_id;       /* INVALID_CONTEXT_ID while idle */

   /* As the kernel has programmed them. */
   bool configured, enabled;
   bool stopped_by_reset;
   bool periodic; /* Gen12's global counters run only together with the timer */
   bool oar_enabled; /* Gen12's per-context unit, in the filtered context */
   uint64_t oar_bias[COUNTERS];
   struct hw_context *filter;
   struct wiring loaded;
   /* The selectors that opening the stream wrote into every context. */
   uint32_t open_flex[FLEX_REGISTERS];
};

extern struct counters counters;

/* False while Haswell's filter freezes the counters, or Gen12's global ones are
 * off.
 */
bool counters_are_counting(void);
/* Adds the clocks and the work's share up to then, and moves gpu.now_ns. */
void counters_count_until(uint64_t until_ns);
/* Sets what reports show to 0, or to just below the wrap. */
void counters_rebase(bool to_zero);
/* What a read misses, of the last work's `whole`, for want of a complete
 * end-of-pipe sync.
 */
uint64_t counters_unsynced_tail(uint64_t whole);
/* Lays out `raw`, which is an array of COUNTERS values. */
void counters_fill_report(uint32_t report[REPORT_DWORDS], uint32_t first_dword,
                          const uint64_t *raw);
/* What the hardware's counters show now. */
void counters_read(uint64_t raw[COUNTERS]);
/* Turns Gen12's per-context unit on, in the filtered context. */
void counters_start_oar(bool at_zero);
bool counters_oar_is_on(void);
/* What that unit shows in the running context. */
void counters_read_oar(uint64_t raw[COUNTERS]);
void counters_log(const uint64_t *values, const uint64_t *statistics);
/* Begins an event of the running job, with the totals so far. */
bool counters_log_totals(const char *event);

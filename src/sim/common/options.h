/* SPDX-License-Identifier: MIT */

/* The values of the options in CROCUS_SIM_OPTIONS. shim/options.c parses and
 * sets them, and docs/simulator.md describes them.
 */

#pragma once

#include "common/base.h"

enum rates {
   RATES_MODEL,
   RATES_DENSE,
   RATES_WORST
};
enum race {
   RACE_NONE,
   RACE_REMOVE,
   RACE_REUSE
};
enum lands_last {
   LANDS_LAST_POST_SYNC,
   LANDS_LAST_REPORT,
};
enum switch_report {
   SWITCH_REPORT_AT_ONCE,
   SWITCH_REPORT_LATE,
   SWITCH_REPORT_VIA_IDLE,
};
enum malformed {
   MALFORMED_NONE,
   MALFORMED_ZERO_SIZE,
   MALFORMED_SHORT,
   MALFORMED_OVERSIZE,
   MALFORMED_UNKNOWN_TYPE,
   MALFORMED_TRUNCATED,
};

/* Every field is a uint64_t, even the flags, so that the table of options in
 * shim/options.c can set them all through one type of pointer.
 */
struct options {
   uint64_t fatal, capable, admin, revision, ring;
   uint64_t speed, idle_speed, mhz, wrap_lead_ns, rates;
   uint64_t draw_time_ns, next_draw_ns, long_count, long_time_ns;
   uint64_t enable_cost_ns, context_cost_ns;
   uint64_t write_gap_ns, lands_last;
   uint64_t timeslice_ns, heartbeat_ns;
   uint64_t rival_ns, preempt, preempt_store, preempt_for_ns;
   uint64_t switch_report, lite_restore_ns;

   uint64_t foreign_ns, desktop, oa_held, race_open, race_add;
   uint64_t lose_reports, lose_every, lose_after_ns, report_delay_ns, mute;
   uint64_t malformed, eintr_reads, eintr_ioctls, eintr_every;
   uint64_t reset, reset_batch;
   uint64_t fail_create, fail_map, fail_stream, fail_count, emfile_opens;

   /* The "unknowns": hardware behaviour that the sources of Linux, Mesa and IGT
    * leave open. For each, 1 selects the behaviour that is harder for a driver
    * to cope with.
    */
   uint64_t restart_zeroes, foreign_stops_timer, foreign_rpc_dropped;
   uint64_t demoted_drops_writes, oa_pointers_hidden, rpc_off_hangs;
   uint64_t newest_waits, idle_stops_clock, resubmit_report;
   uint64_t rpc_lands_late, reset_stops_oa, foreign_rpc_hangs;
   uint64_t stall_misses_statistics;
   uint64_t a32_doubles, oar_clock_global, oag_reads_refused, oag_clock_hidden;
   uint64_t ctx_timestamp_fast, ctx_timestamp_jitter, quick_switch;
   uint64_t ctx_timestamp_crystal, ctx_timestamp_hz, blank_clock_runs;
   uint64_t gen4_shared_statistics, gen4_srm_dropped;
};

extern struct options options;

/* For an option that affects the next N calls. Returns true and subtracts 1
 * while any remain. The value NEVER stands for "all", and is not decremented.
 */
static inline bool
option_take(uint64_t *remaining)
{
   if (*remaining == 0)
      return false;
   if (*remaining != NEVER)
      --*remaining;
   return true;
}

/* For an option that affects only the Nth call from now. Subtracts 1, and
 * returns true on the call that reaches 0.
 */
static inline bool
option_due(uint64_t *countdown)
{
   return *countdown && --*countdown == 0;
}

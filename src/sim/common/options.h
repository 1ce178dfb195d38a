/* SPDX-License-Identifier: MIT */

/* The values of the options in CROCUS_SIM_OPTIONS. shim/options.c parses and
 * sets them. The OA unit is the GPU's hardware for performance counters, a
 * report is its record of all their values, and a metric set is a configuration
 * of it. The stream is the i915 perf descriptor from which a program reads the
 * reports.
 *
 * Defaults are in parentheses. A TIME is a number with ns, us, ms, s, min or h,
 * on the simulated GPU's clock, and 0 turns the option off. N is a whole number
 * or "all". SETS is "all", or metric sets' symbols or uuids joined by "+".
 *
 * Permissions and the kernel:
 *
 * - paranoid=0|1 (0) sets dev.i915.perf_stream_paranoid. With 1, which
 *   distributions ship, most uses of the stream need a privilege.
 * - max_sample_rate=HZ (100000) sets dev.i915.oa_max_sample_rate, the most
 *   periodic reports per second that an unprivileged process may ask for.
 * - capable=1 gives the process CAP_PERFMON, and admin=1 gives it
 *   CAP_SYS_ADMIN, which also lets it read the count of whole-GPU resets. The
 *   process's real privileges are ignored.
 * - revision=1..7 (7; before Gen9, 5) selects the revision of i915 perf. Linux
 *   6.1 has 5.
 * - ring=BATCHES (1024) blocks submission while that many batches are queued.
 * - enable_cost=TIME (2ms) is the real time that enabling a stream takes.
 *   context_cost=TIME (50us) is the real time that opening or closing a stream
 *   takes on Gen8 to Gen11, for each context that exists. Both are estimates.
 * - fatal=1 aborts the program as soon as it does something that would hang a
 *   real GPU or give wrong values. log.h lists these violations.
 *
 * Time and counters:
 *
 * - speed=FACTOR (1) makes the GPU's time pass faster. idle_speed=FACTOR sets a
 *   different factor for the times when no batch is queued.
 * - advance=TIME moves the GPU's clock ahead by that much, and simulates
 *   everything that happens meanwhile.
 * - mhz=MHZ (the device's maximum) sets the GPU's frequency.
 * - draw_time=TIME sets the duration of every draw and dispatch submitted from
 *   now on. next_draw=TIME sets the duration of the next one only.
 *   long_count=N,long_time=TIME sets the duration of draws with exactly N
 *   vertices, and of dispatches with N work groups.
 * - timestamp=TICKS|wrap32|wrap36 (2^28) sets the GPU's timestamp. wrap32 and
 *   wrap36 make its low 32 or 36 bits overflow after wrap_lead=TIME (100ms),
 *   which must come earlier in the list of options.
 * - counters=near-wrap|zero (near-wrap) sets the OA counters to just below
 *   their overflow, or to 0. It does so now, and again when the first stream is
 *   enabled.
 * - rates=model|dense|worst (model) sets how fast counters rise. With model,
 *   they follow an estimate of each draw's work. With dense, any work moves
 *   every counter. With worst, each rises at its highest known rate.
 *
 * Preemption, from Gen9:
 *
 * - rival=TIME adds another process, which preempts the program's batch at the
 *   end of each time slice and then runs for this long.
 * - timeslice=TIME (1ms) is how long a batch may run while another waits.
 * - heartbeat=TIME (2.5s) is the interval of the kernel's heartbeat, a periodic
 *   check that the GPU responds, which preempts long work.
 * - preempt=N preempts the Nth draw or dispatch from now half-way.
 *   preempt_store=N preempts just before the Nth PIPE_CONTROL,
 *   MI_REPORT_PERF_COUNT or store to memory. Either preemption lasts for
 *   preempt_for=TIME (1ms).
 * - switch_report=at-once|late|via-idle (at-once) says when the GPU writes the
 *   OA report that marks a preemption's context switch. With at-once it does so
 *   before the time for the switch passes, and with late afterwards. via-idle
 *   is like late, but the GPU first writes an extra OA report without a context
 *   id, as if it had gone idle.
 * - lite_restore=TIME makes CTX_TIMESTAMP, a clock that runs only while its
 *   context is on the GPU, lose this much whenever another batch is submitted
 *   to the context that is running.
 * - ctx_timestamp_hz=HZ sets the rate of CTX_TIMESTAMP on Gen11.
 *   ctx_timestamp_crystal=1 gives it the rate of the GPU's timestamp instead.
 *
 * Other processes:
 *
 * - foreign=TIME runs another process's work for this long before each batch.
 * - desktop=N adds N context switches a second while the program's batches are
 *   not running, from Gen8. A 60 Hz desktop causes about 240.
 * - oa_held=1 makes opening the i915 perf stream fail with EBUSY, as if another
 *   process had it open.
 * - add_set=SETS and remove_set=SETS upload metric sets to the kernel and
 *   remove them.
 * - reuse_id=SETS removes these sets from the kernel, and gives their ids to
 *   other sets.
 * - squat_set=SETS uploads wrong register values under these sets' uuids.
 * - race_open=remove|reuse acts just before the next stream opens. It removes
 *   the metric set that the stream asks for, or gives that set's id to another.
 * - race_add=N makes the next N uploads of a metric set fail with EADDRINUSE,
 *   as if another process had just uploaded it.
 *
 * Faults:
 *
 * - lose_reports=N loses the next N OA reports, lose_every=N loses every Nth
 *   report, and lose_after=TIME,lose_for=TIME loses the reports in a time
 *   range. The stream announces these losses.
 * - mute=1 loses all of the stream's OA reports without announcing it.
 * - report_delay=TIME delays the stream's OA reports.
 * - lose_buffer=N makes the next N reads of the stream find that its buffer has
 *   overflowed.
 * - malformed=zero-size|short|oversize|unknown-type|truncated acts on the next
 *   read of the stream that returns an OA report, and corrupts the last report
 *   in it.
 * - write_gap=TIME delays one kind of GPU write by this much real time, so that
 *   a polling program sees partial results. lands_last=post-sync|report
 *   (post-sync) chooses whether PIPE_CONTROL's writes or OA reports are
 *   delayed.
 * - eintr_reads=N and eintr_ioctls=N fail the next N stream reads or ioctls
 *   with EINTR. eintr_every=N fails every Nth stream read and every Nth ioctl.
 * - reset=N hangs and resets the GPU after the Nth draw or dispatch from now,
 *   and reset_batch=N half-way through the Nth batch. The rest of that batch
 *   never runs. A non-recoverable context also loses its queued batches, and
 *   its later submissions fail with EIO.
 * - foreign_reset=1 queues another process's batch that hangs. The program is
 *   not told of that reset.
 * - full_reset=1 resets the whole GPU now. A running batch starts again.
 * - fail_create=N and fail_map=N fail the Nth buffer creation or mapping from
 *   now with ENOMEM. fail_count=N (1) is how many calls in a row fail.
 * - fail_stream=N and emfile_opens=N fail the next N stream opens with ENOMEM
 *   or EMFILE.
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

   /* The options below each choose between two ways in which the hardware might
    * behave, where the sources of Linux, Mesa and IGT (Intel's test suite) do
    * not say which is true. For each, 1 selects the behaviour that is harder
    * for a driver to cope with. The option unknowns=1 sets them all to 1.
    *
    * A report is a record of all counter values, written by the counter
    * hardware (the OA unit). "RPC" is the command MI_REPORT_PERF_COUNT, which
    * asks for one. The stream is the i915 perf descriptor that turns the
    * counters on. With the value 1:
    *
    * - restart_zeroes: counters restart from 0 when the stream is enabled
    *   again, and after an overflow.
    * - foreign_stops_timer: a Haswell stream for one context has no periodic
    *   reports while another context is loaded.
    * - foreign_rpc_dropped: while a Haswell stream is open for one context,
    *   another context's RPC writes nothing. With 0 it writes the counters,
    *   which stand still.
    * - foreign_rpc_hangs: while a Haswell stream is open for one context,
    *   another context's RPC hangs the GPU.
    * - idle_stops_clock: while a Haswell stream is open for one context,
    *   counters of clock cycles stop when the GPU is idle.
    * - demoted_drops_writes: if the kernel's check of batches on Gen7 has taken
    *   away a batch's privileges, that batch stores no registers and no reports
    *   to memory. Nor do its register loads complete an end-of-pipe sync
    *   (Haswell's full wait for earlier draws).
    * - oa_pointers_hidden: on Gen8, a batch reads 0 from the registers with the
    *   OA unit's status and the read and write positions in its buffer of
    *   reports.
    * - rpc_off_hangs: an RPC hangs the GPU if the OA unit is off. With 0 it
    *   writes nothing.
    * - newest_waits: the stream's newest OA report stays unreadable until
    *   another follows, whatever the revision of i915 perf.
    * - resubmit_report: from Gen8, submitting more work to the running context
    *   causes a context-switch report. It has a valid context id only if the
    *   context was fully reloaded; see engine_resubmit().
    * - rpc_lands_late: an RPC's report reaches memory after the writes of the
    *   commands that follow it.
    * - reset_stops_oa: a GPU reset turns the OA unit off until it is enabled
    *   again, and the configurable counters (B and C) stop until a
    *   configuration is loaded again. The log then shows the configuration's
    *   name as "cleared".
    * - stall_misses_statistics: like Haswell's OA reports, its pipeline
    *   statistics miss the end of the last draw unless an end-of-pipe sync
    *   precedes the read. crocus's own GL queries use no such sync.
    * - a32_doubles: from Gen9, the option rates=worst raises the counters A32,
    *   A34 and A35 by 2 per clock cycle and subslice (group of shader cores),
    *   as on Gen8, and not by 1.
    * - oar_clock_global: the clock in Gen12's per-context reports also runs
    *   while the context is switched out.
    * - oag_reads_refused: a batch reads Gen12's global clock, B and C registers
    *   as 0.
    * - oag_clock_hidden: a batch reads Gen12's global clock, register 0xda90,
    *   as 0, but can read the B and C registers.
    * - blank_clock_runs: on Gen12, an RPC in a context other than the stream's
    *   writes a running count of clock cycles, although its other counters are
    *   0.
    * - ctx_timestamp_fast: on Gen11, CTX_TIMESTAMP, a clock that runs only
    *   while its context is on the GPU, ticks at 13.75 MHz, not 12.5.
    * - ctx_timestamp_jitter: a read of CTX_TIMESTAMP is up to 8 ticks old.
    * - quick_switch: a context switch takes 1 us, not 4.
    * - gen4_shared_statistics: on Gen4 and Gen5, all contexts share one set of
    *   pipeline statistics.
    * - gen4_srm_dropped: on Gen4 and Gen5, a program's batch cannot store
    *   registers to memory.
    *
    * ctx_timestamp_crystal and ctx_timestamp_hz are ordinary options, which
    * unknowns=1 does not set.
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

/* Some simulator options affect the next N calls of some kind, for example by
 * making them fail. *remaining is such an option's count of calls left. Returns
 * true if the present call is affected, and then subtracts 1 from the count. A
 * count of NEVER means "all calls", and is left unchanged.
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

/* Some simulator options affect only the Nth call of some kind from now.
 * *countdown is such an option's value, or 0 if the option is off. Counts the
 * present call, and returns true if it is the Nth.
 */
static inline bool
option_due(uint64_t *countdown)
{
   return *countdown && --*countdown == 0;
}

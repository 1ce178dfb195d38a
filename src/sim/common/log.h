/* SPDX-License-Identifier: MIT */

/* The log file that CROCUS_SIM_LOG names. It records what the simulated device
 * did, as one JSON object per line, so that tests can compare measured values
 * with the true ones.
 *
 * A line is in the file by the time the program's call into the simulator
 * returns. Every event has `event`, `pid` and `ns`. `ns` is the time on the
 * simulated GPU's clock. In the events config_*, context_* and
 * allocation_failed that time can be too early, because the simulator logs
 * these events without first simulating the GPU up to the present.
 *
 * The OA unit is the GPU's hardware for performance counters, a report is its
 * record of all their values, and a metric set is a configuration of it. The
 * stream is the i915 perf descriptor from which a program reads the reports.
 * This list gives each event and its further members. COUNTS and TOTALS stand
 * for groups of members that are described after it.
 *
 * - device: name, chipset, pci_id, verx10, slices, subslices, eus,
 *   threads_per_eu, min_mhz, max_mhz, timestamp_hz, subslice_mask (in the
 *   layout that Intel's counter equations expect), revision, driver.
 * - draw, dispatch, blit, foreign (another process's work): COUNTS,
 *   duration_ns, vertices, primitives, fragments, groups, subslices, bottleneck
 *   (vertex, fragment, compute, sampler or memory). A blit is a 2D command, or
 *   a draw of rectangles with which the driver copies or clears.
 * - rpc (the GPU ran MI_REPORT_PERF_COUNT): TOTALS, id, address, written (the
 *   report goes to memory), zeroed (the report's counters are 0, because
 *   Gen12's per-context counters were off for this context).
 * - timestamp (the GPU wrote a timestamp): TOTALS, address, value.
 * - batch_begin: TOTALS, submit_ns, held (the batch cannot be preempted).
 * - batch_end: TOTALS, completed (the batch ran to its end).
 * - preempt: TOTALS, cause (rival, preempt, timeslice, priority or heartbeat).
 * - resume (a preempted batch runs again): TOTALS.
 * - resubmit (more work was queued for the running context, so the kernel
 *   submitted that context to the GPU again): TOTALS, full (the context was
 *   fully reloaded). It is logged only with the option resubmit_report or
 *   lite_restore.
 * - config_add (a metric set's registers, a "config", were uploaded to the
 *   kernel): id, uuid, set, rival (a simulated other process did it), and the
 *   register lists mux, boolean and flex as [address, value] pairs.
 * - config_remove: id, uuid, rival.
 * - config_load (a config was written to the OA unit): uuid, set.
 * - stream_open, stream_enable, stream_disable, stream_config, stream_close
 *   (calls on the i915 perf stream): id and uuid (of its config), ctx (0 for
 *   the whole GPU), period_ns, samples (it delivers OA reports), hold (it
 *   prevents preemption), subslices (how many stay powered), poll_period_ns,
 *   charged_ns (the delay that the simulator added to the call), monotonic_ns.
 * - stream_refused (opening the stream failed): errno.
 * - report_lost, overflow, buffer_lost, malformed (the stream lost or corrupted
 *   OA reports): ticks (the GPU's timestamp).
 * - context_create: ctx, handle.
 * - context_destroy: ctx.
 * - reset (of the GPU): batch and ctx (0 unless the program caused it), cause,
 *   banned (the context may submit no more work).
 * - allocation_failed: call.
 * - violation: kind, detail.
 * - options (the simulator's options were set): text.
 * - mark (from crocus_sim_mark()): label, submitted (the serial number of the
 *   latest batch).
 * - exit: state, as crocus_sim_state() gives it.
 *
 * COUNTS are what one draw, dispatch or blit adds to the counters. TOTALS are
 * the counters' true sums since the device started. They start at 0 and never
 * wrap, unlike the values in OA reports and registers, to which the simulator
 * adds an offset. Both COUNTS and TOTALS have these members:
 *
 * - batch, ctx: the serial numbers of the batch and its context. They start at
 *   1 and are never reused. 0 stands for another process.
 * - slot: the index of the batch's engine in its context's list of engines.
 *   iris uses 0 for rendering, 1 for compute and 2 for the blitter.
 * - clock: GPU clock cycles. They also pass between draws, so the difference of
 *   two totals is more than the sum of the draws between them.
 * - a, b, c, perfcnt: the hardware's four groups of GPU-wide counters, on
 *   devices with an OA unit. `a` is an array of 45 (from Gen8, 36), `b` and `c`
 *   of 8 each, and `perfcnt` of 2.
 * - uuid, set: the loaded config, or null. `set` is the symbol of Intel's
 *   metric set with the same registers, or "unknown".
 * - counting: false while the global counters stand still, so that work adds
 *   nothing to their totals. They stand still on Haswell while a context other
 *   than the stream's is running, and on Gen12 unless the OA unit writes
 *   periodic reports.
 * - stats: the context's pipeline statistics: ia_vertices, ia_primitives,
 *   vs_invocations, hs_invocations, ds_invocations, gs_invocations,
 *   gs_primitives, cl_invocations, cl_primitives, ps_invocations (four per
 *   fragment on Haswell and Gen8), ps_depth, cs_invocations, so_written and
 *   so_needed.
 *
 * TOTALS also have `ticks`, the timestamp without wrapping, and from Gen9:
 *
 * - own: ns, clock, a, b and c, counted only while this `slot` of this context
 *   ran.
 * - wall_clock: all clock cycles, whether or not they were counted.
 * - preemptions: how often this `slot` of this context was preempted.
 *
 * A violation is something that would hang a real GPU, or silently give wrong
 * values. In this list of its kinds, "the report command" is
 * MI_REPORT_PERF_COUNT.
 *
 * - oa-off: The report command ran while the OA unit was off.
 * - set-changed: The metric set changed between the submission of a batch and
 *   its report command.
 * - oa-restarted: The OA unit restarted between the submission of a batch and
 *   its report command. Enabling the stream restarts it, and so does a read
 *   after its buffer of reports has filled up (but not after a loss that the
 *   option lose_buffer fakes).
 * - no-stall: Counters were read without waiting for earlier draws, so the
 *   values miss some work.
 * - no-sync: On Haswell, counters were read after a stall but without the
 *   stronger wait called an end-of-pipe sync, so they miss the end of the last
 *   draw.
 * - open-timeout: On the devices adl and rpl, a stream was opened for a context
 *   that stayed busy for 0.5 s. A real GPU would then write to freed kernel
 *   memory.
 * - demoted: The kernel's check of batches on Gen7 (the command parser) refused
 *   a register or command, so the batch ran without its register writes.
 * - privileged: A command used the global address space or, from Gen9, wrote a
 *   register of the OA unit.
 * - misaligned, out-of-bounds: A command's address was not aligned, or lay
 *   outside the batch's buffers.
 * - bad-command: A command was malformed or on the wrong engine, the batch had
 *   no end, or a PIPE_CONTROL lacked a required workaround.
 */

#pragma once

#include "common/sim.h"

/* To write an event to the simulator's log, call log_begin(), add any number of
 * fields with log_number(), log_text() and the like, and call log_end().
 * log_begin() returns false if logging is off, and then the other calls must be
 * skipped. log_open() opens the file, once at the start.
 */
void log_open(void);
bool log_begin(const char *event, uint64_t gpu_ns);
void log_number(const char *key, uint64_t value);
void log_flag(const char *key, bool value);
void log_text(const char *key, const char *text);
void log_numbers(const char *key, const uint64_t *values, unsigned count);
void log_json(const char *format, ...) PRINTF(1, 2);
void log_end(void);
void log_flush(void);

/* SPDX-License-Identifier: MIT */

/* The log file that CROCUS_SIM_LOG names. It records what the simulated device
 * did, as one JSON object per line, so that tests can compare measured values
 * with the true ones.
 *
 * A line is in the file by the time the program's call into the simulator
 * returns. Every event has `event`, `pid` and `ns`. `ns` is GPU time; on
 * config, context and allocation events it is only as far as the GPU has been
 * simulated. The events and their further members are:
 *
 * - device: name, chipset, pci_id, verx10, slices, subslices, eus,
 *   threads_per_eu, min_mhz, max_mhz, timestamp_hz, subslice_mask (in the
 *   layout that Intel's XML expects), revision, driver.
 * - draw, dispatch, blit, foreign (another process's work): COUNTS,
 *   duration_ns, vertices, primitives, fragments, groups, subslices, bottleneck
 *   (vertex, fragment, compute, sampler or memory). A blit is a rectangle list
 *   or a 2D command.
 * - rpc (MI_REPORT_PERF_COUNT): TOTALS, id, address, written, zeroed (on Gen12,
 *   the context's own counter unit was off).
 * - timestamp: TOTALS, address, value.
 * - batch_begin: TOTALS, submit_ns, held (it cannot be preempted).
 * - batch_end: TOTALS, completed.
 * - preempt: TOTALS, cause (rival, preempt, timeslice, priority or heartbeat).
 * - resume: TOTALS.
 * - resubmit: TOTALS, full. It is logged only with the option resubmit_report
 *   or lite_restore.
 * - config_add: id, uuid, set, rival (an option made another process do it),
 *   and mux, boolean and flex as [address, value] pairs.
 * - config_remove: id, uuid, rival.
 * - config_load: uuid, set.
 * - stream_open, stream_enable, stream_disable, stream_config, stream_close:
 *   id, uuid, ctx, period_ns, samples, hold, subslices, poll_period_ns,
 *   charged_ns, monotonic_ns.
 * - stream_refused: errno.
 * - report_lost, overflow, buffer_lost, malformed: ticks.
 * - context_create: ctx, handle.
 * - context_destroy: ctx.
 * - reset: batch, ctx, cause, banned.
 * - allocation_failed: call.
 * - violation: kind, detail.
 * - options: text.
 * - mark: label, submitted (the last batch so far).
 * - exit: state, as crocus_sim_state() gives it.
 *
 * COUNTS are what one piece of work adds. TOTALS are true sums since the device
 * started: they never wrap, and do not include the start values that OA reports
 * and registers have. Both have these members:
 *
 * - batch, ctx: serial numbers from 1, never reused; 0 for another process.
 * - slot: the engine slot within the context. iris uses 0 for rendering, 1 for
 *   compute and 2 for the blitter.
 * - clock: GPU clock cycles. They also pass between draws, so the difference of
 *   two totals is more than the sum of the draws between them.
 * - a, b, c, perfcnt: arrays of 45 (from Gen8, 36), 8, 8 and 2 global counters,
 *   on devices with an OA unit.
 * - uuid, set: the loaded config, or null. `set` is the symbol of Intel's
 *   metric set with the same registers, or "unknown".
 * - counting: false while the global counters stand still, so that work adds
 *   nothing to their totals. See counters_are_counting().
 * - stats: the context's pipeline statistics: ia_vertices, ia_primitives,
 *   vs_invocations, hs_invocations, ds_invocations, gs_invocations,
 *   gs_primitives, cl_invocations, cl_primitives, ps_invocations (four per
 *   fragment on Haswell and Gen8), ps_depth, cs_invocations, so_written and
 *   so_needed.
 *
 * TOTALS also have `ticks`, the timestamp without wrapping, and from Gen9:
 *
 * - own: ns, clock, a, b and c over the time in which this slot ran.
 * - wall_clock: all clock cycles, whether or not they were counted.
 * - preemptions: how often this slot was preempted.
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
 *   after a real overflow.
 * - no-stall: Counters were read without waiting for earlier draws, so the
 *   values miss some work.
 * - no-sync: On Haswell, counters were read after a stall but without an
 *   end-of-pipe sync, so they miss the end of the last draw.
 * - open-timeout: On adl or rpl, a stream was opened for a context that stayed
 *   busy for 0.5 s. A real GPU would then write to freed kernel memory.
 * - demoted: Gen7's command parser refused a register or command, so the batch
 *   ran without its register writes.
 * - privileged: A command used the global address space or, from Gen9, wrote a
 *   register of the OA unit.
 * - misaligned, out-of-bounds: A command's address was not aligned, or lay
 *   outside the batch's buffers.
 * - bad-command: A command was malformed or on the wrong engine, the batch had
 *   no end, or a PIPE_CONTROL lacked a required workaround.
 */

#pragma once

#include "common/sim.h"

/* To write an event, call log_begin(), add any number of fields, and call
 * log_end(). log_begin() returns false if logging is off, and then the other
 * calls must be skipped.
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

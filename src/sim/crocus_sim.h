/* SPDX-License-Identifier: MIT */

/* The functions with which a test program controls the simulator, a library
 * that imitates an Intel GPU and its i915 kernel driver. That library,
 * libcrocus-sim.so, is preloaded and not linked, so look the functions up with
 * dlsym(RTLD_DEFAULT, ...). common/options.h describes the options, and
 * common/sim.h how the simulator is built.
 */

#pragma once

#include <stddef.h>

/* Changes the simulator's options now. The text is key=value pairs separated by
 * commas, as in CROCUS_SIM_OPTIONS. Returns 0 on success. If any option is
 * invalid, it applies none, prints the reason to stderr and returns -1.
 */
int crocus_sim_set(const char *options);

/* Writes the simulator's current state into the buffer as one JSON object. Like
 * snprintf(), it returns the length of the whole text, even if the buffer was
 * too small.
 *
 * 4096 bytes are enough. The members are:
 *
 * - device, gpu_ns: the device's name, and the time on the simulated GPU's
 *   clock since the device started.
 * - stream_open, stream_enabled: whether the i915 perf stream, the descriptor
 *   that turns the GPU's counters on, is open and enabled.
 * - uuid, set, stream_ctx: the uuid and name of the stream's metric set
 *   (configuration of the counters), and the context that it was opened for (0
 *   for the whole GPU).
 * - stream_held: true if the stream has turned preemption off for new batches
 *   of its context.
 * - active_subslices: the number of subslices (groups of shader cores) that the
 *   stream leaves powered.
 * - stream_open_ns, stream_open_total_ns: the real time for which this stream,
 *   and all streams so far, have been open.
 * - ioctls, ioctl_total: the number of calls of each ioctl that was used, by
 *   name (GEM_BUSY, PERF_OPEN, PERF_ENABLE, ...), and their sum.
 * - perf_ioctls, stream_opens, stream_reads: the numbers of i915 perf ioctls,
 *   and of opens and reads of the stream. Asking for the perf revision or
 *   querying metric sets counts as a perf ioctl.
 * - sysfs_opens: how often a file of the device in /sys or /proc was opened by
 *   its absolute path.
 * - perf_file_opens: how many of sysfs_opens were for i915's list of metric
 *   sets (the `metrics` folder), its GPU frequency files or its sysctls.
 * - bos, mappings, contexts: how many buffers, mappings and contexts exist.
 * - bo_bytes, peak_bo_bytes: the buffers' present and highest total size.
 * - batches, command_bytes, queued_batches: the batches submitted, their total
 *   size, and how many have not finished.
 * - stalls, rpcs, draws, dispatches, blits, preemptions, resets, violations:
 *   how many have happened. A stall is a command that makes the GPU wait for
 *   earlier draws before it reads further commands. An rpc is an
 *   MI_REPORT_PERF_COUNT, the command that writes the counters to memory. A
 *   violation is something that would hang a real GPU or give wrong values.
 * - gpu_busy_ns: the GPU time spent in batches.
 * - idle_at_monotonic_ns: the CLOCK_MONOTONIC time at which the GPU last ran
 *   out of queued work.
 * - charged_open_ns, charged_enable_ns, charged_close_ns: the total delay that
 *   the simulator added to opening, enabling and closing streams, to imitate
 *   the time that the real kernel takes.
 */
int crocus_sim_state(char *json, size_t size_B);

/* Writes a "mark" event with this label to the simulator's log, so that a test
 * can find this moment there.
 */
void crocus_sim_mark(const char *label);

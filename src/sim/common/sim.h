/* SPDX-License-Identifier: MIT */

/* The simulator is a library that a program loads with LD_PRELOAD. It imitates
 * the i915 kernel driver and an Intel GPU, so that this project's code for
 * reading GPU counters can be tested on machines without one. The GL driver
 * runs on top of it unchanged. The simulator shares no code with the code under
 * test, because a test cannot catch a mistake that is in both. Where the
 * sources of Linux, Mesa and IGT (Intel's test suite) do not say how the
 * hardware behaves, the simulator behaves in the way that is hardest on a
 * driver, or has an option to choose.
 *
 * There are three layers, and each calls only those below it:
 *
 *    shim/   replaces libc's functions, and starts the device
 *    i915/   the kernel driver: files, buffers, scheduling and perf streams
 *    gpu/    the chip: command streamer, pipeline, counters and OA unit
 *
 * common/ holds what all three need, and this header declares their shared
 * state. A process has one device, and one lock protects all of it. Functions
 * that can fail return a negative errno, as the kernel's do.
 */

#pragma once

#include "common/device.h"
#include "common/options.h"

/* Running counts of what the program and the GPU have done. crocus_sim_state()
 * reports them to tests.
 */
struct tally {
   uint64_t perf_ioctls, stream_reads, stream_opens;
   atomic_ullong sysfs_opens, perf_file_opens;
   uint64_t bos, bo_B, peak_bo_B, mappings;
   uint64_t batches, command_B, stalls, rpcs, draws, dispatches, blits;
   uint64_t violations, resets, full_resets, preemptions, gpu_busy_ns,
      idle_at_monotonic_ns;
   uint64_t closed_streams_open_ns;
   uint64_t charged_open_ns, charged_enable_ns, charged_close_ns;
};

struct sim {
   /* The process that owns the simulated device; 0 until the device is first
    * used.
    */
   pid_t pid;

   const struct device *device;
   unsigned subslices, eus;

   /* The numbers of EUs (shader cores) and subslices (groups of EUs) that have
    * power now. Opening an i915 perf stream can switch some of them off.
    */
   unsigned active_subslices, active_eus;

   struct tally tally;
   FILE *log;

   /* Wakes the program's threads that are blocked in a call into the simulator.
    * It is broadcast when a fence signals, a sync object gets a fence, or the
    * i915 perf stream finishes starting.
    */
   pthread_cond_t progress;

   struct {
      uint64_t monotonic_ns, gpu_ns, speed;
   } clock_base;
   uint64_t timestamp_base;

   /* Removes the simulator's temporary files. sim_die() calls it, unless it is
    * NULL, before ending the process.
    */
   void (*clean_up)(void);
};

extern struct sim sim;

/* Prints the message to stderr, and ends the process with status 2. */
_Noreturn void sim_die(const char *format, ...) PRINTF(1, 2);

/* Allocates zeroed memory. Ends the process if the allocation fails. */
void *sim_alloc(size_t size_B);

/* Grows an array of `count` elements by one zeroed element, and returns the
 * array's new address.
 */
void *sim_append(void *array, size_t count, size_t element_B);

/* Zeroes a struct that a forked child has inherited from its parent, so that
 * the child can start a simulated GPU of its own. The memory that the struct
 * points to is not freed.
 */
void sim_abandon(void *state, size_t size_B);

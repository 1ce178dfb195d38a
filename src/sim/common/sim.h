/* SPDX-License-Identifier: MIT */

/* The state that all layers share.
 *
 * The simulator has three layers, and each calls only those below it:
 *
 *    shim/   libc: catches the process's calls and starts the device
 *    i915/   the kernel driver: files, objects, scheduling and perf streams
 *    gpu/    the chip: command streamer, pipeline, counters and OA unit
 *
 * common/ holds what all three need. A process has one device, and one lock
 * covers all of it. Functions that can fail return a negative errno, as the
 * kernel's do.
 */

#pragma once

#include "common/device.h"
#include "common/options.h"

/* Counts that the state reports. */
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
   pid_t pid; /* 0 until first use */
   const struct device *device;
   unsigned subslices, eus;
   unsigned active_subslices, active_eus; /* an open stream can gate some off */
   struct tally tally;
   FILE *log;
   pthread_cond_t progress; /* a job has retired, or a fence was attached */
   struct {
      uint64_t monotonic_ns, gpu_ns, speed;
   } clock_base;
   uint64_t timestamp_base;
   void (*clean_up)(void); /* called by sim_die() */
};

extern struct sim sim;

_Noreturn void sim_die(const char *format, ...) PRINTF(1, 2);
/* Zeroed memory; ends the process if there is none. */
void *sim_alloc(size_t size_B);
/* Returns the array with room for one more element, which is zeroed. */
void *sim_append(void *array, size_t count, size_t element_B);
/* Zeroes state that a forked child has inherited from its parent. */
void sim_abandon(void *state, size_t size_B);

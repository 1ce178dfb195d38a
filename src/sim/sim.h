/* SPDX-License-Identifier: MIT */

/* What every part of the simulator shares: the device, the options, the clock
 * and the log.
 *
 * The parts above it are the shim (shim.h), which catches libc calls, the
 * kernel (kernel.h) and the chip (gpu.h, oa.h). One lock covers them all.
 * Functions that can fail return a negative errno, as the kernel's do.
 */

#pragma once

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/types.h>

#define EXPORT       __attribute__((visibility("default")))
#define PRINTF(f, a) __attribute__((format(printf, f, a)))
#define COUNT_OF(a)  (sizeof(a) / sizeof((a)[0]))
#define BIT(n)       (UINT64_C(1) << (n))
#define NEVER        UINT64_MAX
#define NS_PER_US    UINT64_C(1000)
#define NS_PER_MS    UINT64_C(1000000)
#define NS_PER_S     UINT64_C(1000000000)
#define NS_PER_TICK  80
#define PAGE_B       UINT64_C(4096)

static inline uint32_t
bits(uint32_t dword, unsigned high, unsigned low)
{
   return (dword >> low) & (BIT(high - low + 1) - 1);
}

struct device {
   const char *name;
   const char *chipset; /* as in Intel's XML; NULL without an OA unit */
   uint16_t pci_id;
   unsigned verx10;
   unsigned slices, subslices_per_slice, eus_per_subslice, threads_per_eu;
   unsigned min_mhz, max_mhz;
   unsigned memory_B_per_clock;
   bool has_llc;
};

const struct device *device_find(const char *name);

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
enum malformed {
   MALFORMED_NONE,
   MALFORMED_ZERO_SIZE,
   MALFORMED_SHORT,
   MALFORMED_OVERSIZE,
   MALFORMED_UNKNOWN_TYPE,
   MALFORMED_TRUNCATED,
};

/* All fields are 64 bits wide so that one table can set them. */
struct options {
   uint64_t fatal, capable, revision, ring;
   uint64_t speed, idle_speed, mhz, wrap_lead_ns, rates;
   uint64_t draw_time_ns, next_draw_ns, long_count, long_time_ns;
   uint64_t enable_cost_ns, context_cost_ns;

   uint64_t foreign_ns, oa_held, race_open, race_add;
   uint64_t lose_reports, lose_every, lose_after_ns, report_delay_ns, mute;
   uint64_t malformed, eintr_reads, eintr_ioctls, eintr_every;
   uint64_t reset, reset_batch;
   uint64_t fail_create, fail_map, fail_stream, fail_count;

   /* What no source settles. 1 is the outcome that is harder on a client. */
   uint64_t restart_zeroes, foreign_stops_timer, foreign_rpc_dropped;
   uint64_t demoted_drops_writes, oa_pointers_hidden, rpc_off_hangs;
   uint64_t newest_waits, idle_stops_clock, resubmit_report;
   uint64_t gen4_shared_statistics, gen4_srm_dropped, gen4_slow_timestamp;
};

void options_set_defaults(void);
bool options_apply(const char *text);

/* Counts a "next N" option down; true while it lasts. */
static inline bool
option_take(uint64_t *remaining)
{
   if (*remaining == 0)
      return false;
   if (*remaining != NEVER)
      --*remaining;
   return true;
}

/* Counts an "Nth from now" option down; true on that call. */
static inline bool
option_due(uint64_t *countdown)
{
   return *countdown && --*countdown == 0;
}

struct tally {
   uint64_t perf_ioctls, stream_reads, stream_opens;
   atomic_ullong sysfs_opens, perf_file_opens;
   uint64_t bos, bo_B, peak_bo_B, mappings;
   uint64_t batches, command_B, stalls, rpcs, draws, dispatches, blits;
   uint64_t violations, resets, gpu_busy_ns, idle_at_monotonic_ns;
   uint64_t charged_open_ns, charged_enable_ns, charged_close_ns;
};

struct sim {
   pid_t pid; /* 0 until first use */
   const struct device *device;
   unsigned subslices, eus;
   struct tally tally;
   FILE *log;
   pthread_cond_t progress; /* a job has retired, or a fence was attached */
   struct {
      uint64_t monotonic_ns, gpu_ns, speed;
   } clock_base;
   uint64_t timestamp_base;
};

extern struct sim sim;
extern struct options options;

/* The first sim_lock() starts the device. */
void sim_lock(void);
void sim_unlock(void);
void sim_yield(void);
void sim_cond_init(pthread_cond_t *cond);
/* False once the deadline, on CLOCK_MONOTONIC, has passed. */
bool sim_wait(pthread_cond_t *cond, uint64_t deadline_ns);
void sim_sleep(uint64_t duration_ns);
_Noreturn void sim_die(const char *format, ...) PRINTF(1, 2);
void *sim_alloc(size_t size_B);
/* Zeroes state that a child has inherited. */
void sim_abandon(void *state, size_t size_B);

/* GPU time, in nanoseconds since the device started. */
uint64_t monotonic_ns(void);
uint64_t clock_now_ns(void);
void clock_restart(uint64_t gpu_ns, uint64_t speed);
uint64_t clock_to_monotonic_ns(uint64_t gpu_ns);
uint64_t clock_ticks(uint64_t gpu_ns);
uint64_t clock_timestamp_register(uint64_t gpu_ns);

/* An event is log_begin(), any number of fields, then log_end(). log_begin()
 * is false when there is no log.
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
void violation(const char *kind, const char *format, ...) PRINTF(2, 3);

/* SPDX-License-Identifier: MIT */

/* The chip: it runs one job at a time, which the kernel chooses.
 *
 * The command streamer has a time of its own, and a command takes effect only
 * once the clock has reached it. The streamer runs ahead of the one piece of
 * work in the pipeline unless a command makes it wait, so a snapshot without a
 * stall sees that work half done.
 */

#pragma once

#include "gpu/context_image.h"
#include "gpu/wiring.h"

/* A buffer at its GPU address. */
struct binding {
   uint64_t address, size_B;
   uint8_t *memory;
   void *owner; /* the kernel's object */
};

enum post_sync_operation {
   WRITE_NOTHING,
   WRITE_IMMEDIATE,
   WRITE_DEPTH_COUNT,
   WRITE_TIMESTAMP,
};

/* A PIPE_CONTROL's write, which follows the work down the pipeline. */
struct post_sync {
   enum post_sync_operation operation;
   uint8_t *memory;
   uint64_t address, immediate;
};

/* The draw, dispatch or blit in the pipeline. */
struct work {
   bool running;
   uint64_t start_ns, end_ns;
   uint64_t counts[COUNTERS], counted[COUNTERS];
   uint64_t statistics[STATISTICS], statistics_counted[STATISTICS];
   uint64_t *statistics_totals;
   struct post_sync post_syncs[16];
   unsigned post_sync_count;
};

enum job_kind {
   JOB_BATCH,
   JOB_FOREIGN, /* another process's work */
   JOB_HANG,    /* another process's batch that hangs */
   JOB_CONFIG,  /* loads a metric set */
};

struct job {
   enum job_kind kind;
   struct hw_context *context; /* NULL for the kernel's or another process's */
   uint64_t submit_ns, start_ns;
   bool started, suspended;
   bool ending;       /* no command is left, but work may still be running */
   bool opens_stream; /* JOB_CONFIG */

   uint64_t duration_ns;  /* JOB_FOREIGN, JOB_CONFIG */
   struct wiring *wiring; /* JOB_CONFIG */

   uint64_t serial;
   const uint32_t *first, *first_end; /* for a replay */
   const uint32_t *next, *end;
   const uint32_t *return_next, *return_end; /* from a second-level batch */
   const uint32_t *hang_at;
   bool unprivileged, hung;
   unsigned jumps, resubmissions;
   char uuid_at_submit[UUID_LENGTH + 1];
   uint64_t oa_restarts_at_submit;
   /* The options at submission, so that a test can change them at once. */
   uint64_t draw_time_ns, long_count, long_time_ns;

   bool no_preempt; /* runs with arbitration off, so nothing preempts it */
   /* When the rival of `preempt` or `preempt_store` arrives, or NEVER. */
   uint64_t forced_preemption_ns;
   struct work suspended_work;
   uint64_t suspended_ns;
   bool suspended_work_since_stall, suspended_just_stalled;

   unsigned binding_count;
   struct binding *bindings; /* sorted by address */
};

/* On Haswell a stall does not wait for the last of the work. That takes a stall
 * with a post-sync write, and then a load from its address or eight stores.
 */
struct end_of_pipe {
   bool incomplete;
   const uint8_t *written; /* by the last such stall since the work, or NULL */
   unsigned stores;        /* since that stall */
};

struct gpu {
   uint64_t now_ns;        /* how far counters and reports have got */
   uint64_t streamer_ns;   /* when the next command may run */
   struct job *job;        /* the one running */
   uint64_t loaded_id;     /* of the last context to run; 0 for a foreign one */
   uint64_t save_ns;       /* of a preemption, which the next job waits out */
   const char *hang_cause; /* until the kernel has seen the hang */
   struct work work;
   bool work_since_stall; /* work was issued after the last stall */
   struct end_of_pipe end_of_pipe;
   bool just_stalled; /* the last command was a stall that wrote nothing */
   uint32_t noop_id;
   struct context_image shared_image;
   /* The first batch that these options apply to. */
   uint64_t next_draw_from, reset_from, preempt_from;
};

extern struct gpu gpu;

/* NULL unless the whole range lies in one buffer of the running job. */
uint8_t *gpu_memory(uint64_t address, uint64_t size_B, uint64_t *available_B);
/* The image that holds the running job's pipeline statistics. */
struct context_image *statistics_image(void);
/* How far the running job may get: limit_ns, unless a rival comes first. */
uint64_t gpu_job_limit_ns(uint64_t limit_ns);
/* Counts a preemption option down, and lets the rival come at that time. */
void gpu_count_towards_preemption(uint64_t *countdown, uint64_t at_ns);
void gpu_hang(const char *cause);
/* Records something that would hang or silently break a real GPU. */
void violation(const char *kind, const char *format, ...) PRINTF(2, 3);

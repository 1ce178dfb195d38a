/* SPDX-License-Identifier: MIT */

/* The gpu/ folder simulates the chip. It executes the commands of a batch and
 * moves the counters, but draws nothing: tests need exact counts and realistic
 * ordering, not images. It runs one job at a time, chosen by the kernel layer.
 *
 * Two times are tracked. gpu.streamer_ns is when the command streamer, which
 * reads the batch, executes its next command. gpu.now_ns is how far the
 * pipeline and the counters have advanced. The pipeline holds one draw,
 * dispatch or blit at a time, called the "work". As on real hardware, the
 * streamer goes on to later commands while the work runs, unless a command
 * makes it wait (a stall). So counters that are read without a stall show the
 * work half done.
 */

#pragma once

#include "gpu/context_image.h"
#include "gpu/wiring.h"

/* A buffer that a job can access, with the GPU address that it has in that job.
 */
struct binding {
   uint64_t address, size_B;
   uint8_t *memory;

   /* The struct bo that owns `memory`. */
   void *owner;
};

enum post_sync_operation {
   WRITE_NOTHING,
   WRITE_IMMEDIATE,
   WRITE_DEPTH_COUNT,
   WRITE_TIMESTAMP,
};

/* The write that a PIPE_CONTROL command makes once the draws before it have
 * finished. Intel calls it a post-sync operation.
 */
struct post_sync {
   enum post_sync_operation operation;
   uint8_t *memory;
   uint64_t address, immediate;
};

/* The draw, dispatch or blit that the pipeline is executing. `counts` is all
 * that it will add to the performance counters, and `counted` what it has added
 * so far. `statistics` and `statistics_counted` are the same for the pipeline
 * statistics.
 */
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
   JOB_FOREIGN, /* work of another process */
   JOB_HANG,    /* a batch of another process that hangs the GPU */
   JOB_CONFIG,  /* the kernel programs the counter hardware */
};

struct job {
   enum job_kind kind;

   /* The context that the job runs in. NULL if it runs in the kernel's own
    * context or belongs to another process.
    */
   struct hw_context *context;

   uint64_t submit_ns, start_ns;
   bool started, suspended;

   /* All commands have been executed, but the last draw may still be running.
    */
   bool ending;

   /* For JOB_CONFIG: true if the job is part of opening an i915 perf stream,
    * and false if it changes the counters of an open one.
    */
   bool opens_stream;

   /* How long a JOB_FOREIGN or a JOB_CONFIG takes. */
   uint64_t duration_ns;

   /* For JOB_CONFIG: what each counter will count once the job has run. */
   struct wiring *wiring;

   uint64_t serial;

   /* The start and end of the batch, kept so that it can be run again after a
    * GPU reset.
    */
   const uint32_t *first, *first_end;

   const uint32_t *next, *end;

   /* Where execution continues when a second-level batch (a called batch) ends.
    * NULL outside such a batch.
    */
   const uint32_t *return_next, *return_end;

   /* The command at which the simulator option reset_batch hangs the GPU, or
    * NULL.
    */
   const uint32_t *hang_at;

   bool unprivileged, hung;
   unsigned jumps, resubmissions;
   char uuid_at_submit[UUID_LENGTH + 1];
   uint64_t oa_restarts_at_submit;

   /* Copies of the simulator options of the same names, made when the batch was
    * submitted. A test can therefore change the options right after a
    * submission, without waiting for the batch to run.
    */
   uint64_t draw_time_ns, long_count, long_time_ns;

   /* Nothing can preempt this batch, because it was submitted under a perf
    * stream with the HOLD_PREEMPTION property.
    */
   bool no_preempt;

   /* The GPU time at which the option `preempt` or `preempt_store` makes
    * another process preempt this batch, or NEVER.
    */
   uint64_t forced_preemption_ns;
   struct work suspended_work;
   uint64_t suspended_ns;
   bool suspended_work_since_stall, suspended_just_stalled;

   unsigned binding_count;

   /* The job's buffers, sorted by GPU address. */
   struct binding *bindings;
};

/* Tracks an end-of-pipe sync on Haswell, where an ordinary stall does not wait
 * for the very end of a draw. The sync starts with a PIPE_CONTROL that both
 * stalls and writes to memory. It is complete after a register load from the
 * written address, or after eight MI_STORE_DATA_IMM commands.
 */
struct end_of_pipe {
   bool incomplete;

   /* The memory that the last stalling PIPE_CONTROL since the draw wrote to, or
    * NULL if there was no such command.
    */
   const uint8_t *written;

   /* The number of MI_STORE_DATA_IMM commands since `written` was set. */
   unsigned stores;
};

struct gpu {
   /* The time on the GPU's clock up to which the counters have been simulated.
    */
   uint64_t now_ns;

   /* The GPU time at which the next command can be executed. */
   uint64_t streamer_ns;

   /* The running job, or NULL. */
   struct job *job;

   /* The hw_context_id() of the context that ran last; 0 if it was the kernel's
    * or another process's.
    */
   uint64_t loaded_id;

   /* The context-switch time that is left over from a preemption. The next job
    * starts this much later.
    */
   uint64_t save_ns;

   /* Why the GPU has hung. It is set from the hang until the kernel layer has
    * reset the GPU, and is NULL otherwise.
    */
   const char *hang_cause;

   struct work work;

   /* A draw, dispatch or blit has started since the command streamer last
    * stalled to wait for the pipeline.
    */
   bool work_since_stall;

   struct end_of_pipe end_of_pipe;

   /* The previous command was a PIPE_CONTROL that stalled and wrote nothing. */
   bool just_stalled;

   uint32_t noop_id;

   /* Holds the pipeline statistics of jobs without a context, and of all jobs
    * under the simulator option gen4_shared_statistics.
    */
   struct context_image shared_image;

   /* Each is the serial number of the first batch that a simulator option
    * applies to: next_draw, reset, and preempt or preempt_store, respectively.
    * Batches that were already queued when the option was set are not affected.
    */
   uint64_t next_draw_from, reset_from, preempt_from;
};

extern struct gpu gpu;

/* Translates a GPU address to a CPU pointer. Returns NULL unless the whole
 * range lies in one buffer of the running job. If available_B is not NULL, it
 * receives the number of bytes from the address to the end of that buffer.
 */
uint8_t *gpu_memory(uint64_t address, uint64_t size_B, uint64_t *available_B);

/* Returns the saved context state that holds the running job's pipeline
 * statistics.
 */
struct context_image *statistics_image(void);

/* Returns the GPU time up to which the running job may run: limit_ns, or less
 * if an option forces a preemption before then.
 */
uint64_t gpu_job_limit_ns(uint64_t limit_ns);

/* Subtracts 1 from *countdown, the value of the simulator option `preempt` or
 * `preempt_store`. When it reaches 0, arranges for another process to preempt
 * the running batch at the time at_ns on the GPU's clock.
 */
void gpu_count_towards_preemption(uint64_t *countdown, uint64_t at_ns);
void gpu_hang(const char *cause);

/* Logs a violation: something that the program did which would hang or silently
 * break a real GPU. With the option `fatal`, it also aborts the process.
 */
void violation(const char *kind, const char *format, ...) PRINTF(2, 3);

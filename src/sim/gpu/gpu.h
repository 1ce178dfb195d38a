/* SPDX-License-Identifier: MIT */

/* The gpu/ folder simulates the chip. It executes the commands of a batch and
 * moves the counters, but draws nothing: tests need exact counts and realistic
 * ordering, not images. It runs one job (usually a batch) at a time, chosen by
 * the simulated kernel in i915/.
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

/* A buffer that one batch can access, with the GPU address that it has for that
 * batch.
 */
struct binding {
   uint64_t address, size_B;
   uint8_t *memory;

   /* The simulated kernel's buffer object (struct bo) that owns `memory`. */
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

   /* True once the job has no more commands to execute. It finishes when its
    * last draw has ended and its writes have reached memory.
    */
   bool ending;

   /* True for a job that loads a counter configuration as part of opening an
    * i915 perf stream. Such a job selects, for every context, the events that
    * the shader cores count. Before Gen12, a later load on the open stream
    * changes that selection only for the context that the stream measures.
    */
   bool opens_stream;

   /* How long the job takes, if it has no commands to execute: that is, if it
    * is another process's work or loads a counter configuration.
    */
   uint64_t duration_ns;

   /* For a job that loads a counter configuration (JOB_CONFIG): what each
    * counter will count once the job has run.
    */
   struct wiring *wiring;

   uint64_t serial;

   /* The start and end of the batch, kept so that it can be run again after a
    * GPU reset.
    */
   const uint32_t *first, *first_end;

   const uint32_t *next, *end;

   /* A batch can call another batch like a subroutine (a second-level batch).
    * While the called batch runs, these are the caller's next command and its
    * end. Otherwise return_next is NULL.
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

   /* Copies of the simulator options draw_time, long_count and long_time, which
    * force the duration of draws. They are taken when the batch is submitted,
    * so that a test can change the options without affecting batches that are
    * still queued.
    */
   uint64_t draw_time_ns, long_count, long_time_ns;

   /* True if nothing can preempt this batch. A program asks for that by opening
    * its i915 perf stream, the descriptor that turns the counters on, with the
    * HOLD_PREEMPTION property.
    */
   bool no_preempt;

   /* The time on the simulated GPU's clock at which another process will
    * preempt this batch because a test asked for that, with the simulator
    * option `preempt` or preempt_store. NEVER if no such preemption is due.
    */
   uint64_t forced_preemption_ns;
   struct work suspended_work;
   uint64_t suspended_ns;
   bool suspended_work_since_stall, suspended_just_stalled;

   unsigned binding_count;

   /* The buffers that the job can access, sorted by GPU address for a binary
    * search.
    */
   struct binding *bindings;
};

/* Tracks whether a Haswell batch has waited for the very end of its last draw,
 * without which the counters miss part of that draw. An ordinary stall is not
 * enough. The full wait, an "end-of-pipe sync", starts with a PIPE_CONTROL that
 * both stalls and writes to memory. It is complete after a register load from
 * the written address, or after eight MI_STORE_DATA_IMM commands.
 */
struct end_of_pipe {
   bool incomplete;

   /* The address written by the latest PIPE_CONTROL that waited for the last
    * draw and also wrote to memory, or NULL if there has been none since that
    * draw. When the batch loads a register from this address, Haswell counts
    * the draw as completely finished.
    */
   const uint8_t *written;

   /* The number of MI_STORE_DATA_IMM commands since the PIPE_CONTROL that set
    * `written`. After eight of them, Haswell counts the last draw as completely
    * finished.
    */
   unsigned stores;
};

struct gpu {
   /* The time on the GPU's clock up to which the counters have been simulated.
    */
   uint64_t now_ns;

   /* The GPU time at which the next command can be executed. */
   uint64_t streamer_ns;

   /* The batch or other work that the GPU is executing, or NULL. */
   struct job *job;

   /* The hw_context_id() of the context that is loaded on the render engine,
    * which is the one that ran last; 0 if it was the kernel's or another
    * process's. A job of any other context needs a context switch.
    */
   uint64_t loaded_id;

   /* A delay that is left over from the last preemption: the time that saving
    * and restoring the preempted context takes. The next job that is put on the
    * GPU starts this much later.
    */
   uint64_t save_ns;

   /* Why the GPU has hung, as text for the log. It is set from the hang until
    * the simulated kernel has reset the GPU, and is NULL otherwise.
    */
   const char *hang_cause;

   struct work work;

   /* True if a draw, dispatch or blit has started since the batch last waited
    * for such work to finish. Reading counters in that state is logged as a
    * driver mistake.
    */
   bool work_since_stall;

   struct end_of_pipe end_of_pipe;

   /* True if the previous command was a PIPE_CONTROL that waited for earlier
    * draws and wrote nothing. In compute mode, Gen9 requires such a command
    * right before each PIPE_CONTROL that writes.
    */
   bool just_stalled;

   uint32_t noop_id;

   /* Holds the pipeline statistics that belong to none of the program's
    * contexts: those of other processes' work and, under the simulator option
    * gen4_shared_statistics, those of all work on Gen4 and Gen5.
    */
   struct context_image shared_image;

   /* Some simulator options act on a later draw or command, but must skip the
    * batches that were already queued when they were set. These members hold
    * the number of the first batch to act on: next_draw_from for the option
    * next_draw, reset_from for `reset`, and preempt_from for `preempt` and
    * preempt_store.
    */
   uint64_t next_draw_from, reset_from, preempt_from;
};

extern struct gpu gpu;

/* Translates a GPU address to a CPU pointer. Returns NULL unless the whole
 * range lies in one buffer of the running batch. If available_B is not NULL, it
 * receives the number of bytes from the address to the end of that buffer.
 */
uint8_t *gpu_memory(uint64_t address, uint64_t size_B, uint64_t *available_B);

/* Returns the struct that holds the pipeline statistics of the work that the
 * GPU is running. Normally that is the saved state of the work's context. It is
 * gpu.shared_image if the work belongs to the kernel or to another process, or
 * if the simulator option gen4_shared_statistics makes all contexts share their
 * statistics.
 */
struct context_image *statistics_image(void);

/* Returns the time on the simulated GPU's clock up to which the running batch
 * may run: limit_ns, or less if a simulator option forces a preemption before
 * then.
 */
uint64_t gpu_job_limit_ns(uint64_t limit_ns);

/* The simulator options `preempt` and `preempt_store` force a preemption at the
 * Nth draw or store from now. Call this for each such command, with `countdown`
 * pointing at the option. At the Nth command, this function arranges for
 * another process to preempt the running batch at the time at_ns on the GPU's
 * clock.
 */
void gpu_count_towards_preemption(uint64_t *countdown, uint64_t at_ns);
void gpu_hang(const char *cause);

/* Logs a violation: something that the program did which would hang or silently
 * break a real GPU. With the option `fatal`, it also aborts the process.
 */
void violation(const char *kind, const char *format, ...) PRINTF(2, 3);

/* SPDX-License-Identifier: MIT */

/* Starts, runs, preempts and finishes jobs on the simulated GPU. The scheduler
 * in i915/ decides which job runs, and calls these functions.
 */

#pragma once

#include "gpu/gpu.h"

void engine_init(void);

/* Switches to the job's context and starts the job, at the GPU time
 * gpu.streamer_ns.
 */
void engine_start(struct job *job);

/* Runs the job until the simulated GPU's clock reaches limit_ns. Returns 0 if
 * the job has finished, and otherwise the time at which it can continue.
 */
uint64_t engine_run(struct job *job, uint64_t limit_ns);

/* Takes a finished or hung job off the GPU. Pass true for `idles` if the render
 * engine has no other job to run straight afterwards.
 */
void engine_finish(struct job *job, bool idles);

/* Advances the pipeline and the counters to the GPU time limit_ns. Returns the
 * GPU time at which the next write to memory is due, or NEVER if none is
 * pending.
 */
uint64_t engine_advance(uint64_t limit_ns);

/* Stops the running batch and moves it back to its first command, so that it
 * can be run again after a GPU reset.
 */
void engine_rewind(struct job *job);

/* Preempts the running batch at the time at_ns on the simulated GPU's clock,
 * even in the middle of a draw. engine_resume() continues the batch.
 */
void engine_suspend(struct job *job, uint64_t at_ns, const char *cause);
void engine_resume(struct job *job);

/* Models the kernel submitting the running context to the GPU again, as it does
 * when more work is queued for it. The batch keeps running. The first
 * resubmission during a batch is a "lite restore", which does not reload the
 * context. From Gen9, any further one is a full reload.
 */
void engine_resubmit(void);

/* Stops the running batch and its current draw at the GPU time at_ns, and marks
 * the batch as hung.
 */
void engine_abort(const char *cause, uint64_t at_ns);

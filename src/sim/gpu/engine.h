/* SPDX-License-Identifier: MIT */

/* Starts, runs, preempts and finishes jobs on the simulated GPU. A job is a
 * batch of the program, another process's work, or the loading of a counter
 * configuration. The scheduler in i915/ decides which job runs, and calls these
 * functions.
 */

#pragma once

#include "gpu/gpu.h"

void engine_init(void);

/* Switches the simulated GPU to the job's context and starts the job (a batch
 * or other work). That happens at gpu.streamer_ns, the time at which the GPU
 * can take its next command.
 */
void engine_start(struct job *job);

/* Runs `job`, the batch or other work that engine_start() has put on the
 * simulated GPU, until that GPU's clock reaches limit_ns. Returns 0 if the job
 * has finished, and otherwise the time at which it can continue.
 */
uint64_t engine_run(struct job *job, uint64_t limit_ns);

/* Takes a finished or hung job (a batch or other work) off the simulated GPU.
 * Pass true for `idles` if the render engine has no other job to run straight
 * afterwards. As real hardware does on going idle, the GPU then writes a record
 * of its counters that has no context id.
 */
void engine_finish(struct job *job, bool idles);

/* Simulates the running draw and the counters until the simulated GPU's clock
 * reads limit_ns. The GPU's writes of PIPE_CONTROL results and of counter
 * values reach memory after a delay. Returns the time on that clock at which
 * this function must be called again for the next such write to arrive on time,
 * or NEVER if no write is pending.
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

/* Imitates the kernel submitting the running context to the GPU again, as it
 * does when more work is queued for it. The batch keeps running, but simulator
 * options can give this two side effects: the context's own clock
 * (CTX_TIMESTAMP) loses time, and the GPU writes a record of its counters. That
 * record has a valid context id only if the GPU fully reloads the context,
 * which from Gen9 it does at every resubmission during a batch except the
 * first.
 */
void engine_resubmit(void);

/* Stops the running batch and its current draw at the GPU time at_ns, and marks
 * the batch as hung.
 */
void engine_abort(const char *cause, uint64_t at_ns);

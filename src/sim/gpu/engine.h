/* SPDX-License-Identifier: MIT */

/* The life of a job on the GPU. The kernel decides which job runs. */

#pragma once

#include "gpu/gpu.h"

void engine_init(void);
/* Loads the job's context, at gpu.streamer_ns. */
void engine_start(struct job *job);
/* Runs the job up to limit_ns. Returns 0 if it is done, else when it can go
 * on.
 */
uint64_t engine_run(struct job *job, uint64_t limit_ns);
/* `idles` tells that no other job follows at once. */
void engine_finish(struct job *job, bool idles);
/* Lets the time up to limit_ns pass. Returns when the next write to memory is
 * due, or NEVER.
 */
uint64_t engine_advance(uint64_t limit_ns);

/* Stops the running batch, which can then be started again from its beginning.
 */
void engine_rewind(struct job *job);

/* Preempts the running batch, in the middle of its work if it has any. */
void engine_suspend(struct job *job, uint64_t at_ns, const char *cause);
void engine_resume(struct job *job);
/* Loads the running context again, without stopping its batch. The first time
 * in a batch that is a lite restore, and from Gen9 any later one a full reload.
 */
void engine_resubmit(void);
/* Cuts the running batch and its work short, as hung. */
void engine_abort(const char *cause, uint64_t at_ns);

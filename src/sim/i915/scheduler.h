/* SPDX-License-Identifier: MIT */

/* The simulated kernel's scheduler. A background thread runs the queued batches
 * and other jobs on the simulated GPU as time passes.
 */

#pragma once

#include "i915/request.h"

struct scheduler {

   bool thread_started;
   pthread_cond_t wake;
};

extern struct scheduler scheduler;

void scheduler_init(void);
void scheduler_submit(struct request *request);

/* Brings the simulated GPU up to the present moment on the calling thread,
 * without waiting for the background thread. Call it before reading or changing
 * the GPU's state. Afterwards gpu.now_ns is the current GPU time.
 */
void scheduler_catch_up(void);

/* Wakes the thread that simulates the GPU, so that it works out again when its
 * next event is due.
 */
void scheduler_wake(void);
void scheduler_update_speed(void);

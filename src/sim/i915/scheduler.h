/* SPDX-License-Identifier: MIT */

/* The thread that runs the queue as the clock advances. */

#pragma once

#include "i915/request.h"

struct scheduler {

   bool thread_started;
   pthread_cond_t wake;
};

extern struct scheduler scheduler;

void scheduler_init(void);
void scheduler_submit(struct request *request);

/* Does all that is due by now, after which gpu.now_ns is the present. */
void scheduler_catch_up(void);
/* Makes the thread look again at when it must next run. */
void scheduler_wake(void);
void scheduler_update_speed(void);

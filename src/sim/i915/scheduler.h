/* SPDX-License-Identifier: MIT */

/* The queue of requests, and the thread that runs it as the clock advances. */

#pragma once

#include "i915/request.h"

struct scheduler {
   TAILQ_HEAD(request_list, request) queue;
   uint64_t submitted, retired; /* numbers of batches */
   bool thread_started;
   pthread_cond_t wake;
};

extern struct scheduler scheduler;

void scheduler_init(void);
/* Queues the request behind `after`, or behind all if that is NULL. */
void scheduler_submit(struct request *request, struct request *after);
/* The request that the GPU is running, or NULL. */
struct request *scheduler_running(void);
/* Does all that is due by now, after which gpu.now_ns is the present. */
void scheduler_catch_up(void);
/* Makes the thread look again at when it must next run. */
void scheduler_wake(void);
void scheduler_update_speed(void);

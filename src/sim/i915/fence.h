/* SPDX-License-Identifier: MIT */

/* Fences, which tell that a request has finished. */

#pragma once

#include "common/sim.h"

struct request;

struct fence {
   unsigned refs;
   bool signalled;
   int fd; /* the eventfd behind its sync files, or -1 */
   struct request **waiters;
   unsigned waiter_count;
};

struct fence *fence_create(void);
/* These take NULL, which stands for a fence that has signalled. */
struct fence *fence_ref(struct fence *fence);
void fence_unref(struct fence *fence);
/* Replaces the reference in `slot`. */
void fence_assign(struct fence **holder, struct fence *fence);
bool fence_is_signalled(const struct fence *fence);
/* False if the deadline, on CLOCK_MONOTONIC, passes first. */
bool fence_wait(struct fence *fence, uint64_t deadline_ns);

void fence_signal(struct fence *fence);

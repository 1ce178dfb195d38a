/* SPDX-License-Identifier: MIT */

/* Fences, with which the simulated kernel waits for the GPU. Each batch or
 * other job has one, which signals when that job has finished.
 */

#pragma once

#include "common/sim.h"

struct request;

struct fence {
   unsigned refs;
   bool signalled;

   /* An eventfd that becomes readable when the fence signals, or -1 if none is
    * needed. A program that asks for the fence as a sync file gets a duplicate
    * of this descriptor.
    */
   int fd;

   struct request **waiters;
   unsigned waiter_count;
};

struct fence *fence_create(void);

/* A NULL fence counts as one that has already signalled. Every fence_*()
 * function accepts it, except fence_signal().
 */
struct fence *fence_ref(struct fence *fence);
void fence_unref(struct fence *fence);

/* Makes *holder refer to `fence`: takes a reference to the new fence, and drops
 * the reference to the old one.
 */
void fence_assign(struct fence **holder, struct fence *fence);
bool fence_is_signalled(const struct fence *fence);

/* Waits for the fence to signal. Returns false if deadline_ns, a
 * CLOCK_MONOTONIC time, passes first.
 */
bool fence_wait(struct fence *fence, uint64_t deadline_ns);

void fence_signal(struct fence *fence);

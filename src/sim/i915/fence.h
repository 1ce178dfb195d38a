/* SPDX-License-Identifier: MIT */

/* Fences. Each request has one, which signals when the request has finished. */

#pragma once

#include "common/sim.h"

struct request;

struct fence {
   unsigned refs;
   bool signalled;

   /* The eventfd that this fence's sync files are duplicates of, or -1 if there
    * is none.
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

/* SPDX-License-Identifier: MIT */

/* A thread that calls a function at a steady beat, for as long as that asks. */

#ifndef OA_POLLER_H
#define OA_POLLER_H

#include "c11/threads.h"
#include "util/u_queue.h"

/* It starts out as zeros. */
struct oa_poller {
   thrd_t thread;
   bool has_thread;
   struct util_queue_fence stop;

   int64_t period_ns;
   bool (*callback)(void *data); /* false ends the thread */
   void *data;
};

/* Only when no earlier thread will tick again. False if there can be no thread.
 *
 * From the first call on, the shared object that holds this code stays mapped,
 * because a program may dlclose() its GL library with a context still alive.
 */
bool oa_poller_start(struct oa_poller *poller, int64_t period_ns,
                     bool (*callback)(void *data), void *data);

/* Waits for the thread to end, if there is one. */
void oa_poller_stop(struct oa_poller *poller);

#endif

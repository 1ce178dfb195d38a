/* SPDX-License-Identifier: MIT */

/* A thread that calls a function at a steady beat, for as long as that asks. */

#ifndef OA_TICKER_H
#define OA_TICKER_H

#include "c11/threads.h"
#include "util/u_queue.h"

/* It starts out as zeros. */
struct oa_ticker {
   thrd_t thread;
   bool has_thread;
   struct util_queue_fence stop;

   int64_t period_ns;
   bool (*tick)(void *data); /* false ends the thread */
   void *data;
};

/* Only when no earlier thread will tick again. False if there can be no thread.
 *
 * From the first call on, the shared object that holds this code stays mapped,
 * because a program may dlclose() its GL library with a context still alive.
 */
bool oa_ticker_start(struct oa_ticker *ticker, int64_t period_ns,
                     bool (*tick)(void *data), void *data);

/* Waits for the thread to end, if there is one. */
void oa_ticker_stop(struct oa_ticker *ticker);

#endif

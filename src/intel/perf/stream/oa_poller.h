/* SPDX-License-Identifier: MIT */

/* A thread that calls a function periodically, until that returns false. */

#ifndef OA_POLLER_H
#define OA_POLLER_H

#include "c11/threads.h"
#include "util/u_queue.h"

/* A thread that calls "callback" every period_ns. Initialize it with zeros. */
struct oa_poller {
   thrd_t thread;
   bool has_thread;
   struct util_queue_fence stop;

   int64_t period_ns;
   bool (*callback)(void *data); /* returns false to end the thread */
   void *data;
};

/*
 * Starts a thread that calls callback(data) every period_ns, until the callback
 * returns false. If *poller was started before, the earlier thread must already
 * have made its last call. Returns false if no thread can be created.
 *
 * The first call also keeps the shared library that contains this code loaded
 * until the process exits. Otherwise a program could dlclose() its GL library
 * with a context still alive, which would unmap the code that the thread is
 * running.
 */
bool oa_poller_start(struct oa_poller *poller, int64_t period_ns,
                     bool (*callback)(void *data), void *data);

/* Stops the thread, if there is one, and waits for it to end. */
void oa_poller_stop(struct oa_poller *poller);

#endif

/* SPDX-License-Identifier: MIT */

/* Finds the function behind a `host` verdict. It reads the stack samples of the
 * thread that enqueues commands, for the intervals in which no command is
 * pending.
 */

#pragma once

#include "evidence.h"

struct host_time {
   const struct evidence *evidence;
   int64_t thread;  /* among stacks::threads */
   double until_ns; /* the end of what has been added */
   GArray *clues;   /* equal ones are merged from time to time */
   unsigned merged_length;
};

/* Returns false, with nothing to release, if that thread was not sampled. */
bool host_time_init(struct host_time *host, const struct evidence *evidence,
                    int64_t thread_id);

/* Adds an interval. Every device reports the same intervals, so time that has
 * been added before is skipped.
 */
void host_time_add(struct host_time *host, double from_ns, double to_ns);

/* Releases the struct, and adds a sentence to the list if a function is found.
 */
struct culprit host_time_finish(struct host_time *host, GPtrArray *figures);

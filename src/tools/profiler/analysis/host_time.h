/* SPDX-License-Identifier: MIT */

/* Finds the function that keeps a compute device waiting for the CPU. It reads
 * the stack samples of the thread that enqueues commands, for the intervals in
 * which no command is pending. */

#pragma once

#include "evidence.h"

struct host_time {
   const struct evidence *evidence;
   int64_t thread;  /* an index into the list of sampled threads */
   double until_ns; /* the end of the latest interval that was added */
   /* An array of struct clue: pieces of the thread's time with their call
    * stacks. Equal ones are merged from time to time. */
   GArray *clues;
   unsigned merged_length;
};

/* Prepares to read the stack samples of the thread with this id. Returns false,
 * with nothing to release, if the thread was not sampled. */
bool host_time_init(struct host_time *host, const struct evidence *evidence,
                    int64_t thread_id);

/* Adds to host->clues the stack samples of the thread that enqueues commands,
 * from an interval in which no command was pending. The caller passes the same
 * interval once for each compute device, so time that has been added before is
 * skipped. */
void host_time_add(struct host_time *host, double from_ns, double to_ns);

/* Returns the function in which the thread spent most of the intervals given to
 * host_time_add(), and frees what `host` holds. If a function is found, a
 * sentence about it is appended to `figures`, a list of texts for the
 * report. */
struct culprit host_time_finish(struct host_time *host, GPtrArray *figures);

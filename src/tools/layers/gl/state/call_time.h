/* SPDX-License-Identifier: MIT */

/*
 * Measures the time that a thread spends in the program's GL calls, and
 * attributes it to an activity such as drawing, compiling or waiting. A "lap"
 * is the thread's time since the previous such measurement.
 */

#pragma once

#include "capture/workers.h"
#include "context.h"

/* Call these before and after a draw. Each ends a lap and returns the current
 * time.
 */
uint64_t call_time_begin_work(void);
uint64_t call_time_end_work(struct context *context);

/* Call these before and after a GL call that is not a draw. call_time_end()
 * returns the call's duration. Both do nothing if the thread has no context.
 */
void call_time_begin(enum spool_activity activity);
uint64_t call_time_end(const struct timed_call *call);

/* Ends the lap of a flush, and attributes it to "activity". Time in which a
 * software renderer did the GPU's work inside the flush is counted separately.
 */
void call_time_end_flush(const struct context *context,
                         enum spool_activity activity);

static inline void
call_time_end_scope(const struct timed_call *call)
{
   call_time_end(call);
}

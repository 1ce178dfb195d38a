/* SPDX-License-Identifier: MIT */

/* Charges the thread's time in the program's GL calls to what it went on. */

#pragma once

#include "capture/workers.h"
#include "context.h"

/* These end the lap before a draw, and that of the draw. They return the time.
 */
uint64_t call_time_begin_work(void);
uint64_t call_time_end_work(struct context *context);

/* Around a call that is not a draw. The second returns the call's time. Both do
 * nothing without a context.
 */
void call_time_begin(enum spool_activity activity);
uint64_t call_time_end(const struct timed_call *call);

/* Ends the lap of a flush. Where the GPU's work was done in it, that is told
 * apart from the activity given.
 */
void call_time_end_flush(const struct context *context,
                         enum spool_activity activity);

static inline void
call_time_end_scope(const struct timed_call *call)
{
   call_time_end(call);
}

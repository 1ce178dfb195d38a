/* SPDX-License-Identifier: MIT */

/*
 * Measures the time that a thread spends in the program's GL calls, and
 * attributes it to an activity such as drawing, compiling or waiting. A "lap"
 * is the thread's time since the previous such measurement.
 */

#pragma once

#include "capture/clock.h"
#include "capture/workers.h"
#include "context.h"

/* The GL calls that set up a draw's state are too short to time one by one.
 * Instead, up to this much of the time before each draw is assumed to have been
 * spent in them, and is counted as drawing.
 */
#define STATE_CALLS_NS (2 * NS_PER_US)

/* "lap" is the time that the thread spent between its previous timed GL call
 * and a draw. Moves up to STATE_CALLS_NS of that time into the thread's total
 * for drawing, since it is assumed to have gone into the untimed GL calls that
 * set the draw's state.
 */
static inline void
call_time_take_state_calls(struct lap *lap)
{
   const uint64_t state_ns =
      lap->running_ns < STATE_CALLS_NS ? lap->running_ns : STATE_CALLS_NS;
   thread_time_sums()->ns[SPOOL_IN_DRAW] += state_ns;
   lap->ns -= state_ns;
}

/* Call this before a draw. It adds the time since the thread's previous timed
 * GL call to the total for the program's own code, apart from a small allowance
 * for GL calls that set state. This is the fast path of call_time_begin_work(),
 * and makes no system call. It returns the current time, or does nothing and
 * returns 0 if the thread's CPU clock has to be read first.
 */
static inline uint64_t
call_time_try_begin_work(void)
{
   struct lap lap;
   if (!thread_time_try_short_lap(&lap))
      return 0;
   call_time_take_state_calls(&lap);
   thread_time_sums()->ns[SPOOL_IN_PROGRAM] += lap.ns;
   return lap.end_ns;
}

/* Call these before and after a draw, to add the thread's time to its totals
 * for the frame. call_time_begin_work() counts the time since the previous
 * timed GL call as spent in the program's own code, apart from a small
 * allowance for GL calls that set state. call_time_end_work() counts the draw
 * call's time as drawing, compiling or GPU work. Both return the current time.
 */
uint64_t call_time_begin_work(void);
uint64_t call_time_end_work(struct context *context);

/* Call these before and after a GL call that is not a draw, to count its time
 * towards an activity such as uploading or waiting. call_time_end() returns the
 * call's duration. Both do nothing if the thread has no context.
 */
void call_time_begin(enum spool_activity activity);
uint64_t call_time_end(const struct timed_call *call);

/* Call this after glFlush(), to add the call's duration to the thread's total
 * for "activity". Any time in which the call blocked, or in which a software
 * renderer seems to have rendered inside it, is counted as time for the GPU
 * (SPOOL_IN_GPU) instead.
 */
void call_time_end_flush(const struct context *context,
                         enum spool_activity activity);

static inline void
call_time_end_scope(const struct timed_call *call)
{
   call_time_end(call);
}

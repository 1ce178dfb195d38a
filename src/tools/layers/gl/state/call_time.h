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

/* The calls that set a draw's state are too short to time. Up to this much of
 * the time before each draw is assumed to be theirs.
 */
#define STATE_CALLS_NS (2 * NS_PER_US)

/* "lap" is the time that the thread spent before a draw. Takes up to
 * STATE_CALLS_NS out of it and counts that as drawing, since it is assumed to
 * have gone into setting the draw's state.
 */
static inline void
call_time_take_state_calls(struct lap *lap)
{
   const uint64_t state_ns =
      lap->running_ns < STATE_CALLS_NS ? lap->running_ns : STATE_CALLS_NS;
   thread_time_sums()->ns[SPOOL_IN_DRAW] += state_ns;
   lap->ns -= state_ns;
}

/* The fast path of call_time_begin_work(), for when little time has passed
 * since the thread's time was last accounted for. Returns the current time, or
 * 0 if the fast path does not apply.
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

/* Call these before and after a draw. The first counts the thread's time since
 * it was last accounted for as the program's own, apart from an allowance for
 * setting state. The second counts the draw call's time as drawing, compiling
 * or GPU work. Both return the current time.
 */
uint64_t call_time_begin_work(void);
uint64_t call_time_end_work(struct context *context);

/* Call these before and after a GL call that is not a draw, to count its time
 * towards an activity such as uploading or waiting. call_time_end() returns the
 * call's duration. Both do nothing if the thread has no context.
 */
void call_time_begin(enum spool_activity activity);
uint64_t call_time_end(const struct timed_call *call);

/* Call this after a flush, to count its time towards "activity". If the flush
 * blocked, or a software renderer seems to have rendered inside it, that time
 * is counted as SPOOL_IN_GPU instead.
 */
void call_time_end_flush(const struct context *context,
                         enum spool_activity activity);

static inline void
call_time_end_scope(const struct timed_call *call)
{
   call_time_end(call);
}

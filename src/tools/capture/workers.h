/* SPDX-License-Identifier: MIT */

/*
 * Accounts for the API calls of "workers": threads that never end a frame, such
 * as one that uploads textures in the background.
 *
 * The bytes that workers transfer are added to the frame in progress. Their
 * time is added only to the extent that the thread which draws the frame waited
 * for them. A sleep of that thread counts as such a wait if it ends just after
 * the workers' last call.
 */

#pragma once

#include "culprits.h"
#include "thread_time.h"

/* Call these before and after a timed API call, in any thread. They record the
 * calls of background threads, so that a frame which waits for those can be
 * blamed on them. "lap" is the time that the call took, which
 * workers_end_call() also adds to the calling thread's totals.
 */
void workers_begin_call(void);
void workers_end_call(const struct timed_call *call, const struct lap *lap);

/* Declares that the calling thread ends frames, so that workers_begin_call()
 * does not take it for a background thread, whose calls are added to another
 * thread's frame.
 */
void workers_exclude_thread(void);

/* Adds "lap", a stretch of time in the program's own code, to the calling
 * thread's totals. If the thread slept while waiting for other threads' API
 * calls, the sleep counts as time in those calls.
 */
void workers_charge_program(const struct lap *lap);

/* Accounts for the time since the last thread_time_lap() as time in the
 * program's own code. Returns the current time.
 */
static inline uint64_t
workers_leave_program(void)
{
   const struct lap lap = thread_time_lap();
   workers_charge_program(&lap);
   return lap.end_ns;
}

/* Call this when the calling thread ends a frame. It adds the bytes that
 * background threads have transferred, and that no frame has counted yet, to
 * the calling thread's frame. It does not add their time.
 */
void workers_end_frame(void);

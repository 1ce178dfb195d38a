/* SPDX-License-Identifier: MIT */

/*
 * Accounts for the API calls of "workers": threads that never end a frame, such
 * as one that uploads textures in the background.
 *
 * The bytes that workers transfer are added to the frame in progress. Their
 * time is added only as far as the frame's own thread waited for them. A sleep
 * of that thread counts as such a wait if it ends just after the workers' last
 * call.
 */

#pragma once

#include "culprits.h"
#include "thread_time.h"

/* Call these before and after a timed API call, in any thread.
 * workers_end_call() also charges the lap to the calling thread.
 */
void workers_begin_call(void);
void workers_end_call(const struct timed_call *call, const struct lap *lap);

/* Declares that the calling thread ends frames, and so is not a worker. */
void workers_exclude_thread(void);

/* Charges a lap that was spent in the program's own code. */
void workers_charge_program(const struct lap *lap);

/* Ends and charges such a lap, and returns the current time. */
static inline uint64_t
workers_leave_program(void)
{
   const struct lap lap = thread_time_lap();
   workers_charge_program(&lap);
   return lap.end_ns;
}

/* Adds the workers' remaining bytes, but not their time, to the calling
 * thread's frame.
 */
void workers_end_frame(void);

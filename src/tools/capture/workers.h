/* SPDX-License-Identifier: MIT */

/*
 * The timed calls of threads that end no frames, such as a loader's uploads.
 *
 * Their bytes go to the frame that is under way. Their time does so only as far
 * as the frame's thread has waited for them, which shows when its sleep ends
 * just as the last of those calls does.
 */

#pragma once

#include "culprits.h"
#include "thread_time.h"

/* Around a timed call of any thread. The second also charges it. */
void workers_begin_call(void);
void workers_end_call(const struct timed_call *call, const struct lap *lap);

/* The calling thread works on frames, and is no worker from now on. */
void workers_exclude_thread(void);

/* Charges a lap in the program's own code. */
void workers_charge_program(const struct lap *lap);

/* Ends such a lap, and returns the time. */
static inline uint64_t
workers_leave_program(void)
{
   const struct lap lap = thread_time_lap();
   workers_charge_program(&lap);
   return lap.end_ns;
}

/* Gives the thread's frame the bytes that nobody has waited for. */
void workers_end_frame(void);

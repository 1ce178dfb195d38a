/* SPDX-License-Identifier: MIT */

/*
 * Finds the loops that wait for another thread by polling, such as
 *
 *    while (!job->done)
 *       usleep(500);      (or sched_yield(), or the pause instruction)
 *
 * A frame limiter has much the same stack samples. But a limiter that spins
 * reads the clock, and a polling loop that spins need not. A loop that sleeps
 * is told by the other threads: it polls if it lasts for as long as some thread
 * works, and ends when that thread comes to rest.
 */

#pragma once

#include "code_map.h"

/* For each responsible stack, whether it is such a loop. The caller frees the
 * array.
 */
bool *polling_loops_find(const struct code_map *map);

/* How well one thread's work matches the time for which another one waited. */
enum wait_fit {
   FIT_SLEEPS,  /* it slept during the wait, so it follows its own clock */
   FIT_NONE,    /* it worked for too little of the wait, or rested during it */
   FIT_WORKS,   /* it worked throughout, and was not seen to stop */
   FIT_FINISHES /* it worked throughout, and stopped as the wait ended */
};

enum wait_fit fit_to_wait_of(const struct code_map *map, int64_t thread,
                             double from_ns, double to_ns);

/* SPDX-License-Identifier: MIT */

/*
 * Finds the loops that wait for another thread by polling, such as
 *
 *    while (!job->done)
 *       usleep(500);      (or sched_yield(), or the pause instruction)
 *
 * A frame limiter has much the same stack samples. But a limiter that spins
 * reads the clock, and a polling loop that spins need not. A loop that sleeps
 * is recognised from the other threads: it polls if it lasts for as long as
 * some thread works, and ends when that thread stops working.
 */

#pragma once

#include "code_map.h"

/* Returns an array that says for each call stack whether it ends in a function
 * that waits for another thread by polling. The caller frees the array. */
bool *polling_loops_find(const struct code_map *map);

/* How well one thread's work matches the time for which another one waited. */
enum wait_fit {
   /* The thread slept during the wait, so it follows its own clock. */
   FIT_SLEEPS,
   /* The thread worked for too little of the wait, or was blocked during it. */
   FIT_NONE,
   /* The thread worked throughout the wait, and was not seen to stop. */
   FIT_WORKS,
   /* The thread worked throughout the wait, and stopped as the wait ended. */
   FIT_FINISHES
};

enum wait_fit fit_to_wait_of(const struct code_map *map, int64_t thread,
                             double from_ns, double to_ns);

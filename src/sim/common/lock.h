/* SPDX-License-Identifier: MIT */

/* The mutex that protects all of the simulator's state, and functions that
 * release it while they wait.
 */

#pragma once

#include "common/sim.h"

void sim_lock(void);

/* Flushes the simulator's log file, and releases the simulator's global lock.
 */
void sim_unlock(void);

/* Releases the simulator's global lock in the child after fork(). It also
 * resets the count of waiting threads, which do not exist in the child.
 */
void sim_unlock_in_child(void);

/* If another thread is waiting for the simulator's global lock, releases the
 * lock briefly so that the other thread can take it.
 */
void sim_yield(void);
void sim_cond_init(pthread_cond_t *cond);

/* Waits on the condition variable, with the simulator's global lock released
 * meanwhile. Returns false if deadline_ns, a CLOCK_MONOTONIC time, has passed.
 */
bool sim_wait(pthread_cond_t *cond, uint64_t deadline_ns);
void sim_sleep(uint64_t duration_ns);

/* SPDX-License-Identifier: MIT */

/* The one lock, and waiting while it is released. */

#pragma once

#include "common/sim.h"

void sim_lock(void);
/* Also writes out the log. */
void sim_unlock(void);
/* For a forked child, in which the threads that waited no longer exist. */
void sim_unlock_in_child(void);
/* Lets a waiting thread take the lock first. */
void sim_yield(void);
void sim_cond_init(pthread_cond_t *cond);
/* False once the deadline, on CLOCK_MONOTONIC, has passed. */
bool sim_wait(pthread_cond_t *cond, uint64_t deadline_ns);
void sim_sleep(uint64_t duration_ns);

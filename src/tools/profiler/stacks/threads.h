/* SPDX-License-Identifier: MIT */

/* Watches a process's threads through /proc, without stopping any of them. It
 * also copies the stacks of blocked threads from the process's memory, which is
 * safe because a thread cannot change its stack while it is blocked.
 */

#pragma once

#include "process.h"
#include "timeline.h"

/* Finds new threads, removes those that have ended, and reads the state of the
 * others. Returns false once the process has ended.
 */
bool threads_poll(struct sampled_process *process);

/* Records a call stack that a perf event or a timer caught while a thread ran.
 * `id` is the thread's id in the profiler's PID namespace, or, if `is_inner_id`
 * is true, in the sampled process's own.
 */
void threads_add_stack(struct sampled_process *process, pid_t id,
                       bool is_inner_id, const struct running_stack *stack);

/* Call this when sampling stops while the process lives on. A thread's CPU time
 * is normally stored only when the next stack sample arrives, which shows where
 * the time went. No more samples will arrive, so this stores the outstanding
 * time of each of the process's threads at once.
 */
void threads_pause(struct sampled_process *process);

void threads_remove_all(struct sampled_process *process);

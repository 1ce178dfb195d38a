/* SPDX-License-Identifier: MIT */

/* Watches a process's threads through /proc, which stops none of them. A thread
 * that is blocked cannot change its stack, so that is read from outside too.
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

/* A thread's CPU time is stored only once a stack arrives to attribute it to.
 * This stores all the time that is still waiting, for each thread of the
 * process. Call it when sampling stops while the process lives on.
 */
void threads_pause(struct sampled_process *process);

void threads_remove_all(struct sampled_process *process);

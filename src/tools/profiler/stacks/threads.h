/* SPDX-License-Identifier: MIT */

/* Watches a process's threads through /proc, which stops none of them. A thread
 * that is blocked cannot change its stack, so that is read from outside too.
 */

#pragma once

#include "process.h"
#include "timeline.h"

/* Finds new threads, removes those that have ended, and takes a reading of each
 * of the others. False once the process has ended.
 */
bool threads_poll(struct sampled_process *process);

/* Gives a running stack to the thread that has this id for us, or with
 * `is_inner_id` in the process's own PID namespace.
 */
void threads_add_stack(struct sampled_process *process, pid_t id,
                       bool is_inner_id, const struct running_stack *stack);

/* Ends their timelines, at the end of a capture. */
void threads_pause(struct sampled_process *process);

void threads_remove_all(struct sampled_process *process);

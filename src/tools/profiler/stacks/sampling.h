/* SPDX-License-Identifier: MIT */

/*
 * Stack sampling: finds out what every thread of the program is doing, with no
 * privilege and no change to the program.
 *
 * A thread of the command wakes every few milliseconds. It collects the copies
 * of running threads' stacks, which come from the kernel (perf_events.h) or,
 * where the kernel refuses that, from timers in the program's own processes
 * (capture/stack_timers.h). It reads each thread's state, and the stacks of the
 * blocked ones, from outside (threads.h). It unwinds each copy at once
 * (unwind.h), so that no stack's bytes are ever stored, and divides each
 * thread's time into samples: stretches with one state and one stack
 * (timeline.h).
 *
 * Addresses get their names only after the run (naming.h), because loading
 * debug information takes long enough to disturb the program.
 */

#pragma once

#include "profiler/model/profile.h"

/* Call this just before forking the program. If this system allows no sampling,
 * it says why in the profile and returns NULL.
 */
struct stack_sampling *sampling_prepare(struct profile *profile,
                                        const struct round *round);

/* Starts the sampling thread. Call this once the program has been forked. */
void sampling_start(struct stack_sampling *sampling, pid_t child);

/* Stores the samples in the profile, and frees the sampler. Call this once the
 * program has ended.
 */
void sampling_finish(struct stack_sampling *sampling, struct profile *profile);

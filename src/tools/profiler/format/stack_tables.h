/* SPDX-License-Identifier: MIT */

/* Writes and reads the three members of a .json profile that hold its stack
 * samples: the object "stacks", and the long lists "call_stacks" and "samples".
 */

#pragma once

#include <stdio.h>

#include "members.h"
#include "profiler/model/stacks.h"

/* If a run's output cannot be written, its temporary folder is kept, so that
 * `crocus-perf report` can read the measurements from it later. The stack
 * samples are then saved in that folder under this name.
 */
#define STACKS_FILE "stacks.json"

/* Writes the program's threads, call stacks and stack samples, as the members
 * "stacks", "call_stacks" and "samples" of a JSON object that the caller has
 * opened. Only the samples in the given time range are written.
 */
void stacks_write(FILE *file, const struct stacks *stacks, double from_ns,
                  double to_ns);

/* These read the stack samples of a .json profile. Call stacks_read_head() for
 * the JSON member "stacks", then stacks_read_call_stack() for each item of
 * "call_stacks", and then stacks_read_samples() for each item of "samples".
 * Each returns false if the data is damaged.
 */
bool stacks_read_head(struct stacks *stacks, const json_t *object,
                      GPtrArray *pool);
bool stacks_read_call_stack(struct stacks *stacks, const json_t *item);
bool stacks_read_samples(struct stacks *stacks, const json_t *item);

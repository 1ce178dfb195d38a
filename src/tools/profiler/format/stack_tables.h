/* SPDX-License-Identifier: MIT */

/* The members of a profile's file that hold its stack samples: `stacks`, and
 * the two long lists `call_stacks` and `samples`.
 */

#pragma once

#include <stdio.h>

#include "members.h"
#include "profiler/model/stacks.h"

/* In a folder of rows, it has those three members. */
#define STACKS_FILE "stacks.json"

/* Prints the three members, with the samples of that time range. */
void stacks_write(FILE *file, const struct stacks *stacks, double from_ns,
                  double to_ns);

/* These read `stacks`, then each item of `call_stacks`, and then each item of
 * `samples`. They return false if what they read is damaged.
 */
bool stacks_read_head(struct stacks *stacks, const json_t *object,
                      GPtrArray *pool);
bool stacks_read_call_stack(struct stacks *stacks, const json_t *item);
bool stacks_read_samples(struct stacks *stacks, const json_t *item);

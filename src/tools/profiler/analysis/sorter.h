/* SPDX-License-Identifier: MIT */

/* Sorts any number of spans by their start. What does not fit a buffer goes to
 * an unnamed file in TMPDIR; where that fails, the command ends with an error,
 * as it does without memory.
 */

#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

struct span {
   double start_ns;
   double end_ns;
   int32_t kind; /* these two are the caller's */
   int32_t track;
};

/* Starts as zero. */
struct sorter {
   GArray *latest;
   FILE *file; /* sorted runs of one length, but for the last */
   size_t count_in_file;
};

void sorter_add(struct sorter *sorter, struct span span);

/* Shows them in order, and frees all that it holds. */
void sorter_finish(struct sorter *sorter,
                   void (*visit)(const struct span *span, void *data),
                   void *data);

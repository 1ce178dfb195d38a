/* SPDX-License-Identifier: MIT */

/* Sorts any number of time intervals by their start. Those that do not fit into
 * a buffer go to an unnamed file in TMPDIR. If that file fails, the command
 * exits with an error, as it does when memory runs out.
 */

#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

struct span {
   double start_ns;
   double end_ns;
   /* `kind` and `track` are for the caller's use, and only carried along. */
   int32_t kind;
   int32_t track;
};

/* Collects time intervals in order to sort them by their start. Initialise it
 * with zeros. */
struct sorter {
   GArray *latest;
   /* `latest` holds the intervals added most recently. Each time it is full, it
    * is sorted and appended to this temporary file as one block. The file is
    * NULL until that first happens. All blocks but the last have the same
    * length. */
   FILE *file;
   size_t count_in_file;
};

void sorter_add(struct sorter *sorter, struct span span);

/* Visits the added intervals in the order of their starts, and frees everything
 * that the sorter holds. */
void sorter_finish(struct sorter *sorter,
                   void (*visit)(const struct span *span, void *data),
                   void *data);

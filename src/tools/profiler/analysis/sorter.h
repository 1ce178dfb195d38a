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
   int32_t kind; /* the caller defines kind and track */
   int32_t track;
};

/* Initialise it with zeros. */
struct sorter {
   GArray *latest;
   FILE *file; /* sorted runs, of which only the last may be shorter */
   size_t count_in_file;
};

void sorter_add(struct sorter *sorter, struct span span);

/* Visits the spans in order, and frees everything that the sorter holds. */
void sorter_finish(struct sorter *sorter,
                   void (*visit)(const struct span *span, void *data),
                   void *data);

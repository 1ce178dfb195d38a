/* SPDX-License-Identifier: MIT */

/* The code object, call, draws or function behind a frame's cause. */

#pragma once

#include "recent_clues.h"
#include "totals.h"

/* What may have the blame for a frame's GPU time: a program, draws without one
 * that are alike, or a pass.
 */
struct candidate {
   /* In the open frame. */
   uint64_t row_count;
   uint64_t trivial_count; /* of rows that took no longer than measuring them */
   double gpu_ns;
   double work_ns; /* gpu_ns, without the time of measuring */
   double longest_ns;
   struct row longest; /* without its values */

   /* Its work in the latest frame that had it and was no hitch. */
   double usual_ns;
   uint64_t usual_serial;
};

struct candidates {
   GHashTable *by_total;
   GPtrArray *in_frame;
   uint64_t usual_serial; /* counts the frames that had rows and no hitch */
};

void candidates_init(struct candidates *candidates);
void candidates_clear(struct candidates *candidates);

/* For a pass or draw that has its ids, and is then added to the candidate. */
struct candidate *candidates_find(struct candidates *candidates,
                                  const struct totals *totals,
                                  const struct row *row);
void candidate_add_row(struct candidate *candidate, const struct row *row,
                       double gpu_ns, double work_ns);

/* A usual frame is what later hitches are compared with. */
void candidates_end_frame(struct candidates *candidates, bool is_usual);

/* For the open frame, once its cause is set. `blamed_ns` is the time of that
 * cause, or in a hitch the time by which it has grown.
 */
struct culprit culprit_of(const struct frame *frame, double blamed_ns,
                          const struct candidates *candidates,
                          struct recent_clues *clues);

/* For a cause that only the stack samples explain. The time is that of the
 * whole cause. The text names the blamed thread unless it is `usual_thread`.
 */
struct culprit culprit_from_blame(const struct code_map *map,
                                  const struct blame *blame, enum cause cause,
                                  double cause_ns, int64_t usual_thread);

/* SPDX-License-Identifier: MIT */

/* Finds the shader program, call, draws or function behind a frame's cause. */

#pragma once

#include "recent_clues.h"
#include "totals.h"

/* Something that may be blamed for a frame's GPU time: a shader program, a
 * pass, or a set of similar draws that use no shader program.
 */
struct candidate {
   /* These are sums over the current frame. */
   uint64_t row_count;
   uint64_t trivial_count; /* rows as short as the cost of measuring */
   double gpu_ns;
   double work_ns; /* gpu_ns, without the time of measuring */
   double longest_ns;
   struct row longest; /* without its values */

   /* Its work_ns in the latest frame that contained it and was not a hitch. */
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

/* Returns the candidate that a pass or draw belongs to. The row must have its
 * ids set, and the caller must then pass it to candidate_add_row().
 */
struct candidate *candidates_find(struct candidates *candidates,
                                  const struct totals *totals,
                                  const struct row *row);
void candidate_add_row(struct candidate *candidate, const struct row *row,
                       double gpu_ns, double work_ns);

/* With `is_usual`, later hitches are compared with this frame. */
void candidates_end_frame(struct candidates *candidates, bool is_usual);

/* Returns the culprit of the current frame, whose cause must be set.
 * `blamed_ns` is the time of that cause, or in a hitch the time by which it has
 * grown.
 */
struct culprit culprit_of(const struct frame *frame, double blamed_ns,
                          const struct candidates *candidates,
                          struct recent_clues *clues);

/* Makes a culprit from the function that the stack samples point to. `cause_ns`
 * is the time of the whole cause. The text names the function's thread unless
 * that is `usual_thread`.
 */
struct culprit culprit_from_blame(const struct code_map *map,
                                  const struct blame *blame, enum cause cause,
                                  double cause_ns, int64_t usual_thread);

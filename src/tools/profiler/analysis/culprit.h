/* SPDX-License-Identifier: MIT */

/* Finds a frame's culprit: the shader program, call, draws or function that is
 * most responsible for its time. */

#pragma once

#include "recent_clues.h"
#include "totals.h"

/* Something that may be blamed for a frame's GPU time: a shader program, a
 * pass, or a set of similar draws that use no shader program.
 */
struct candidate {
   /* The members from here to `longest` cover this candidate's draws or passes
    * in the current frame. */
   uint64_t row_count;
   /* How many draws took no longer than measuring a draw does. */
   uint64_t trivial_count;
   double gpu_ns;
   double work_ns; /* gpu_ns, minus the time that measuring added */
   double longest_ns;
   /* The longest draw or pass. Its metrics' values must not be read. */
   struct row longest;

   /* `usual_ns` is work_ns in the latest frame of normal length that contained
    * this candidate. `usual_serial` is that frame's number among such
    * frames. */
   double usual_ns;
   uint64_t usual_serial;
};

struct candidates {
   GHashTable *by_total;
   GPtrArray *in_frame;
   /* Counts the frames of normal length whose draws or passes were measured. */
   uint64_t usual_serial;
};

void candidates_init(struct candidates *candidates);
void candidates_clear(struct candidates *candidates);

/* Returns the entry that sums the GPU time of the row's render pass, shader
 * program or set of similar draws, creating it if necessary. row->ids must be
 * set, and the caller must then pass the row to candidate_add_row(). */
struct candidate *candidates_find(struct candidates *candidates,
                                  const struct totals *totals,
                                  const struct row *row);
void candidate_add_row(struct candidate *candidate, const struct row *row,
                       double gpu_ns, double work_ns);

/* Resets the sums for the next frame. If `is_usual` is true, they are first
 * kept as the normal times with which later slow frames are compared. */
void candidates_end_frame(struct candidates *candidates, bool is_usual);

/* Returns the call, shader program or function that is responsible for
 * frame->cause, which must be set. `blamed_ns` is the time of that cause, or,
 * in an unusually slow frame, the time by which it has grown. */
struct culprit culprit_of(const struct frame *frame, double blamed_ns,
                          const struct candidates *candidates,
                          struct recent_clues *clues);

/* Describes the function that `blame` names as the one responsible for `cause`,
 * whose whole time is `cause_ns`. The text names the function's thread unless
 * that is `usual_thread`. Returns NO_CULPRIT if `blame` has no function. */
struct culprit culprit_from_blame(const struct code_map *map,
                                  const struct blame *blame, enum cause cause,
                                  double cause_ns, int64_t usual_thread);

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
   /* How many draws took no longer than the overhead of measuring a draw. If
    * most were that quick, then on a software renderer a small draw that is
    * slow is assumed to have waited for a CPU core. */
   uint64_t trivial_count;
   double gpu_ns;
   double work_ns; /* gpu_ns, minus the time that measuring added */
   double longest_ns;
   /* A copy of the longest draw's or pass's measurement. Its `values` are not
    * copied, and must not be read. */
   struct row longest;

   /* The baseline with which an unusually slow frame is compared. `usual_ns` is
    * the value of work_ns in the latest frame of normal length that contained
    * this shader program, pass or set of draws. `usual_serial` is that frame's
    * number, counting only normal frames. If it differs from the `usual_serial`
    * in struct candidates, `usual_ns` is out of date. */
   double usual_ns;
   uint64_t usual_serial;
};

struct candidates {
   GHashTable *by_total;
   GPtrArray *in_frame;
   /* Counts the frames of normal length whose draws or passes were measured.
    * `by_total` has a struct candidate for each shader program, pass or set of
    * draws. If that struct has the same `usual_serial`, its work occurred in
    * the latest normal frame, so its `usual_ns` is a valid baseline for a slow
    * frame. */
   uint64_t usual_serial;
};

void candidates_init(struct candidates *candidates);
void candidates_clear(struct candidates *candidates);

/* Returns the entry that sums the current frame's GPU time for the render pass,
 * shader program or set of similar draws to which the measurement `row`
 * belongs. The entry is created if necessary. row->ids must be set, and the
 * caller must then pass `row` to candidate_add_row(). */
struct candidate *candidates_find(struct candidates *candidates,
                                  const struct totals *totals,
                                  const struct row *row);
void candidate_add_row(struct candidate *candidate, const struct row *row,
                       double gpu_ns, double work_ns);

/* Resets the per-frame GPU times of the shader programs, passes and draws,
 * ready for the next frame. If the frame that ends was of normal length
 * (`is_usual`), those times are first saved, so that a later slow frame can be
 * compared with them to find which work grew. */
void candidates_end_frame(struct candidates *candidates, bool is_usual);

/* Returns the call, shader program or function that is most to blame for the
 * frame's time. frame->cause, the activity that the time is blamed on, must be
 * set. `blamed_ns` is the time of that activity, or, in an unusually slow
 * frame, the time by which it has grown. */
struct culprit culprit_of(const struct frame *frame, double blamed_ns,
                          const struct candidates *candidates,
                          struct recent_clues *clues);

/* Turns the function and thread in `blame` into a description for the report.
 * `cause` is the activity that the function is blamed for, and `cause_ns` is
 * that activity's whole time. The text names the function's thread unless that
 * is `usual_thread`. Returns NO_CULPRIT if `blame` has no function. */
struct culprit culprit_from_blame(const struct code_map *map,
                                  const struct blame *blame, enum cause cause,
                                  double cause_ns, int64_t usual_thread);

/* SPDX-License-Identifier: MIT */

/* Keeps the results of --explain, which repeats a draw with parts of its work
 * removed. Draws that are summed as the same draw can still differ, so a result
 * applies only to those whose time and counts are near the repeated draw's.
 * capture/draw_size.h defines what is near. */

#pragma once

#include "capture/draw_size.h"
#include "profiler/model/profile.h"

struct tried_draw {
   struct experiment experiment;
   struct draw_size size;
   double cost; /* the summed cost of the draws that the result applies to */
};

/* Stores the row's result of --explain in `draw`, the total of all draws like
 * it. row->experiment must not be NULL. */
void experiments_add(const struct profile *profile, struct total *draw,
                     const struct row *row);

/* Returns the result of --explain for a draw of about the same size as the one
 * in `row`, or NULL. `draw` is the total of all draws like it, and may be
 * NULL. */
struct tried_draw *experiments_find(const struct profile *profile,
                                    const struct total *draw,
                                    const struct row *row);

/* Sets draw->experiment to the result of --explain that applies to the largest
 * part of the total's cost. Call this after all draws have been added. */
void experiments_finish(struct total *draw);

/* SPDX-License-Identifier: MIT */

/* Keeps the results of --explain, which finds a draw's bottleneck by repeating
 * it with parts of its work removed. The report sums similar draws of all
 * frames as one, but their sizes can differ. So a result applies only to those
 * whose time and counts are near the repeated draw's. capture/draw_size.h
 * defines what is near. */

#pragma once

#include "capture/draw_size.h"
#include "profiler/model/profile.h"

struct tried_draw {
   struct experiment experiment;
   struct draw_size size;
   double cost; /* the summed cost of the draws that resemble the timed draw */
};

/* Stores row->experiment, which must not be NULL, in `draw`, the sum of all
 * similar draws. An experiment holds the times that --explain measured by
 * repeating the draw with parts of its work removed. */
void experiments_add(const struct profile *profile, struct total *draw,
                     const struct row *row);

/* Returns what --explain found by repeating a draw of about the same size as
 * the one measured in `row`, or NULL if it repeated none. `draw` is the sum of
 * all similar draws, and may be NULL. */
struct tried_draw *experiments_find(const struct profile *profile,
                                    const struct total *draw,
                                    const struct row *row);

/* `draw` sums the cost of similar draws. --explain, which finds a draw's
 * bottleneck by repeating it, may have examined several of them. This sets
 * draw->experiment to the result that applies to the largest part of the summed
 * cost. Call it after all draws have been added. */
void experiments_finish(struct total *draw);

/* SPDX-License-Identifier: MIT */

/* Keeps the results of --explain, which repeats a draw with parts of its work
 * removed. Draws that share a total can still differ, so a result applies only
 * to rows whose time and counts are near those of the repeated draw.
 * capture/draw_size.h defines what is near.
 */

#pragma once

#include "capture/draw_size.h"
#include "profiler/model/profile.h"

struct tried_draw {
   struct experiment experiment;
   struct draw_size size;
   double cost; /* of the rows that it applies to */
};

/* The row must have an experiment. */
void experiments_add(const struct profile *profile, struct total *draw,
                     const struct row *row);

/* Returns the experiment that applies to the row, or NULL. `draw` may be NULL.
 */
struct tried_draw *experiments_find(const struct profile *profile,
                                    const struct total *draw,
                                    const struct row *row);

/* Call this after the last row. It gives the total the experiment that applies
 * to the largest part of its cost.
 */
void experiments_finish(struct total *draw);

/* SPDX-License-Identifier: MIT */

/* The experiments of one draw's total. Each speaks only for the rows whose time
 * and counts are near its own; see capture/draw_size.h.
 */

#pragma once

#include "capture/draw_size.h"
#include "profiler/model/profile.h"

struct tried_draw {
   struct experiment experiment;
   struct draw_size size;
   double cost; /* of the rows that it speaks for */
};

/* Takes a row that has an experiment. */
void experiments_add(const struct profile *profile, struct total *draw,
                     const struct row *row);

/* The one that speaks for the row, or NULL. `draw` may be NULL. */
struct tried_draw *experiments_find(const struct profile *profile,
                                    const struct total *draw,
                                    const struct row *row);

/* After the last row: the total shows the one that speaks for most of it. */
void experiments_finish(struct total *draw);

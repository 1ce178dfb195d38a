/* SPDX-License-Identifier: MIT */

/* Picks each frame's main cause, such as `compile` or `gpu`. It adds up the GPU
 * time of the frame's measured draws or passes, lets ledger.h divide the
 * frame's time among the causes, and compares the result with recent frames.
 * docs/profiling.md lists the causes. */

#pragma once

#include "culprit.h"
#include "history.h"

struct cause_finder {
   const struct profile *profile;
   const struct totals *totals;
   const struct evidence *evidence;

   /* The members from here to `candidates` describe the current frame, whose
    * measured draws or passes are being given to cause_finder_add_row(). */
   int64_t frame;
   bool has_rows;
   uint64_t draw_count;
   double work_ns;      /* the draws' GPU time, minus measuring_ns */
   double measuring_ns; /* the GPU time that measuring each draw added */
   double bottleneck_ns[BOTTLENECK_COUNT];
   struct candidates candidates;

   /* maps each window's number to its struct history */
   GHashTable *histories;
   struct history *history; /* the history of the current frame's window */
};

void cause_finder_init(struct cause_finder *finder, const struct totals *totals,
                       const struct evidence *evidence);
void cause_finder_clear(struct cause_finder *finder);

/* Records the GPU time of a measured draw, pass or whole frame, so that
 * cause_finder_end_frame() can tell whether the GPU limited that frame's speed.
 * `row` must not be a compute queue's command, and row->ids and row->bottleneck
 * must be set. */
void cause_finder_add_row(struct cause_finder *finder, const struct row *row);

/* Divides the frame's time among causes such as `compile` or `gpu`. Sets the
 * frame's main cause, the call or function to blame, and whether it is a hitch
 * (much slower than recent frames). */
void cause_finder_end_frame(struct cause_finder *finder, struct frame *frame);

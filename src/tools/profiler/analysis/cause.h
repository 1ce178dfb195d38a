/* SPDX-License-Identifier: MIT */

/* What made each frame take as long as it did: the rules in docs/profiling.md.
 */

#pragma once

#include "culprit.h"
#include "hitch.h"

/* How many frames a driver lets the program run ahead of the GPU. */
#define QUEUED_FRAMES 3

/* One window's latest frames. */
struct history {
   uint64_t frame_count;
   double recent_ns[RECENT_FRAMES][CAUSE_COUNT];
   double recent_work_ns[RECENT_FRAMES]; /* the GPU's */
   double overrun_ns[QUEUED_FRAMES];     /* GPU time beyond each frame's own */
   struct recent_clues clues;
};

struct cause_finder {
   const struct profile *profile;
   const struct totals *totals;
   const struct evidence *evidence;

   /* The open frame, and its rows. */
   int64_t frame;
   bool has_rows;
   uint64_t draw_count;
   double work_ns;      /* the draws' GPU time, without that of measuring */
   double measuring_ns; /* which is this */
   double bottleneck_ns[BOTTLENECK_COUNT];
   struct candidates candidates;

   GHashTable *histories;   /* by window */
   struct history *history; /* of the frame that is being settled */
};

void cause_finder_init(struct cause_finder *finder, const struct totals *totals,
                       const struct evidence *evidence);
void cause_finder_clear(struct cause_finder *finder);

/* Takes a context's row that has its ids and its bottleneck. */
void cause_finder_add_row(struct cause_finder *finder, const struct row *row);

/* Settles the frame's cause, and all that goes with it. */
void cause_finder_end_frame(struct cause_finder *finder, struct frame *frame);

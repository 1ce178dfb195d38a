/* SPDX-License-Identifier: MIT */

/* What made each frame take as long as it did: the rules in docs/profiling.md.
 */

#pragma once

#include "columns.h"
#include "costs.h"
#include "suspects.h"

/* A frame is compared with so many before it. */
#define RECENT_FRAMES 15

/* How many frames a driver lets the program run ahead of the GPU. */
#define QUEUED_FRAMES 3

struct cause_finder {
   const struct profile *profile;
   const struct costs *costs;
   const struct columns *columns;

   /* The open frame, and its draws. */
   uint64_t frame;
   uint64_t draw_count;
   double work_ns;      /* their GPU time, without that of measuring */
   double measuring_ns; /* which is this */
   struct suspects suspects;

   uint64_t frame_count;
   double recent_ns[RECENT_FRAMES][CAUSE_COUNT];
   double recent_work_ns[RECENT_FRAMES]; /* the GPU's */
   double overrun_ns[QUEUED_FRAMES];     /* GPU time beyond each frame's own */
};

void cause_finder_init(struct cause_finder *finder, const struct costs *costs,
                       const struct columns *columns);
void cause_finder_clear(struct cause_finder *finder);

/* Takes a measured row. Returns its GPU time without that of measuring
 * it, or 0.
 */
double cause_finder_add_row(struct cause_finder *finder, const struct row *row);

/* Sets the frame's cause_ns, measuring_ns, cause, is_hitch, culprit and
 * rank_ns. */
void cause_finder_end_frame(struct cause_finder *finder, struct row *frame);

/* The first of the largest; `otherwise` if none is above 0. */
unsigned index_of_largest(const double *values, unsigned count,
                          unsigned otherwise);

/* SPDX-License-Identifier: MIT */

/*
 * The clues of one window's current frame, and of its recent usual frames.
 *
 * A frame of 16 ms has about four stack samples, and a frame of 1 ms mostly has
 * none. A usual frame resembles those before it, so their clues are pooled with
 * its own. A hitch has only its own clues, and is blamed on how they differ
 * from the pool.
 */

#pragma once

#include "blame.h"

struct recent_clues {
   const struct evidence *evidence;

   /* The current frame. */
   GArray *own;
   int64_t thread; /* among stacks::threads; NONE if it was not sampled */
   bool is_hitch;

   /* The pool. When the newer half is full, it replaces the older half. */
   struct pool_half {
      GArray *clues;
      double frame_count;
      double sample_count;
      double cause_ns[CLUE_SCOPE_COUNT][CAUSE_COUNT];
      double scope_count[CLUE_SCOPE_COUNT];
   } older, newer;

   /* The pool's latest blame, which holds until a few more samples have come.
    */
   struct blame blame;
   struct clue_filter blame_filter;
   double samples_since_blame;
};

void recent_clues_init(struct recent_clues *recent,
                       const struct evidence *evidence);
void recent_clues_clear(struct recent_clues *recent);

/* Makes the frame the current one. */
void recent_clues_add_frame(struct recent_clues *recent,
                            const struct frame *frame, bool is_hitch);

/* Divides time that the layer has measured in the current frame among the
 * causes, in proportion to the clues. Adds to `cause_ns`, and returns the time
 * for which there are too few clues.
 */
double recent_clues_share_out(const struct recent_clues *recent,
                              enum clue_scope scope, double measured_ns,
                              double cause_ns[CAUSE_COUNT]);

struct blame recent_clues_blame(struct recent_clues *recent,
                                struct clue_filter filter);

/* SPDX-License-Identifier: MIT */

/* The clues (pieces of time with their sampled call stacks) of one window's
 * current frame and of its recent normal frames. A frame of 16 ms has about
 * four stack samples, and a frame of 1 ms mostly has none. A normal frame
 * resembles those before it, so their clues are pooled with its own. A hitch,
 * an unusually slow frame, has only its own clues, and is blamed on how they
 * differ from the pooled ones. */

#pragma once

#include "blame.h"

struct recent_clues {
   const struct evidence *evidence;

   /* The current frame's stack samples, as an array of struct clue. */
   GArray *own;
   /* The render thread's index in the list of sampled threads, or NONE if it
    * was not sampled. */
   int64_t thread;
   bool is_hitch;

   /* The stack samples of the recent frames of normal length, as arrays of
    * struct clue with their sums. They are kept in two halves so that old ones
    * can be dropped: when the newer half is full, it replaces the older
    * half. */
   struct pool_half {
      GArray *clues;
      double frame_count;
      double sample_count;
      double cause_ns[CLUE_SCOPE_COUNT][CAUSE_COUNT];
      double scope_count[CLUE_SCOPE_COUNT];
   } older, newer;

   /* A cache of the last result of recent_clues_blame() that came from the
    * stack samples in `older` and `newer`: the blamed function, and the filter
    * that selected the samples. The result is reused for the same filter until
    * a few more samples have been added. */
   struct blame blame;
   struct clue_filter blame_filter;
   double samples_since_blame;
};

void recent_clues_init(struct recent_clues *recent,
                       const struct evidence *evidence);
void recent_clues_clear(struct recent_clues *recent);

/* Reads the stack samples of `frame` into recent->own. Call it for each frame,
 * before asking what that frame's time was spent on. Unless the frame is the
 * start-up (frame 0) or unusually slow (`is_hitch`), its samples are also kept
 * to help explain the next frames, which may have too few of their own. */
void recent_clues_add_frame(struct recent_clues *recent,
                            const struct frame *frame, bool is_hitch);

/* Divides `measured_ns`, the time for which the render thread ran or was
 * blocked in the current frame, among causes such as the program's code or file
 * I/O, in proportion to its stack samples. `scope` is WHILE_RUNNING or
 * WHILE_BLOCKED accordingly. Adds each cause's time to `cause_ns`, and returns
 * the time that there are too few samples to explain. */
double recent_clues_share_out(const struct recent_clues *recent,
                              enum clue_scope scope, double measured_ns,
                              double cause_ns[CAUSE_COUNT]);

struct blame recent_clues_blame(struct recent_clues *recent,
                                struct clue_filter filter);

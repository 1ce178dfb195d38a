/* SPDX-License-Identifier: MIT */

/* Finds the verdict: what limits the speed of a range of frames. The rules for
 * that are data, as model/rules.h explains, so that the HTML report can apply
 * them too. */

#pragma once

#include "profiler/model/api.h"

#define STAGES_TITLE "GPU time, by what held each draw back"

#define START_UP_NOTE "Frame 0 holds the start-up, and is not judged."

#define CAUSE_NOTE                                                             \
   "The cause named above is chosen from whole frames: each frame counts as "  \
   "a whole towards its own cause. The percentages split the time within "     \
   "frames, so another cause can have the largest one."

/* Adds one frame's times to the sums that decide what limits the program's
 * speed. If `is_judged` is false, as for the start-up in frame 0, only the
 * frame's memory traffic is added. */
void verdict_add_frame(double sums[SUM_COUNT], const struct frame *frame,
                       bool is_judged);

struct rules rules_of_frames(const struct profile *profile);
struct rules rules_of_queues(const struct profile *profile);

struct verdict verdict_on_frames(const struct profile *profile,
                                 const double sums[SUM_COUNT]);

/* Finds what limits the speed of a program's compute queues, and stores it in
 * totals->verdict. `sums` holds the counts and times of the queues' commands,
 * which are also copied into `totals`. totals->kernels must be set already. */
void verdict_on_queues(const struct profile *profile,
                       const double sums[SUM_COUNT],
                       struct queue_totals *totals);

/* Whether the kernel at index `rank` in totals->kernels, where 0 is the
 * costliest, has a tuning hint and matters enough for that hint to be shown in
 * the summary of the whole program. */
bool verdict_advises_on(const struct queue_totals *totals, unsigned rank);

/* SPDX-License-Identifier: MIT */

/* Finds what limits the speed of a range of frames. The rules are data, as
 * model/rules.h explains, so that the HTML report can apply them too.
 */

#pragma once

#include "profiler/model/api.h"

#define STAGES_TITLE "GPU time, by what held each draw back"

/* Frame 0 holds the start-up, so it is judged only when it is alone. */
#define START_UP_NOTE "Frame 0 holds the start-up, and is not judged."

#define CAUSE_NOTE                                                             \
   "Each frame counts as a whole towards the verdict's cause. The shares "     \
   "split the time within frames, so another cause can have the largest "      \
   "share."

/* Adds one frame to the sums. `is_judged` is false for frame 0 when there are
 * other frames.
 */
void verdict_add_frame(double sums[SUM_COUNT], const struct frame *frame,
                       bool is_judged);

struct rules rules_of_frames(const struct profile *profile);
struct rules rules_of_queues(const struct profile *profile);

struct verdict verdict_on_frames(const struct profile *profile,
                                 const double sums[SUM_COUNT]);

/* Fills in `totals` and its verdict from the sums. Its list of kernels must be
 * set already.
 */
void verdict_on_queues(const struct profile *profile,
                       const double sums[SUM_COUNT],
                       struct queue_totals *totals);

/* Whether the verdict repeats the advice on the kernel of that rank. */
bool verdict_advises_on(const struct queue_totals *totals, unsigned rank);

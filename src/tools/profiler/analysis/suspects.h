/* SPDX-License-Identifier: MIT */

/* One frame's GPU time by shader program, to find the one to blame. Draws
 * without a program are grouped by what they are, and passes by their target.
 */

#pragma once

#include "profiler/profile.h"

struct suspect {
   /* In the open frame. */
   uint64_t row_count;
   uint64_t trivial_count; /* of rows that took no longer than measuring them */
   double gpu_ns;
   double work_ns; /* gpu_ns, without the time of measuring */
   double longest_ns;
   struct row longest; /* of its texts only the call and one label are kept */

   /* Its work in the latest frame that had it and was no hitch. */
   double usual_ns;
   uint64_t usual_serial;
};

struct suspects {
   GPtrArray *by_id[TOTAL_KIND_COUNT];
   GPtrArray *in_frame;
   uint64_t usual_serial; /* counts the frames that had rows and no hitch */
};

void suspects_init(struct suspects *suspects);
void suspects_clear(struct suspects *suspects);

/* For a pass or draw that has its ids, and is then added to the suspect. */
struct suspect *suspects_find(struct suspects *suspects, const struct row *row);

void suspect_add_row(struct suspect *suspect, const struct row *row,
                     double gpu_ns, double work_ns);

/* In a hitch the one whose work grew most, and else the one with the most work.
 * NULL if there is none.
 */
const struct suspect *suspects_choose(const struct suspects *suspects,
                                      bool is_hitch);

/* A usual frame is what later hitches are compared with. */
void suspects_end_frame(struct suspects *suspects, bool is_usual);

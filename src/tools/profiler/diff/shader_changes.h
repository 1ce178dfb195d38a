/* SPDX-License-Identifier: MIT */

/* Compares what the driver's compiler made of each shader. The compiler gives
 * the same code every time, so one run of each side is an exact comparison.
 */

#pragma once

#include "side.h"

enum statistic {
   STATISTIC_INSTRUCTIONS,
   STATISTIC_SPILLS,
   STATISTIC_FILLS,
   STATISTIC_COUNT,
};

/* Their names for -c, ending with NULL. */
extern const char *const statistic_names[];

/* One stage of a shader program at one SIMD width. */
struct shader_change {
   const struct part *program;
   const char *stage;
   int64_t simd_width;
   double values[2][STATISTIC_COUNT]; /* NaN on a side that lacks the shader */

   /* Both sides have the stage, but only one has it at this width. */
   bool is_other_width;
   bool fails[STATISTIC_COUNT];
};

struct shader_changes {
   bool are_known;   /* both sides have the compiler's statistics */
   GPtrArray *items; /* those that differ: failures first, then by growth */
   struct pair totals[STATISTIC_COUNT];
   struct change changes[STATISTIC_COUNT]; /* of the totals */
   bool fails[STATISTIC_COUNT]; /* the total or any one shader has failed */
};

/* A limit is NaN for a statistic that is not judged. */
struct shader_changes
shaders_compare(const struct side sides[2],
                const double limits_percent[STATISTIC_COUNT], GPtrArray *pool);

/* Returns a name such as "program 7 water (FS SIMD16)". */
const char *shader_change_name(const struct shader_change *change);

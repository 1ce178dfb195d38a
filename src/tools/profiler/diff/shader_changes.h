/* SPDX-License-Identifier: MIT */

/* Compares what the driver's compiler made of each shader. The compiler gives
 * the same code every time, so one run before a change and one after it are an
 * exact comparison. */

#pragma once

#include "side.h"

enum statistic {
   STATISTIC_INSTRUCTIONS,
   STATISTIC_SPILLS,
   STATISTIC_FILLS,
   STATISTIC_COUNT,
};

/* The name by which -c selects each enum statistic. The array ends with
 * NULL. */
extern const char *const statistic_names[];

/* One stage of a shader program at one SIMD width. */
struct shader_change {
   const struct part *program;
   const char *stage;
   int64_t simd_width;
   /* The statistics before and after the change. They are NaN where the shader
    * does not exist. */
   double values[2][STATISTIC_COUNT];

   /* The shader stage exists both before and after the change, but was compiled
    * at this SIMD width only before it or only after it. Such a shader is left
    * out of the sums over all shaders. */
   bool is_other_width;
   bool fails[STATISTIC_COUNT];
};

struct shader_changes {
   /* The compiler gave statistics both before and after the change. */
   bool are_known;
   /* A list of struct shader_change for the shaders that differ. Failures come
    * first, and then those that gained the most instructions. */
   GPtrArray *items;
   struct pair totals[STATISTIC_COUNT];
   /* How each sum in `totals` changed, and whether that is within the limit. */
   struct change changes[STATISTIC_COUNT];
   /* For each statistic, whether its total or any one shader exceeds the
    * limit. */
   bool fails[STATISTIC_COUNT];
};

/* Compares the compiler's statistics of the shaders before and after a change.
 * `limits_percent` says how much each statistic may grow without failing, and
 * is NaN for one that has no limit. */
struct shader_changes
shaders_compare(const struct side sides[2],
                const double limits_percent[STATISTIC_COUNT], GPtrArray *pool);

/* Returns a name such as "program 7 water (FS SIMD16)". */
const char *shader_change_name(const struct shader_change *change);

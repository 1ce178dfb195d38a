/* SPDX-License-Identifier: MIT */

/* The things among which a run's cost is divided, such as its shader programs.
 * A reviewer looks at those that changed most to find the reason for a failure.
 */

#pragma once

#include "profiler/analysis/analysis.h"

enum part_kind {
   PART_PROGRAM,
   PART_PASS,
   PART_KERNEL,
   PART_CAUSE,
   PART_FUNCTION,
   PART_KIND_COUNT,
};

struct part {
   const char *label; /* the program's own name for it, or "" */
   int64_t number;    /* the API's name for it, or NONE */
   int64_t context;
   double cost; /* summed over the runs; for a frame, where there are frames */

   /* Of a shader program. The texts are empty if it was not seen in a draw. */
   uint64_t code_key;
   const char *group;  /* the debug group of its first draw */
   const char *area;   /* that group, and the draw's framebuffer */
   const char *place;  /* that area, and the draw's call and size */
   GPtrArray *sources; /* struct source; NULL if the profile has none */
   GPtrArray *shaders; /* struct shader; only in run::compiled */
};

/* One side's parts of one kind, over all runs that have them. */
struct parts {
   GPtrArray *items;
   GHashTable *by_identity;
   unsigned run_count;
};

void parts_init(struct parts *parts, GPtrArray *pool);
void parts_clear(struct parts *parts);

/* Adds the costs of the profile's first run, the only one that has rows. */
void parts_add(struct parts parts[PART_KIND_COUNT],
               const struct analysis *analysis, GPtrArray *pool);

/* Lists the shader programs on which the driver's compiler has reported. Call
 * it after parts_add(). Returns how many others were used in draws.
 */
unsigned parts_list_compiled(GPtrArray *compiled, const struct parts *programs,
                             const struct analysis *analysis, GPtrArray *pool);

/* As "program 7 water", for people to read. */
const char *part_name(const struct part *part, enum part_kind kind);

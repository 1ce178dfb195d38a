/* SPDX-License-Identifier: MIT */

/* The parts among which a run's cost is divided, such as its shader programs.
 * The parts that changed most show a reviewer the reason for a failure.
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

   /* Of a function. */
   struct function function;
   struct module module;
   bool waits;      /* the cost is time spent waiting, and not running */
   double variance; /* of the cost, because it is known only from samples */
};

/* One side's parts of one kind, over all runs that have them. */
struct parts {
   GPtrArray *items;
   GHashTable *by_identity;
   unsigned run_count;
};

void parts_init(struct parts *parts, GPtrArray *pool);
void parts_clear(struct parts *parts);

/* Returns a part without a cost. */
struct part part_blank(const char *label, int64_t number, int64_t context);

/* Adds the cost to the part with that identity, and returns the part. `blank`
 * becomes that part if no earlier run had it. A NULL identity means the label.
 */
struct part *parts_add_cost(struct parts *parts, const char *identity,
                            struct part blank, double cost);

/* Adds the shader programs, passes and kernels of the profile's first run,
 * which is the only run that has rows.
 */
void parts_add(struct parts parts[PART_KIND_COUNT],
               const struct analysis *analysis, GPtrArray *pool);

void parts_add_causes(struct parts *causes, const struct analysis *analysis);

/* Lists the shader programs on which the driver's compiler has reported. Call
 * it after parts_add(). Returns how many programs drew without such a report.
 */
unsigned parts_list_compiled(GPtrArray *compiled, const struct parts *programs,
                             const struct analysis *analysis, GPtrArray *pool);

/* Returns a kernel's name. Kernels with different code can have the same name,
 * so all but the first of those get a number, such as "#2".
 */
const char *kernel_name(const struct total *kernel, const GPtrArray *kernels);

/* Returns a name for people to read, such as "program 7 water". */
const char *part_name(const struct part *part, enum part_kind kind);

/* SPDX-License-Identifier: MIT */

/* Divides a run's cost among its "parts": its shader programs, render passes,
 * compute kernels, functions, and the causes of its frames' time, such as
 * compiling. The parts that changed most show a reviewer why a comparison
 * failed. */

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
   /* The name of a function, kernel or cause, or the debug label of a shader
    * program or framebuffer. It is "" if there is none. */
   const char *label;
   /* The graphics API's number for the shader program or framebuffer, or NONE
    * for other parts. */
   int64_t number;
   int64_t context;
   /* The time or other cost of this shader program, pass, function or the like,
    * summed over the runs. Each run adds its mean per frame, or its total if it
    * has no frames. */
   double cost;

   /* The members from here to `shaders` are for shader programs. `code_key` is
    * a hash of the program's code, or 0 if that is unknown. `group`, `area` and
    * `place` are empty if no draw used the program. */
   uint64_t code_key;
   const char *group; /* the debug group of the program's first draw */
   /* The debug group and framebuffer of the program's first draw, as one text.
    * It serves to recognise an unlabelled program whose code was edited. */
   const char *area;
   /* Like `area`, with the first draw's API call and rough vertex count added.
    * It is more specific, so programs are matched by it before they are matched
    * by `area`. */
   const char *place;
   /* A list of struct source, or NULL if the profile has no sources. */
   GPtrArray *sources;
   /* A list of struct shader with the compiler's statistics for this program.
    * It is NULL unless the struct was made by parts_list_compiled(). */
   GPtrArray *shaders;

   /* The remaining members are for the profiled program's functions. */
   struct function function;
   struct module module;
   bool waits; /* the cost is time spent waiting, and not running */
   /* A function's `cost` is estimated from stack samples. This is the variance
    * of that estimate, which is used to distinguish a real change from sampling
    * noise. */
   double variance;
};

/* The costs of all shader programs, or of all functions or the like, summed
 * over `run_count` runs. The runs are either all from before the compared
 * change, or all from after it. */
struct parts {
   GPtrArray *items;
   GHashTable *by_identity;
   unsigned run_count;
};

void parts_init(struct parts *parts, GPtrArray *pool);
void parts_clear(struct parts *parts);

struct part part_blank(const char *label, int64_t number, int64_t context);

/* Adds `cost` to the shader program, function or the like that `parts` holds
 * under the key `identity`, and returns that entry. If there is none yet, a
 * copy of `blank` is added first. If `identity` is NULL, blank.label is the
 * key. */
struct part *parts_add_cost(struct parts *parts, const char *identity,
                            struct part blank, double cost);

/* Adds the costs of the profile's shader programs, render passes and compute
 * kernels to the matching elements of `parts`. With --repeat only the first run
 * counts, because the further runs do not keep their single draws and commands.
 */
void parts_add(struct parts parts[PART_KIND_COUNT],
               const struct analysis *analysis, GPtrArray *pool);

void parts_add_causes(struct parts *causes, const struct analysis *analysis);

/* Appends a struct part to `compiled` for each shader program for which the
 * driver's compiler gave statistics. parts_add() must already have filled
 * `programs`. Returns how many programs were used in draws but have no
 * statistics. */
unsigned parts_list_compiled(GPtrArray *compiled, const struct parts *programs,
                             const struct analysis *analysis, GPtrArray *pool);

/* Returns a kernel's name. Kernels with different code can have the same name,
 * so all but the first of those get a number, such as "#2".
 */
const char *kernel_name(const struct total *kernel, const GPtrArray *kernels);

/* Returns a name for people to read, such as "program 7 water". */
const char *part_name(const struct part *part, enum part_kind kind);

/* SPDX-License-Identifier: MIT */

/* Pairs the shader programs, render passes, kernels and functions from before a
 * change with those from after it. Neither source code nor an object's number
 * is enough for that: an edit changes the source, and a new object changes the
 * numbers of all that are created after it. */

#pragma once

#include "parts.h"

/* One part of a program's cost, such as a shader program or a function, before
 * and after a change. parts[BEFORE] is NULL if the part is new, and
 * parts[AFTER] is NULL if it is gone. */
struct match {
   const struct part *parts[2];
   /* The mean cost over the runs, before and after. Only largest_changes() sets
    * this. */
   double costs[2];
};

/* Pairs each struct part in `before` with the one in `after` that is the same
 * shader program, function or the like. Returns a list of struct match, owned
 * by `pool`, which also includes the parts without a partner. */
GPtrArray *parts_match(const GPtrArray *before, const GPtrArray *after,
                       enum part_kind kind, GPtrArray *pool);

/* Pairs the shader programs, functions or the like from before and after a
 * change. Returns a list of struct match with their mean costs per run, the
 * largest change first. The list is empty if the run_count of `before` or
 * `after` is 0. */
GPtrArray *largest_changes(const struct parts *before,
                           const struct parts *after, enum part_kind kind,
                           GPtrArray *pool);

/* Returns the matched shader program, function or the like as it is after the
 * change, or as it was before if it is gone. */
static inline const struct part *
match_part(const struct match *match)
{
   return match->parts[1] ? match->parts[1] : match->parts[0];
}

/* SPDX-License-Identifier: MIT */

/* Finds each part of the baseline again in the candidate. Neither its source
 * nor its number is enough for that: an edit changes the source, and a new part
 * changes the numbers of all parts that are created after it.
 */

#pragma once

#include "parts.h"

/* A part that is new or gone has NULL on the other side. */
struct match {
   const struct part *parts[2];
   double costs[2]; /* set by largest_changes() */
};

/* Takes two lists of struct part, and returns a list of struct match. */
GPtrArray *parts_match(const GPtrArray *before, const GPtrArray *after,
                       enum part_kind kind, GPtrArray *pool);

/* Returns the matches with each side's mean cost, the largest change first.
 * There are none unless both sides have measured such parts.
 */
GPtrArray *largest_changes(const struct parts *before,
                           const struct parts *after, enum part_kind kind,
                           GPtrArray *pool);

/* The candidate's part, or the baseline's if the candidate has none. */
static inline const struct part *
match_part(const struct match *match)
{
   return match->parts[1] ? match->parts[1] : match->parts[0];
}

/* SPDX-License-Identifier: MIT */

/* The members of a profile's files, as docs/profile-files.md describes them. */

#pragma once

#include "members.h"
#include "profiler/model/profile.h"

#define PROFILE_FORMAT         "crocus-perf-profile"
#define PROFILE_FORMAT_VERSION 1

/* In a folder of rows, it tells how to read them. */
#define PLAN_FILE "plan.json"

/* Of struct profile: its facts, those that are known before the run, and
 * those of its queues.
 */
extern const struct member profile_members[], plan_members[], queue_members[];

extern const struct member metric_members[], queue_metric_members[];
extern const struct member flag_members[], state_members[];
extern const struct member verdict_members[], queue_verdict_members[];

/* Of struct queue_totals: what every run has, and what only the first has. */
extern const struct member run_totals_members[], first_run_members[];

/* Every row has the first, of which so many precede the values in a .csv file.
 * A queue's row also has the last, and a context's row a few of those.
 */
extern const struct member row_members[], context_row_members[],
   queue_row_members[];

static inline const struct member *
further_row_members(const struct row *row)
{
   return row_is_queued(row) ? queue_row_members : context_row_members;
}

#define LEADING_MEMBERS 13

extern const struct member frame_members[], repeated_frame_members[],
   slow_frame_members[];

/* The table of each kind of total that the contexts' rows have. */
#define TOTAL_TABLE_COUNT (TOTAL_DRAW + 1)
extern const struct total_table {
   const char *name;
   const struct member *identity;
   const struct member *in_table; /* what an item has besides */
} total_tables[TOTAL_TABLE_COUNT];

/* What one of the costliest has beside its identity. */
extern const struct member costliest_members[];

extern const struct member function_total_members[];

/* Adds `metrics` and `inputs` to the object, and returns it. */
json_t *columns_write(json_t *object, const struct columns *columns);

/* Fills the profile's columns from those. False if they are damaged. */
bool columns_read(struct profile *profile, const json_t *object);

/* Whether some output has a field of this name beside the metrics. */
bool field_name_is_taken(const char *name);

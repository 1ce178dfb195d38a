/* SPDX-License-Identifier: MIT */

/* The tables that map the structs of model/ to the members of a profile's
 * files. docs/profile-files.md describes those members for users.
 */

#pragma once

#include "members.h"
#include "profiler/model/profile.h"

#define PROFILE_FORMAT         "crocus-perf-profile"
#define PROFILE_FORMAT_VERSION 1

/* When a run's temporary folder is kept, this file in it says which metrics
 * were measured, so that `report` can read the measurements.
 */
#define PLAN_FILE "plan.json"

/* These describe struct profile. profile_members has its general facts,
 * plan_members those that are known before the run, and queue_members its
 * command queues.
 */
extern const struct member profile_members[], plan_members[], queue_members[];

extern const struct member metric_members[], queue_metric_members[];
extern const struct member flag_members[], state_members[];
extern const struct member verdict_members[], queue_verdict_members[];

/* These describe struct queue_totals. run_totals_members is saved for every run
 * of --repeat, and first_run_members only for the first run.
 */
extern const struct member run_totals_members[], first_run_members[];

/* These describe struct row. Every row is saved with row_members, followed by
 * queue_row_members for a queue's command, or else by context_row_members.
 */
extern const struct member row_members[], context_row_members[],
   queue_row_members[];

static inline const struct member *
further_row_members(const struct row *row)
{
   return row_is_queued(row) ? queue_row_members : context_row_members;
}

/* In a .csv file, this many of row_members come before the metrics' values. */
#define LEADING_MEMBERS 13

extern const struct member frame_members[], repeated_frame_members[],
   slow_frame_members[];

/* total_tables says how the sums by pass, program, debug group and draw are
 * saved, and is indexed by enum total_kind. "identity" has the members that say
 * which pass, program, group or draw a sum is for.
 */
#define TOTAL_TABLE_COUNT (TOTAL_DRAW + 1)
extern const struct total_table {
   const char *name;
   const struct member *identity;

   /* The members that follow "identity" in the file's full list of sums. */
   const struct member *in_table;
} total_tables[TOTAL_TABLE_COUNT];

/* The members that follow total_table::identity in the summary's lists of the
 * costliest passes, programs, debug groups and draws.
 */
extern const struct member costliest_members[];

extern const struct member function_total_members[];

/* Adds the members "metrics" and "inputs" to the object, and returns it. */
json_t *columns_write(json_t *object, const struct columns *columns);

/* Fills the profile's columns from the members "metrics" and "inputs". Returns
 * false if they are damaged.
 */
bool columns_read(struct profile *profile, const json_t *object);

/* Returns whether some output format already has a field with this name, so
 * that a user-defined counter must not have it.
 */
bool field_name_is_taken(const char *name);

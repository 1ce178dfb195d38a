/* SPDX-License-Identifier: MIT */

/* The tables that map the model's structs to the members of a profile's files.
 * docs/profile-files.md describes those members for users.
 */

#pragma once

#include "members.h"
#include "profiler/model/profile.h"

#define PROFILE_FORMAT         "crocus-perf-profile"
#define PROFILE_FORMAT_VERSION 1

/* When a run's spool folder is kept, this file in it says which metrics were
 * measured, so that `report` can read the rows.
 */
#define PLAN_FILE "plan.json"

/* Three tables for struct profile: its general facts, the facts that are known
 * before the run (for PLAN_FILE), and its queues.
 */
extern const struct member profile_members[], plan_members[], queue_members[];

extern const struct member metric_members[], queue_metric_members[];
extern const struct member flag_members[], state_members[];
extern const struct member verdict_members[], queue_verdict_members[];

/* Two tables for struct queue_totals: the members that are saved for every run,
 * and those that are saved only for the first.
 */
extern const struct member run_totals_members[], first_run_members[];

/* Every row has row_members. It also has either context_row_members or
 * queue_row_members, which further_row_members() chooses between.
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

/* How each kind of total of the contexts' rows is saved, by enum total_kind.
 * "identity" has the members that say what the total is for.
 */
#define TOTAL_TABLE_COUNT (TOTAL_DRAW + 1)
extern const struct total_table {
   const char *name;
   const struct member *identity;

   /* The members that follow those in the file's full list of totals. */
   const struct member *in_table;
} total_tables[TOTAL_TABLE_COUNT];

/* The members that follow the identity in the summary's lists of the costliest
 * totals.
 */
extern const struct member costliest_members[];

extern const struct member function_total_members[];

/* Adds the members "metrics" and "inputs" to the object, and returns it. */
json_t *columns_write(json_t *object, const struct columns *columns);

/* Fills the profile's columns from the members "metrics" and "inputs". Returns
 * false if they are damaged.
 */
bool columns_read(struct profile *profile, const json_t *object);

/* Returns whether some output already has a field with this name, which a
 * derived counter of the same name would clash with.
 */
bool field_name_is_taken(const char *name);

/* SPDX-License-Identifier: MIT */

/* Declares, for each struct of model/, an array of struct member that says
 * which of its fields are saved in a profile's files, and under which names.
 * docs/profile-files.md describes those files for users.
 */

#pragma once

#include "members.h"
#include "profiler/model/profile.h"

#define PROFILE_FORMAT         "crocus-perf-profile"
#define PROFILE_FORMAT_VERSION 1

/* If a run is killed or cannot write its output, its temporary folder is kept.
 * This file in it says which metrics were measured, so that `crocus-perf
 * report` can read the measurements later.
 */
#define PLAN_FILE "plan.json"

/* These list the fields of struct profile that are saved as JSON.
 * profile_members has the general facts of a .json profile, and queue_members
 * its command queues. plan_members has the facts that are saved in PLAN_FILE
 * before the program starts, so that they survive if the run is killed.
 */
extern const struct member profile_members[], plan_members[], queue_members[];

extern const struct member metric_members[], queue_metric_members[];
extern const struct member flag_members[], state_members[];
extern const struct member verdict_members[], queue_verdict_members[];

/* These list the fields of struct queue_totals that are saved as JSON.
 * run_totals_members is saved for every run of --repeat, and first_run_members
 * only for the first run.
 */
extern const struct member run_totals_members[], first_run_members[];

/* These list the saved fields of struct row, which is one measurement. Every
 * row is saved with row_members, followed by queue_row_members for a queue's
 * command, or else by context_row_members.
 */
extern const struct member row_members[], context_row_members[],
   queue_row_members[];

static inline const struct member *
further_row_members(const struct row *row)
{
   return row_is_queued(row) ? queue_row_members : context_row_members;
}

/* A line of a .csv file describes one measurement. It starts with the first
 * LEADING_MEMBERS fields that row_members lists. The metrics' values come next,
 * and the other fields come later in the line.
 */
#define LEADING_MEMBERS 13

extern const struct member frame_members[], repeated_frame_members[],
   slow_frame_members[];

/* A .json profile lists its passes, shader programs, debug groups and draws,
 * each with its summed cost. total_tables describes those four lists, and is
 * indexed by enum total_kind. "name" is the list's JSON key. "identity" has the
 * fields that say which pass, program, group or draw an entry is for.
 */
#define TOTAL_TABLE_COUNT (TOTAL_DRAW + 1)
extern const struct total_table {
   const char *name;
   const struct member *identity;

   /* An entry, such as one pass, appears in the .json file's complete list with
    * the fields of "identity" and with these, such as its summed cost. In the
    * summary's lists of the costliest entries, costliest_members takes the
    * place of these fields.
    */
   const struct member *in_table;
} total_tables[TOTAL_TABLE_COUNT];

/* The figures, such as share and mean, that are saved for each entry in the
 * summary's lists of the costliest passes, programs, debug groups and draws.
 */
extern const struct member costliest_members[];

extern const struct member function_total_members[];

/* Describes the values that each measurement has, in two new members of the
 * JSON object: "metrics", and "inputs" for the counts from which ratios are
 * computed. Returns the object.
 */
json_t *columns_write(json_t *object, const struct columns *columns);

/* Reads the list of metrics that each measurement has values for, and the list
 * of counts from which ratios are computed, into profile::columns. "object" is
 * the JSON that columns_write() made. Returns false if it is damaged.
 */
bool columns_read(struct profile *profile, const json_t *object);

/* Returns whether some output format already has a field with this name, so
 * that a user-defined counter must not have it.
 */
bool field_name_is_taken(const char *name);

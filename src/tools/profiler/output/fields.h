/* SPDX-License-Identifier: MIT */

/* What the .csv and .json files say of a row, apart from its values. */

#pragma once

#include "profiler/analysis/analysis.h"

/* In a .csv file so many come before the values, and the rest last. */
#define LEADING_FIELDS 13
#define FIELD_COUNT    21

extern const char *const field_names[FIELD_COUNT];

/* A text, a number, or neither. */
struct field {
   const char *text;
   bool has_number;
   uint64_t number;
};

void row_fields(const struct analysis *analysis, const struct row *row,
                struct field fields[FIELD_COUNT]);

/* An OpenCL row has those fields and these, and then its work sizes. */
#define COMMAND_FIELD_COUNT 6

extern const char *const command_field_names[COMMAND_FIELD_COUNT];
extern const char *const size_field_names[2]; /* global, local */

void command_fields(const struct command *command,
                    struct field common[FIELD_COUNT],
                    struct field own[COMMAND_FIELD_COUNT]);

/* Whether some output has a field of this name beside the metrics. */
bool field_name_is_taken(const char *name);

/* These are several times as fast as printf(), which counts in a million rows.
 */
void append_whole(GString *line, uint64_t number);
void append_finite(GString *line, double value, int digits);

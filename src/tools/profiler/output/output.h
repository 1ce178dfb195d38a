/* SPDX-License-Identifier: MIT */

/* The result files. The extension of each picks its writer. */

#pragma once

#include <jansson.h>
#include <stdio.h>

#include "profiler/analysis/analysis.h"
#include "profiler/json_values.h"

/* Before the run, so that it is not in vain. Returns an exit status, after a
 * message if the extension is unknown or the file cannot be written.
 */
int output_check(const char *path);

/* Leaves an older file alone unless the new one is complete, and keeps its
 * mode.
 */
bool output_write(const char *path, const struct analysis *analysis);

typedef void output_writer(FILE *file, const struct analysis *analysis);
output_writer write_csv, write_html, write_json, write_summary, write_trace;

/* The parts of a .json file: all but its long lists, and a frame. */
json_t *describe_profile(const struct analysis *analysis);
json_t *describe_frame(const struct analysis *analysis, const struct row *row);

/* The members `summary`, and `programs`, `passes`, `groups` or `draws`. */
json_t *describe_summary(const struct analysis *analysis);
json_t *describe_table(const struct analysis *analysis, enum total_kind kind);

/* The costliest items of such a table, with their totals. */
json_t *describe_costliest(const struct analysis *analysis,
                           enum total_kind kind);

/* By the metrics' symbols. */
json_t *json_from_values(const GPtrArray *metrics, const double *values);

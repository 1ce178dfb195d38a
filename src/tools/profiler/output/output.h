/* SPDX-License-Identifier: MIT */

/* The result files. The extension of each picks its writer. */

#pragma once

#include <jansson.h>
#include <stdio.h>

#include "../analysis.h"

#define PROFILE_FORMAT         "crocus-perf-profile"
#define PROFILE_FORMAT_VERSION 1

/* Before the run, so that it is not in vain. Returns an exit status, after a
 * message if the extension is unknown or the file cannot be written.
 */
int output_check(const char *path);

/* Leaves an older file alone unless the new one is complete. */
bool output_write(const char *path, const struct analysis *analysis);

typedef void output_writer(FILE *file, const struct analysis *analysis);
output_writer write_csv, write_html, write_json, write_summary, write_trace;

/* Everything but the rows, as in a .json file. */
json_t *describe_profile(const struct analysis *analysis);

/* An integer where it is whole, and null for NaN. */
json_t *json_from_value(double value);

/* By the metrics' symbols. */
json_t *json_from_values(const GPtrArray *metrics, const double *values);

/* Writes a value on one line, and releases it. */
void json_put(FILE *file, json_t *value);

/* SPDX-License-Identifier: MIT */

/* The parts of a profile as JSON, for the .json file, the page and the trace.
 */

#pragma once

#include "profiler/analysis/analysis.h"
#include "profiler/format/tables.h"

/* As many as a .json file has, so that all outputs give the same sums. */
#define JSON_DIGITS 15
#define JSON_FLAGS                                                             \
   (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(JSON_DIGITS))

/* All but the long lists, with the queues' work under that name, or
 * with NULL under its API's. */
json_t *describe_profile(const struct analysis *analysis,
                         const char *queues_member);

/* With its values and inputs. */
json_t *describe_frame(const struct frame *frame, const struct member *members);

/* By the metrics' symbols. */
json_t *describe_values(const GPtrArray *metrics, const double *values);

/* Several times as fast as printf(), which counts in a million rows. */
void append_number(GString *line, double finite_value, int digits);
void append_json_string(GString *line, const char *text);

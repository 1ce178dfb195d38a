/* SPDX-License-Identifier: MIT */

/* Converts parts of a profile to JSON. The writers of the .json file, the HTML
 * report and the .trace.json file share these functions.
 */

#pragma once

#include "profiler/analysis/analysis.h"
#include "profiler/format/tables.h"

/* The significant digits of numbers in JSON. The HTML report uses as many as
 * the .json file, so that both give the same sums.
 */
#define JSON_DIGITS 15
#define JSON_FLAGS                                                             \
   (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(JSON_DIGITS))

/* Returns the whole profile as JSON, except for its long lists of frames,
 * measurements and stack samples. If the profile has command queues, their work
 * is stored under the JSON key queues_member. If queues_member is NULL, the key
 * is the one that the queues' API defines in api::member.
 */
json_t *describe_profile(const struct analysis *analysis,
                         const char *queues_member);

/* Returns a JSON object with the frame's fields that "members" lists, its
 * metrics' values, and the counts from which its ratios are computed.
 */
json_t *describe_frame(const struct frame *frame, const struct member *members);

/* Returns an object that maps each metric's symbol to its value. */
json_t *describe_values(const GPtrArray *metrics, const double *values);

/* These append a JSON number or string to "line". For non-negative integers,
 * and for strings that need no escapes, they are several times as fast as
 * printf(), which matters when a million measurements are written.
 */
void append_number(GString *line, double finite_value, int digits);
void append_json_string(GString *line, const char *text);

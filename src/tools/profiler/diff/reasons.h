/* SPDX-License-Identifier: MIT */

/* Puts the result of `diff` or `compare` into words, which all output formats
 * share. */

#pragma once

#include "gate.h"

/* "pass", "fail" and "cannot tell", indexed by enum answer. */
extern const char *const answer_names[];

/* Returns one sentence that sums up the result of gate_judge(). With
 * --fail-above, it begins with PASS, FAIL or CANNOT TELL. */
const char *reasons_headline(const struct gate *gate);

/* Returns sentences that explain why a comparison did not pass: which metrics
 * exceeded their limit, what was wrong with the runs, or which metrics are
 * undecided and what would settle them. The list belongs to gate->pool. */
GPtrArray *reasons_list(const struct gate *gate);

/* Formats a value for people to read. Counts of a shader's instructions, spills
 * and fills keep all their digits, while other values are rounded. */
const char *value_text(double value, const char *unit);

/* Returns a text such as "+12.50%", "160 times", "from 0" or, for NaN, "-". */
const char *percent_text(double percent);

/* Returns the confidence interval of a change as a text such as "+3.1% to
 * +9.0%". It is empty for an exact count, and if there are too few runs for an
 * interval. It is also empty if the change was so large that it failed without
 * the statistical test (change::is_gross). */
const char *interval_text(const struct outcome *outcome);

/* Returns the change beyond which the metric fails, such as "+10%" or
 * "+0.5". */
const char *limit_text(const struct outcome *outcome);

/* SPDX-License-Identifier: MIT */

/* Puts a judged gate's answer into words, which all outputs share. */

#pragma once

#include "gate.h"

/* "pass", "fail" and "cannot tell", indexed by enum answer. */
extern const char *const answer_names[];

/* One sentence that begins with the answer. */
const char *reasons_headline(const struct gate *gate);

/* Returns sentences that say what failed, or what is undecided and what would
 * settle it. The list is in the gate's pool.
 */
GPtrArray *reasons_list(const struct gate *gate);

/* Like format_value(), but the shaders' statistics keep all their digits. */
const char *value_text(double value, const char *unit);

/* Returns a text such as "+12.50%", "160 times", "from 0" or, for NaN, "-". */
const char *percent_text(double percent);

/* Returns a text such as "+3.1% to +9.0%". It is empty for an exact count, and
 * if there are too few pairs to give an interval or to confirm a gross failure.
 */
const char *interval_text(const struct outcome *outcome);

/* The change at which the figure fails, such as "+10%" or "+0.5". */
const char *limit_text(const struct outcome *outcome);

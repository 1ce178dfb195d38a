/* SPDX-License-Identifier: MIT */

/* Puts a judged gate's answer into words, which all outputs share. */

#pragma once

#include "gate.h"

/* As "pass", "fail" and "cannot tell". */
extern const char *const answer_names[];

/* One sentence that begins with the answer. */
const char *reasons_headline(const struct gate *gate);

/* Sentences on what failed, or on what is open and what would settle it. The
 * list is in the gate's pool.
 */
GPtrArray *reasons_list(const struct gate *gate);

/* As format_value(), but the shaders' statistics keep all their digits. */
const char *value_text(double value, const char *unit);

/* As "+12.50%", "from 0" or "-". */
const char *percent_text(double percent);

/* As "+3.1% to +9.0%", or "" for an exact count and for too few pairs. */
const char *interval_text(const struct outcome *outcome);

/* The change at which the figure fails, as "+10%" or "+0.5". */
const char *limit_text(const struct outcome *outcome);

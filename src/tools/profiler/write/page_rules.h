/* SPDX-License-Identifier: MIT */

/* Converts the rules that decide what limits a program's speed (model/rules.h)
 * to the JSON that page/analysis/verdict.js reads.
 */

#pragma once

#include <jansson.h>

#include "profiler/analysis/analysis.h"

/* enum sum lists the times and counts that are added up over frames to find
 * what limits their speed. Returns the name, such as "cause_ns.gpu", by which
 * the HTML report's script knows the entry "sum". "sum" may also be SUM_COUNT +
 * n, which means the time in which compute device n was busy.
 */
const char *sum_name(unsigned sum);

json_t *describe_rules(const struct analysis *analysis);

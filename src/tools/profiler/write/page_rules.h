/* SPDX-License-Identifier: MIT */

/* Converts the rules that decide what limits a program's speed (model/rules.h)
 * to the JSON that page/analysis/verdict.js reads.
 */

#pragma once

#include <jansson.h>

#include "profiler/analysis/analysis.h"

/* Returns the name, such as "cause_ns.gpu", by which the HTML report's script
 * knows an entry of enum sum, the figures that are added up to judge a range of
 * frames. "sum" may also be SUM_COUNT + n, for the busy time of device n.
 */
const char *sum_name(unsigned sum);

json_t *describe_rules(const struct analysis *analysis);

/* SPDX-License-Identifier: MIT */

/* The rules of model/rules.h, as page/analysis/verdict.js reads them. */

#pragma once

#include <jansson.h>

#include "profiler/analysis/analysis.h"

/* Such as "cause_ns.gpu". Each device's busy time follows SUM_COUNT. */
const char *sum_name(unsigned sum);

json_t *describe_rules(const struct analysis *analysis);

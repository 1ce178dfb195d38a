/* SPDX-License-Identifier: MIT */

/* MI_REPORT_PERF_COUNT. */

#pragma once

#include "common/sim.h"

void report_perf_count(const uint32_t *dw);

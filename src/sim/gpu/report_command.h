/* SPDX-License-Identifier: MIT */

/* The MI_REPORT_PERF_COUNT command, which writes a report of the OA unit's
 * performance counters to an address in one of the batch's buffers.
 */

#pragma once

#include "common/sim.h"

void report_perf_count(const uint32_t *dw);

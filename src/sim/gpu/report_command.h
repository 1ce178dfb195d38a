/* SPDX-License-Identifier: MIT */

/* The MI_REPORT_PERF_COUNT command, which writes a report of the OA unit's
 * performance counters to an address in one of the batch's buffers.
 *
 * What the report holds depends on the generation:
 *
 * - Haswell: the global counters. If the stream is for one context, they stop
 *   while other contexts run.
 * - Gen8 to Gen11: the global counters, including other processes' work.
 * - Gen12, in the first render slot of the stream's context: that slot's own A
 *   counters and clock (the OAR unit), which count from the stream's open to
 *   its close. B and C are meaningless. A batch must read the global B and C
 *   counters (the OAG unit) from registers instead.
 * - Gen12, in any other slot: only the report's id, the timestamp and the
 *   context id. The counters are 0.
 */

#pragma once

#include "common/sim.h"

void report_perf_count(const uint32_t *dw);

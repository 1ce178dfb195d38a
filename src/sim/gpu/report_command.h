/* SPDX-License-Identifier: MIT */

/* The MI_REPORT_PERF_COUNT command, which writes a report (a record of all
 * performance counters) to an address in one of the batch's buffers. The
 * program must have turned the counters on by opening an i915 perf stream, for
 * one context or for the whole GPU.
 *
 * What the report holds depends on the generation:
 *
 * - Haswell: the global counters. If the stream is for one context, they stop
 *   while other contexts run.
 * - Gen8 to Gen11: the global counters, including other processes' work.
 * - Gen12, if the batch runs on the first render engine of the context that the
 *   stream was opened for: the per-context counters (the OAR unit). These are
 *   the clock cycles and the counters of group A, and cover only that context's
 *   work on that engine, from the stream's open to its close. The report's
 *   configurable counters, groups B and C, are meaningless. To get those, a
 *   batch must read the GPU-wide counters (the OAG unit) from registers.
 * - Gen12, on any other engine or context: only the report's id, the timestamp
 *   and the context id. The counters are 0.
 */

#pragma once

#include "common/sim.h"

void report_perf_count(const uint32_t *dw);

/* SPDX-License-Identifier: MIT */

/* Samples as lines of text or JSON, for top and report. Every counter of these
 * samples must be supported.
 */

#pragma once

#include "common.h"

struct rows {
   const struct crocus_perf_device *device;
   const struct crocus_perf_set *set;
   bool json;
   bool per_second; /* for the counters that add up; else totals */
   bool started;
};

/* The first one comes with the column heads. */
void rows_print(struct rows *rows, const struct crocus_perf_sample *sample);

/* Status, times, and the totals by symbol: null if the sample has none. */
json_t *sample_json(const struct crocus_perf_sample *sample);

/* A total in full: every digit of an integer. The caller frees it. */
char *sample_total_text(const struct crocus_perf_sample *sample, size_t index);

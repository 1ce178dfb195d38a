/* SPDX-License-Identifier: MIT */

/* Prints counter samples (the whole GPU's counts over one interval) as lines of
 * text or JSON, for the subcommands `top` and `report`. The samples must
 * contain only supported counters: no element of sample->counters may be NULL.
 */

#pragma once

#include "common.h"

struct rows {
   const struct crocus_perf_device *device;
   const struct crocus_perf_set *set;
   bool json;

   /* In text output, show counters that add up over time as rates per second,
    * and not as totals.
    */
   bool per_second;

   bool started;
};

/* Prints one sample as one line. In text output, the first call prints the
 * column headings too.
 */
void rows_print(struct rows *rows, const struct crocus_perf_sample *sample);

/* Returns a JSON object with the sample's status, its times, and each counter's
 * total under the counter's identifier. A total that the sample cannot give is
 * null.
 */
json_t *sample_json(const struct crocus_perf_sample *sample);

/* Returns one counter's total as text, or "-" if the sample has none. An
 * integer is printed with all its digits. The caller frees the string.
 */
char *sample_total_text(const struct crocus_perf_sample *sample, size_t index);

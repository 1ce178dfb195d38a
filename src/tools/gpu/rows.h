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

/* Prints a sample, the whole GPU's counts over one interval, as one line. In
 * text output, the first call prints the column headings too.
 */
void rows_print(struct rows *rows, const struct crocus_perf_sample *sample);

/* Converts a sample, the whole GPU's counts over one interval, to a JSON
 * object. It has the status, the start and duration, and each counter's value
 * under the counter's identifier. A value that could not be measured is null.
 */
json_t *sample_json(const struct crocus_perf_sample *sample);

/* Returns the value of sample->counters[index] over the sample's interval as
 * text, or "-" if it could not be measured. An integer is printed with all its
 * digits. The caller frees the string.
 */
char *sample_total_text(const struct crocus_perf_sample *sample, size_t index);

/* SPDX-License-Identifier: MIT */

/* Combines the values of several measurements (rows). Counts and times are
 * added up. A ratio is recomputed by evaluating its equation on the sums of the
 * counters that it reads. A ratio without an equation becomes a weighted mean.
 */

#pragma once

#include "metric.h"

struct row_sum {
   const struct columns *columns;
   double *sums; /* one element for each element of row::values */
   double *weights;

   /* A ratio is recomputed from the sums of the counts that its equation reads.
    * This has those sums for all ratios, one equation after another.
    */
   double *reads;

   /* For each metric, the index in "reads" of its equation's first operand. */
   unsigned *first_read;

   unsigned read_count;
   uint64_t count;
};

void row_sum_init(struct row_sum *sum, const struct columns *columns);
void row_sum_clear(struct row_sum *sum);
void row_sum_reset(struct row_sum *sum);
void row_sum_add(struct row_sum *sum, const double *values);

/* Combines the measurements that were added to "sum", and writes to "values"
 * what would have been measured if all their work had been measured at once. An
 * additive value is NaN if any of the measurements lacked it.
 */
void row_sum_whole(const struct row_sum *sum, double *values);

/* Returns a metric's mean over the added measurements that have a value for it,
 * or NaN if none has.
 */
double row_sum_mean(const struct row_sum *sum, unsigned column);

/* Returns whether one measurement's "values" have a number, and not NaN, for
 * every counter that the metric's equation reads.
 */
bool values_have_inputs(const struct columns *columns,
                        const struct metric *metric, const double *values);

/* Computes the user-defined counters in "values" from the measured ones. */
void values_derive(const struct columns *columns, double *values);

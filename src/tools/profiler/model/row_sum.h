/* SPDX-License-Identifier: MIT */

/* Combines the values of several rows. Counts and times are added up. A ratio
 * is recomputed by evaluating its equation on the sums of its inputs. A ratio
 * without an equation becomes a weighted mean.
 */

#pragma once

#include "metric.h"

struct row_sum {
   const struct columns *columns;
   double *sums; /* one element for each element of row::values */
   double *weights;

   /* The sums of the equations' operands. Each equation has its own stretch of
    * this array.
    */
   double *reads;

   /* For each column, where its stretch of "reads" starts. */
   unsigned *first_read;

   unsigned read_count;
   uint64_t count;
};

void row_sum_init(struct row_sum *sum, const struct columns *columns);
void row_sum_clear(struct row_sum *sum);
void row_sum_reset(struct row_sum *sum);
void row_sum_add(struct row_sum *sum, const double *values);

/* Writes the values that the rows would have had if measured as one row. A sum
 * is NaN if any row lacked its value.
 */
void row_sum_whole(const struct row_sum *sum, double *values);

/* Returns a column's mean over the rows that have a value, or NaN if none has.
 */
double row_sum_mean(const struct row_sum *sum, unsigned column);

/* Returns whether a row has a value for every input of the metric's equation.
 */
bool values_have_inputs(const struct columns *columns,
                        const struct metric *metric, const double *values);

/* Computes the values of a row's derived counters from its inputs. */
void values_derive(const struct columns *columns, double *values);

/* SPDX-License-Identifier: MIT */

/* Combines rows. Counts and times add up, and a ratio comes from its equation
 * on the summed inputs. One that has no equation is a weighted mean.
 */

#pragma once

#include "metric.h"

struct row_sum {
   const struct columns *columns;
   double *sums; /* for each value of a row */
   double *weights;
   double *reads; /* the sums of each equation's operands, one after another */
   unsigned *first_read; /* for each column */
   unsigned read_count;
   uint64_t count;
};

void row_sum_init(struct row_sum *sum, const struct columns *columns);
void row_sum_clear(struct row_sum *sum);
void row_sum_reset(struct row_sum *sum);
void row_sum_add(struct row_sum *sum, const double *values);

/* The rows as one. A sum that lacks a part is NaN. */
void row_sum_whole(const struct row_sum *sum, double *values);

/* The mean of the rows that have a value, or NaN. */
double row_sum_mean(const struct row_sum *sum, unsigned column);

/* Whether a row's values hold all that the metric's equation reads. */
bool values_have_inputs(const struct columns *columns,
                        const struct metric *metric, const double *values);

/* Sets a row's derived counters from its inputs. */
void values_derive(const struct columns *columns, double *values);

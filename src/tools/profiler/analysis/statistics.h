/* SPDX-License-Identifier: MIT */

/* Sums, medians and percentiles. A median or percentile of nothing is NaN. */

#pragma once

#include <glib.h>

int compare_doubles(const void *a, const void *b);

double sum_of(const double *values, unsigned count);

/* Returns the index of the largest value, or `otherwise` if no value is above
 * 0. A tie goes to the lower index. */
int index_of_largest(const double *values, unsigned count, int otherwise);

/* Returns a percentile of a sorted array of doubles, by the nearest-rank
 * method, or NaN if the array is empty. */
double percentile(const GArray *sorted, unsigned percent);

/* Returns the median, or NaN if `count` is 0. This sorts `values` in place. */
double median_of(double *values, unsigned count);

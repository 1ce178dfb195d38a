/* SPDX-License-Identifier: MIT */

/* Order statistics. Each gives NaN for no values. */

#pragma once

#include <glib.h>

int compare_doubles(const void *a, const void *b);

/* Of a sorted array of doubles, by nearest rank. */
double percentile(const GArray *sorted, unsigned percent);

/* Sorts the values. */
double median_of(double *values, unsigned count);

/* The standard deviation as the median distance from the median estimates it,
 * which one wild value does not move.
 */
double robust_deviation(const double *values, unsigned count);

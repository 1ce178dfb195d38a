/* SPDX-License-Identifier: MIT */

/* Order statistics. Each gives NaN for no values. */

#pragma once

#include <glib.h>

int compare_doubles(const void *a, const void *b);

/* 0 for no values. */
double sum_of(const double *values, unsigned count);

/* The first of the largest; `otherwise` if none is above 0. */
int index_of_largest(const double *values, unsigned count, int otherwise);

/* Of a sorted array of doubles, by nearest rank. */
double percentile(const GArray *sorted, unsigned percent);

/* Sorts the values. */
double median_of(double *values, unsigned count);

/* SPDX-License-Identifier: MIT */

/* Combines rows. Counts and times add up; the rest are weighted means. */

#pragma once

#include "profile.h"

struct totals {
   const GPtrArray *metrics;
   double *sums;
   double *weights;
   uint64_t count;
};

/* Sets metric::weight_column, once the columns are final. */
void totals_choose_weights(GPtrArray *metrics);

void totals_init(struct totals *totals, const GPtrArray *metrics);
void totals_clear(struct totals *totals);
void totals_reset(struct totals *totals);
void totals_add(struct totals *totals, const double *values);

/* The rows as one. A sum that lacks a part is NaN. */
double totals_whole(const struct totals *totals, unsigned column);
void totals_all_whole(const struct totals *totals, double *values);

/* The mean of the rows that have a value, or NaN. */
double totals_mean(const struct totals *totals, unsigned column);

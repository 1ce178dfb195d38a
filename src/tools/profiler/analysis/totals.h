/* SPDX-License-Identifier: MIT */

/* Combines rows. Counts and times add up, and a ratio comes from its equation
 * on the summed inputs. One that has no equation is a weighted mean.
 */

#pragma once

#include "profiler/profile.h"

struct totals {
   const struct profile *profile;
   double *sums; /* for each value of a row */
   double *weights;
   double *reads; /* the sums of each equation's operands, one after another */
   unsigned *first_read; /* for each column */
   unsigned read_count;
   uint64_t count;
};

/* Sets metric::weight_column, once the columns are final. */
void totals_choose_weights(GPtrArray *metrics);

void totals_init(struct totals *totals, const struct profile *profile);
void totals_clear(struct totals *totals);
void totals_reset(struct totals *totals);
void totals_add(struct totals *totals, const double *values);

/* The rows as one. A sum that lacks a part is NaN. */
void totals_whole(const struct totals *totals, double *values);

/* The mean of the rows that have a value, or NaN. */
double totals_mean(const struct totals *totals, unsigned column);

/* Whether a row's values hold all that the metric's equation reads. */
bool totals_has_inputs(const struct profile *profile,
                       const struct metric *metric, const double *values);

/* Sets a row's derived counters from its inputs. */
void totals_derive(const struct profile *profile, double *values);

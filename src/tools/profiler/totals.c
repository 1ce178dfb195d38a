/* SPDX-License-Identifier: MIT */

#include "totals.h"

#include <math.h>
#include <string.h>

void
totals_choose_weights(GPtrArray *metrics)
{
   /* Weighted by its divisor, a mean of ratios is the ratio of the sums. */
   static const char *const divisors[][2] = {
      {"_per_vertex", "vertices"},
      {"_per_primitive", "primitives"},
      {"_per_fragment", "fragments"},
      {"", "gpu_time"},
   };

   for (unsigned column = 0; column < metrics->len; column++) {
      struct metric *metric = metric_at(metrics, column);
      metric->weight_column = NO_COLUMN;
      for (unsigned i = 0; i < G_N_ELEMENTS(divisors); i++) {
         if (!metric->is_additive && metric->weight_column == NO_COLUMN &&
             g_str_has_suffix(metric->symbol, divisors[i][0]))
            metric->weight_column = metrics_find(metrics, divisors[i][1]);
      }
   }
}

void
totals_init(struct totals *totals, const GPtrArray *metrics)
{
   *totals = (struct totals){
      .metrics = metrics,
      .sums = g_new0(double, metrics->len),
      .weights = g_new0(double, metrics->len),
   };
}

void
totals_clear(struct totals *totals)
{
   g_free(totals->sums);
   g_free(totals->weights);
}

void
totals_reset(struct totals *totals)
{
   for (unsigned column = 0; column < totals->metrics->len; column++)
      totals->sums[column] = totals->weights[column] = 0;
   totals->count = 0;
}

void
totals_add(struct totals *totals, const double *values)
{
   totals->count++;
   for (unsigned column = 0; column < totals->metrics->len; column++) {
      const int by = metric_at(totals->metrics, column)->weight_column;
      const double weight = by == NO_COLUMN ? 1 : values[by];
      if (!isnan(values[column] * weight)) {
         totals->sums[column] += values[column] * weight;
         totals->weights[column] += weight;
      }
   }
}

double
totals_mean(const struct totals *totals, unsigned column)
{
   return totals->weights[column] > 0
             ? totals->sums[column] / totals->weights[column]
             : NAN;
}

double
totals_whole(const struct totals *totals, unsigned column)
{
   if (!metric_at(totals->metrics, column)->is_additive)
      return totals_mean(totals, column);
   return totals->weights[column] == (double)totals->count
             ? totals->sums[column]
             : NAN;
}

void
totals_all_whole(const struct totals *totals, double *values)
{
   for (unsigned column = 0; column < totals->metrics->len; column++)
      values[column] = totals_whole(totals, column);
}

/* SPDX-License-Identifier: MIT */

#include "totals.h"

#include <math.h>
#include <string.h>

#include "equation.h"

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

   for (unsigned column = 0; column < metrics->len; column++)
      metric_at(metrics, column)->weight_column = NO_COLUMN;

   for (unsigned i = 0; i < G_N_ELEMENTS(divisors); i++) {
      const int divisor = metrics_find(metrics, divisors[i][1]);
      for (unsigned column = 0; column < metrics->len; column++) {
         struct metric *metric = metric_at(metrics, column);
         if (!metric->is_additive && !metric->equation &&
             metric->weight_column == NO_COLUMN &&
             g_str_has_suffix(metric->symbol, divisors[i][0]))
            metric->weight_column = divisor;
      }
   }
}

void
totals_init(struct totals *totals, const struct profile *profile)
{
   const GPtrArray *metrics = profile->metrics;
   *totals = (struct totals){
      .profile = profile,
      .sums = g_new0(double, profile_value_count(profile)),
      .weights = g_new0(double, profile_value_count(profile)),
      .first_read = g_new0(unsigned, metrics->len),
   };
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct equation *equation = metric_at(metrics, column)->equation;
      totals->first_read[column] = totals->read_count;
      totals->read_count += equation ? equation_read_count(equation) : 0;
   }
   totals->reads = g_new0(double, totals->read_count);
}

void
totals_clear(struct totals *totals)
{
   g_free(totals->sums);
   g_free(totals->weights);
   g_free(totals->reads);
   g_free(totals->first_read);
}

void
totals_reset(struct totals *totals)
{
   for (unsigned i = 0; i < profile_value_count(totals->profile); i++)
      totals->sums[i] = totals->weights[i] = 0;
   for (unsigned i = 0; i < totals->read_count; i++)
      totals->reads[i] = 0;
   totals->count = 0;
}

static void
add_reads(double *reads, const struct equation *equation, const double *inputs)
{
   for (unsigned i = 0; i < equation_read_count(equation); i++)
      reads[i] += inputs[equation_input(equation, i)];
}

static void
add_value(struct totals *totals, unsigned index, double value, double weight)
{
   if (!isnan(value * weight)) {
      totals->sums[index] += value * weight;
      totals->weights[index] += weight;
   }
}

void
totals_add(struct totals *totals, const double *values)
{
   const GPtrArray *metrics = totals->profile->metrics;
   totals->count++;
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);
      const int by = metric->weight_column;

      /* An equation takes a row whole or not at all, so that its dividend and
       * its divisor cover the same work.
       */
      if (!metric->equation) {
         add_value(totals, column, values[column],
                   by == NO_COLUMN ? 1 : values[by]);
      } else if (totals_has_inputs(totals->profile, metric, values)) {
         add_reads(totals->reads + totals->first_read[column], metric->equation,
                   values + metrics->len);
         totals->weights[column]++;
      }
   }
   for (unsigned i = metrics->len; i < profile_value_count(totals->profile);
        i++)
      add_value(totals, i, values[i], 1);
}

/* The rows that have a value, taken as so many frames. */
static double
combine(const struct totals *totals, unsigned column, double frame_count)
{
   const struct metric *metric = metric_at(totals->profile->metrics, column);
   if (!(totals->weights[column] > 0))
      return NAN;
   if (!metric->equation)
      return totals->sums[column] / totals->weights[column];

   const double value = equation_evaluate(
      metric->equation, totals->reads + totals->first_read[column],
      frame_count);
   return strcmp(metric->unit, "percent") == 0 ? CLAMP(value, 0, 100) : value;
}

double
totals_mean(const struct totals *totals, unsigned column)
{
   return combine(totals, column, totals->weights[column]);
}

bool
totals_has_inputs(const struct profile *profile, const struct metric *metric,
                  const double *values)
{
   const double *inputs = values + profile->metrics->len;
   for (unsigned i = 0; i < equation_read_count(metric->equation); i++) {
      if (isnan(inputs[equation_input(metric->equation, i)]))
         return false;
   }
   return true;
}

static double
derive(const struct equation *equation, const double *inputs)
{
   const unsigned count = equation_read_count(equation);
   double *reads = g_newa(double, count + 1);
   for (unsigned i = 0; i < count; i++)
      reads[i] = inputs[equation_input(equation, i)];
   return equation_evaluate(equation, reads, 1);
}

void
totals_derive(const struct profile *profile, double *values)
{
   const GPtrArray *metrics = profile->metrics;
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);
      if (metric->expression)
         values[column] = totals_has_inputs(profile, metric, values)
                             ? derive(metric->equation, values + metrics->len)
                             : NAN;
   }
}

void
totals_whole(const struct totals *totals, double *values)
{
   const GPtrArray *metrics = totals->profile->metrics;
   for (unsigned i = 0; i < profile_value_count(totals->profile); i++) {
      const struct metric *metric =
         i < metrics->len ? metric_at(metrics, i) : NULL;
      const bool is_whole = totals->weights[i] == (double)totals->count;
      if (!metric || metric->is_additive)
         values[i] = is_whole ? totals->sums[i] : NAN;
      else
         values[i] =
            is_whole || !metric->equation ? combine(totals, i, 1) : NAN;
   }
}

/* SPDX-License-Identifier: MIT */

#include "row_sum.h"

#include <math.h>
#include <string.h>

void
row_sum_init(struct row_sum *sum, const struct columns *columns)
{
   const GPtrArray *metrics = columns->metrics;
   *sum = (struct row_sum){
      .columns = columns,
      .sums = g_new0(double, value_count(columns)),
      .weights = g_new0(double, value_count(columns)),
      .first_read = g_new0(unsigned, metrics->len),
   };
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct equation *equation = metric_at(metrics, column)->equation;
      sum->first_read[column] = sum->read_count;
      sum->read_count += equation ? equation->inputs->len : 0;
   }
   sum->reads = g_new0(double, sum->read_count);
}

void
row_sum_clear(struct row_sum *sum)
{
   g_free(sum->sums);
   g_free(sum->weights);
   g_free(sum->reads);
   g_free(sum->first_read);
}

void
row_sum_reset(struct row_sum *sum)
{
   for (unsigned i = 0; i < value_count(sum->columns); i++)
      sum->sums[i] = sum->weights[i] = 0;
   for (unsigned i = 0; i < sum->read_count; i++)
      sum->reads[i] = 0;
   sum->count = 0;
}

static void
add_reads(double *reads, const struct equation *equation, const double *inputs)
{
   for (unsigned i = 0; i < equation->inputs->len; i++)
      reads[i] += inputs[g_array_index(equation->inputs, unsigned, i)];
}

static void
add_value(struct row_sum *sum, unsigned index, double value, double weight)
{
   if (!isnan(value * weight)) {
      sum->sums[index] += value * weight;
      sum->weights[index] += weight;
   }
}

void
row_sum_add(struct row_sum *sum, const double *values)
{
   const GPtrArray *metrics = sum->columns->metrics;
   sum->count++;
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);

      /* A measurement that lacks any operand of an equation is left out of all
       * of that equation's sums, so that dividend and divisor cover the same
       * work.
       */
      if (!metric->equation) {
         add_value(sum, column, values[column],
                   metric->weight ? values[metric->weight_column] : 1);
      } else if (values_have_inputs(sum->columns, metric, values)) {
         add_reads(sum->reads + sum->first_read[column], metric->equation,
                   values + metrics->len);
         sum->weights[column]++;
      }
   }
   for (unsigned i = metrics->len; i < value_count(sum->columns); i++)
      add_value(sum, i, values[i], 1);
}

/* Returns a metric's mean over the measurements that have a value, or the
 * result of its equation if it has one. frame_count is the number of frames in
 * the sum. It matters only for a user-defined counter, whose equation divides
 * the summed counts by it to get means per frame.
 */
static double
combine(const struct row_sum *sum, unsigned column, double frame_count)
{
   const struct metric *metric = metric_at(sum->columns->metrics, column);
   if (!(sum->weights[column] > 0))
      return NAN;
   if (!metric->equation)
      return sum->sums[column] / sum->weights[column];

   const double value = equation_evaluate(
      metric->equation, sum->reads + sum->first_read[column], frame_count);
   return strcmp(metric->unit, "percent") == 0 ? CLAMP(value, 0, 100) : value;
}

double
row_sum_mean(const struct row_sum *sum, unsigned column)
{
   return combine(sum, column, sum->weights[column]);
}

bool
values_have_inputs(const struct columns *columns, const struct metric *metric,
                   const double *values)
{
   const double *inputs = values + columns->metrics->len;
   for (unsigned i = 0; i < metric->equation->inputs->len; i++) {
      if (isnan(inputs[g_array_index(metric->equation->inputs, unsigned, i)]))
         return false;
   }
   return true;
}

static double
derive(const struct equation *equation, const double *inputs)
{
   const unsigned count = equation->inputs->len;
   double *reads = g_newa(double, count + 1);
   for (unsigned i = 0; i < count; i++)
      reads[i] = inputs[g_array_index(equation->inputs, unsigned, i)];
   return equation_evaluate(equation, reads, 1);
}

void
values_derive(const struct columns *columns, double *values)
{
   const GPtrArray *metrics = columns->metrics;
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);
      if (metric->expression)
         values[column] = values_have_inputs(columns, metric, values)
                             ? derive(metric->equation, values + metrics->len)
                             : NAN;
   }
}

void
row_sum_whole(const struct row_sum *sum, double *values)
{
   const GPtrArray *metrics = sum->columns->metrics;
   for (unsigned i = 0; i < value_count(sum->columns); i++) {
      const struct metric *metric =
         i < metrics->len ? metric_at(metrics, i) : NULL;
      const bool is_whole = sum->weights[i] == (double)sum->count;
      if (!metric || metric->is_additive)
         values[i] = is_whole ? sum->sums[i] : NAN;
      else
         values[i] = is_whole || !metric->equation ? combine(sum, i, 1) : NAN;
   }
}

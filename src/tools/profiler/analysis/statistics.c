/* SPDX-License-Identifier: MIT */

#include "statistics.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

int
compare_doubles(const void *a, const void *b)
{
   const double x = *(const double *)a, y = *(const double *)b;
   return (x > y) - (x < y);
}

double
percentile(const GArray *sorted, unsigned percent)
{
   if (!sorted->len)
      return NAN;
   const uint64_t rank = ((uint64_t)sorted->len * percent + 99) / 100;
   return g_array_index(sorted, double, rank ? rank - 1 : 0);
}

double
median_of(double *values, unsigned count)
{
   if (!count)
      return NAN;
   qsort(values, count, sizeof(double), compare_doubles);
   return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double
sum_of(const double *values, unsigned count)
{
   double sum = 0;
   for (unsigned i = 0; i < count; i++)
      sum += values[i];
   return sum;
}

int
index_of_largest(const double *values, unsigned count, int otherwise)
{
   int index = otherwise;
   double largest = 0;
   for (unsigned i = 0; i < count; i++) {
      if (values[i] > largest) {
         largest = values[i];
         index = (int)i;
      }
   }
   return index;
}

/* SPDX-License-Identifier: MIT */

#include "noise.h"

/* Noise reaches so many standard deviations. */
#define DEVIATIONS 3

/* A median varies so much more than a mean. */
#define MEDIAN_ERROR 1.25

/* In proportion to the figure. */
static double
variance_of(const struct series *series)
{
   const GArray *runs = series->runs;
   const double deviation =
      robust_deviation((const double *)runs->data, runs->len);
   return deviation ? pow(deviation / series_median(series), 2) : 0;
}

/* A single run is taken to vary like the other side's. */
static double
noise_of_repeats(const struct series *before, const struct series *after)
{
   const double counts[] = {before->runs->len, after->runs->len};
   const double variance = ((counts[0] - 1) * variance_of(before) +
                            (counts[1] - 1) * variance_of(after)) /
                           (counts[0] + counts[1] - 2);
   return DEVIATIONS * MEDIAN_ERROR *
          sqrt(variance * (1 / counts[0] + 1 / counts[1]));
}

/* Stretches are compared in pairs, so that a program's light and heavy scenes
 * do not count as noise. A slowdown of a few stretches does not either.
 */
static double
noise_within_runs(const struct series *before, const struct series *after)
{
   double changes[STRETCHES];
   unsigned count = 0;
   for (unsigned i = 0; i < STRETCHES; i++) {
      changes[count] = log(after->stretches[i] / before->stretches[i]);
      count += isfinite(changes[count]) != 0;
   }
   return count ? fmin(DEVIATIONS * robust_deviation(changes, count),
                       MOST_NOISE_OF_ONE_RUN)
                : 0;
}

double
noise_between(const struct series *before, const struct series *after)
{
   if (!before->runs->len || !after->runs->len)
      return NAN;
   if (before->runs->len > 1 || after->runs->len > 1)
      return noise_of_repeats(before, after);
   return before->metric->origin == ORIGIN_MEASURED
             ? noise_within_runs(before, after)
             : 0;
}

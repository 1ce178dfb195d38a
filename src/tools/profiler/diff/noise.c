/* SPDX-License-Identifier: MIT */

#include "noise.h"

/* Noise reaches so many standard deviations. */
#define DEVIATIONS 3

/* A median varies so much more than a mean. */
#define MEDIAN_ERROR 1.25

/* However wild the runs, noise excuses no more: a gate that cannot tell must
 * not pass a large regression.
 */
#define MOST_NOISE 0.25

/* A machine's load also drifts from one side's runs to the other's. Where the
 * undisturbed frames can show a regression, the mean is allowed for that.
 */
#define DRIFT_FACTOR                  2
#define MOST_NOISE_BESIDE_UNDISTURBED 1.0

/* Fewer runs than this have no outliers to tell from their spread. */
#define RUNS_FOR_OUTLIERS 5

/* In proportion to the figure. */
static double
variance_of(const struct series *series)
{
   const GArray *runs = series->runs;
   const double deviation =
      runs->len < RUNS_FOR_OUTLIERS
         ? (percentile(runs, 100) - percentile(runs, 0)) / 2
         : robust_deviation((const double *)runs->data, runs->len);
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
   return count ? DEVIATIONS * robust_deviation(changes, count) : 0;
}

double
noise_between(const struct series *before, const struct series *after)
{
   if (!before->runs->len || !after->runs->len)
      return NAN;

   double noise = 0;
   if (before->runs->len > 1 || after->runs->len > 1)
      noise = noise_of_repeats(before, after);
   else if (before->metric->origin == ORIGIN_MEASURED)
      noise = noise_within_runs(before, after);

   return before->undisturbed > 0 && after->undisturbed > 0
             ? fmin(DRIFT_FACTOR * noise, MOST_NOISE_BESIDE_UNDISTURBED)
             : fmin(noise, MOST_NOISE);
}

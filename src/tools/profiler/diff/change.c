/* SPDX-License-Identifier: MIT */

#include "change.h"

#include <math.h>

#include "confidence_sequence.h"
#include "profiler/analysis/statistics.h"

/* The accepted probability of a wrong answer. A comparison passes only if every
 * metric passes, so the test for each metric's passing may use this full
 * probability. A comparison fails as soon as any one metric fails, so in the
 * test for failing, the probability is divided by the number of metrics
 * (Bonferroni's correction). */
#define ERROR_RATE 0.05

/* These tune two confidence intervals: the one that shows a change to be within
 * its limit (passing), and the one that shows it to be beyond the limit
 * (failing). They are passed as the `precision` of confidence_radius(), where a
 * smaller value needs fewer runs for a change that is far from the limit. The
 * value for failing is smaller because a regression is usually far above the
 * limit, while an unchanged program is only a little below it. With either
 * value, three pairs of runs can be enough for an interval. */
#define PASSING_PRECISION 0.1
#define FAILING_PRECISION 0.02

/* Counts of events, such as slow frames, are small whole numbers. By chance
 * they may grow by exactly 1 in each of a few pairs of runs, and so seem to
 * have no noise. The test for a failure therefore assumes at least this
 * standard deviation. */
#define LEAST_EVENT_DEVIATION 0.1

/* A measured time can fail the comparison even if the runs are too few or too
 * noisy for the statistical test. For that, in every pair of runs the time
 * after the change must be over GROSS_FACTOR times the largest allowed value,
 * and its growth must make the whole run at least GROSS_LOSS_NS longer. A busy
 * machine can double a short time, but it seldom meets both conditions. A
 * comparison cannot pass by a similar shortcut. */
#define GROSS_FACTOR  2
#define GROSS_LOSS_NS 250e6

/* Limits are widened by this share, so that a value that is exactly at its
 * limit does not fail through a rounding error. */
#define ROUNDING 1e-9

#define MOST_PAIRS_PREDICTED 10000

/* A summary of the differences between the value after a change and the value
 * before it, over `count` pairs of runs. For a change in percent they are
 * differences of logarithms, so that a drift of the machine's speed, which
 * scales both values of a pair, cancels out. */
struct differences {
   unsigned count;
   double mean;
   double deviation;
};

static double
difference_of(const struct pair *pair, bool of_logarithms)
{
   const double *values = pair->values;
   return of_logarithms ? log(values[AFTER] / values[BEFORE])
                        : values[AFTER] - values[BEFORE];
}

static struct differences
find_differences(const struct pair *pairs, unsigned count, bool of_logarithms)
{
   double mean = 0, variance = 0;
   for (unsigned i = 0; i < count; i++)
      mean += difference_of(&pairs[i], of_logarithms) / count;
   for (unsigned i = 0; i < count; i++)
      variance +=
         pow(difference_of(&pairs[i], of_logarithms) - mean, 2) / count;
   return (struct differences){count, mean, sqrt(variance)};
}

void
change_describe_side(struct change *change, unsigned side, double *values,
                     unsigned count)
{
   const double median = change->medians[side] = median_of(values, count);
   const double width = count ? values[count - 1] - values[0] : NAN;
   change->spreads_percent[side] = count < 2 ? NAN
                                   : width   ? 100 * width / fabs(median)
                                             : 0;

   const double old = change->medians[BEFORE], new = change->medians[AFTER];
   change->percent = old == new ? 0 : 100 * (new - old) / fabs(old);
}

static void
describe_pairs(struct change *change, const struct pair *pairs, unsigned count)
{
   double *values = g_new(double, count);
   change->is_exact = change->is_in_percent = true;
   for (unsigned side = BEFORE; side <= AFTER; side++) {
      for (unsigned i = 0; i < count; i++) {
         values[i] = pairs[i].values[side];
         change->is_exact &= values[i] == values[0];
         change->is_in_percent &= values[i] > 0;
      }
      change_describe_side(change, side, values, count);
   }
   g_free(values);
}

/* Returns how much worse than `before` a value may get, in the unit of
 * `before`. */
static double
allowance(const struct criterion *criterion, double before)
{
   return fmax(criterion->limit_percent / 100 * fabs(before),
               criterion->tolerance);
}

static double
worsening(const struct criterion *criterion, double difference)
{
   return criterion->higher_is_better ? -difference : difference;
}

static void
find_interval(struct change *change, struct differences differences,
              const struct criterion *criterion)
{
   const unsigned rivals = MAX(criterion->rival_count, 1);
   const double passing =
      confidence_radius(differences.count, ERROR_RATE, PASSING_PRECISION);
   const double failing =
      isnan(criterion->limit_percent)
         ? passing
         : confidence_radius(differences.count, ERROR_RATE / rivals,
                             FAILING_PRECISION);
   const double least_deviation =
      criterion->noise == NOISE_EVENTS ? LEAST_EVENT_DEVIATION : 0;

   const double to_worse =
      isinf(passing) ? INFINITY : passing * differences.deviation;
   const double to_better =
      isinf(failing) ? INFINITY
                     : failing * fmax(differences.deviation, least_deviation);
   const bool is_flipped = criterion->higher_is_better;
   change->low = differences.mean - (is_flipped ? to_worse : to_better);
   change->high = differences.mean + (is_flipped ? to_better : to_worse);
   if (change->is_in_percent && isfinite(change->low))
      change->low = 100 * expm1(change->low);
   if (change->is_in_percent)
      change->high = 100 * expm1(change->high);
}

static enum answer
answer_of_interval(const struct change *change,
                   const struct criterion *criterion)
{
   const double ends[] = {worsening(criterion, change->low),
                          worsening(criterion, change->high)};
   if (fmin(ends[0], ends[1]) > change->allowed * (1 + ROUNDING))
      return ANSWER_FAIL;
   return fmax(ends[0], ends[1]) <= change->allowed_to_pass * (1 + ROUNDING)
             ? ANSWER_PASS
             : ANSWER_CANNOT_TELL;
}

/* Checks a count, which has no noise, against its limit in each pair of runs
 * (one before a change and one after it). The count passes if it is within the
 * limit in every pair, and fails if it exceeds the limit in every pair.
 * Otherwise the answer is ANSWER_CANNOT_TELL. */
static enum answer
answer_of_counts(const struct pair *pairs, unsigned count,
                 const struct criterion *criterion)
{
   unsigned failing_count = 0;
   for (unsigned i = 0; i < count; i++)
      failing_count +=
         worsening(criterion, difference_of(&pairs[i], false)) >
         allowance(criterion, pairs[i].values[BEFORE]) * (1 + ROUNDING);
   return !failing_count           ? ANSWER_PASS
          : failing_count == count ? ANSWER_FAIL
                                   : ANSWER_CANNOT_TELL;
}

static bool
is_gross(const struct pair *pairs, unsigned count,
         const struct criterion *criterion)
{
   for (unsigned i = 0; i < count; i++) {
      const double before = pairs[i].values[BEFORE];
      const double after = pairs[i].values[AFTER];
      const double allowed = allowance(criterion, before);
      const bool is_far_out = criterion->higher_is_better
                                 ? GROSS_FACTOR * after < before - allowed
                                 : after > GROSS_FACTOR * (before + allowed);
      if (!is_far_out || !(pairs[i].lost_ns >= GROSS_LOSS_NS))
         return false;
   }
   return true;
}

static unsigned
predict_pairs(struct change change, struct differences differences,
              const struct criterion *criterion)
{
   if (differences.count < 3)
      return 0;
   while (differences.count < MOST_PAIRS_PREDICTED) {
      differences.count += differences.count / 8 + 1;
      find_interval(&change, differences, criterion);
      if (answer_of_interval(&change, criterion) != ANSWER_CANNOT_TELL)
         return differences.count;
   }
   return 0;
}

struct change
change_judge(const struct pair *pairs, unsigned count,
             const struct criterion *criterion)
{
   struct change change = {.answer = ANSWER_CANNOT_TELL};
   describe_pairs(&change, pairs, count);
   change.is_exact &= criterion->noise == NOISE_NONE;
   change.is_in_percent &= criterion->noise != NOISE_EVENTS;

   const struct differences differences =
      find_differences(pairs, count, change.is_in_percent);
   find_interval(&change, differences, criterion);
   if (isnan(criterion->limit_percent))
      return change;

   const double before = change.medians[BEFORE];
   const double scale = change.is_in_percent ? 100 / before : 1;
   change.allowed = scale * allowance(criterion, before);
   change.allowed_to_pass =
      scale * allowance(criterion, before * (1 - criterion->overhead_share));

   if (criterion->noise == NOISE_NONE)
      change.answer = answer_of_counts(pairs, count, criterion);
   if (change.answer == ANSWER_CANNOT_TELL)
      change.answer = answer_of_interval(&change, criterion);
   change.is_gross = change.answer == ANSWER_CANNOT_TELL &&
                     criterion->is_final && criterion->noise == NOISE_CLOCK &&
                     is_gross(pairs, count, criterion);
   if (change.is_gross)
      change.answer = ANSWER_FAIL;
   if (change.answer == ANSWER_CANNOT_TELL && criterion->is_final)
      change.pairs_needed = predict_pairs(change, differences, criterion);
   return change;
}

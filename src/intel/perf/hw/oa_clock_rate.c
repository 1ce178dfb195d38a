/* SPDX-License-Identifier: MIT */

#include "oa_clock_rate.h"

#include <math.h>
#include <stdlib.h>

#include "util/macros.h"

#define STEPS (OA_CLOCK_READINGS - 1)

/* The error that rounding adds to a comparison of TIMESTAMP and CTX_TIMESTAMP:
 * each is read in whole ticks, and so can be off by one.
 */
#define ROUNDING_TICKS 2

/* If we measure that a context's own clock (CTX_TIMESTAMP) runs at less than
 * this fraction of the rate of the GPU's clock (TIMESTAMP), we treat its rate
 * as unknown. We detect a preemption by the ticks that CTX_TIMESTAMP misses,
 * and a clock this slow would miss too few to be distinguished from a reading
 * error. A low rate may also just mean that the context was preempted between
 * every two readings.
 */
#define LOWEST_RATIO 0.25

static struct oa_clocks
step(struct oa_clocks from, struct oa_clocks to)
{
   return (struct oa_clocks){to.wall - from.wall, to.context - from.context};
}

static int
compare_doubles(const void *a, const void *b)
{
   const double left = *(const double *)a, right = *(const double *)b;
   return (left > right) - (left < right);
}

/* The sums for a least-squares fit of CTX_TIMESTAMP against TIMESTAMP, through
 * consecutive readings that no preemption separates.
 */
struct run {
   /* How far each of the two clocks has advanced since the first reading of
    * this run. The line is fitted with that reading as the point (0, 0).
    */
   struct oa_clocks ticks;

   double steps, wall, context, wall_squared, product;
};

struct slope {
   double covariance, variance;
};

static void
extend_run(struct run *run, struct oa_clocks ticks)
{
   const double wall = run->ticks.wall += ticks.wall;
   const double context = run->ticks.context += ticks.context;

   run->steps++;
   run->wall += wall;
   run->context += context;
   run->wall_squared += wall * wall;
   run->product += wall * context;
}

static void
end_run(struct run *run, struct slope *slope)
{
   slope->covariance +=
      run->product - run->wall * run->context / (run->steps + 1);
   slope->variance +=
      run->wall_squared - run->wall * run->wall / (run->steps + 1);
   *run = (struct run){0};
}

/* Fits the rate of a context's own clock (CTX_TIMESTAMP) against the GPU's
 * clock (TIMESTAMP). "ratio" is an estimate of that rate. If, from one reading
 * to the next, CTX_TIMESTAMP's advance is more than tolerance_ticks away from
 * what "ratio" predicts, we take that step as preempted and leave it out.
 *
 * Within an unbroken sequence of the remaining steps, only the errors of the
 * first and last reading matter. So the result's error_ticks is proportional to
 * the number of such sequences. It is an upper bound, and the real error is
 * usually much smaller.
 */
static struct oa_clock_rate
add_undisturbed(const struct oa_clocks *readings, double ratio,
                double tolerance_ticks)
{
   struct oa_clock_rate sum = {0};
   struct run run = {0};
   struct slope slope = {0};
   unsigned taken = 0, runs = 0;
   double scatter_ticks = 0;

   for (unsigned i = 0; i < STEPS; i++) {
      const struct oa_clocks ticks = step(readings[i], readings[i + 1]);
      const double lag_ticks = ratio * ticks.wall - ticks.context;

      /* Preemption can only make the context's clock fall behind. If that clock
       * is ahead instead, "ratio" itself came from preempted steps and is
       * wrong.
       */
      if (lag_ticks < -2 * tolerance_ticks)
         return (struct oa_clock_rate){0};

      if (fabs(lag_ticks) > tolerance_ticks) {
         end_run(&run, &slope);
         continue;
      }
      sum.wall_ticks += ticks.wall;
      scatter_ticks = MAX2(scatter_ticks, fabs(lag_ticks));
      runs += run.steps == 0;
      taken++;
      extend_run(&run, ticks);
   }
   end_run(&run, &slope);
   if (taken <= STEPS / 2 || slope.variance <= 0 || slope.covariance <= 0)
      return (struct oa_clock_rate){0};

   sum.context_ticks =
      lround(sum.wall_ticks * slope.covariance / slope.variance);
   sum.error_ticks = runs * ((uint32_t)scatter_ticks + ROUNDING_TICKS);
   return sum.context_ticks > sum.error_ticks ? sum : (struct oa_clock_rate){0};
}

struct oa_clock_rate
oa_clock_rate_fit(const struct oa_clocks readings[OA_CLOCK_READINGS])
{
   double ratios[STEPS];

   for (unsigned i = 0; i < STEPS; i++) {
      const struct oa_clocks ticks = step(readings[i], readings[i + 1]);
      ratios[i] = ticks.context / (double)MAX2(ticks.wall, 1);
   }
   qsort(ratios, STEPS, sizeof(*ratios), compare_doubles);

   if (ratios[STEPS / 2] < LOWEST_RATIO)
      return (struct oa_clock_rate){0};

   /* Each of "ratios" compares the two clocks over one step, from one reading
    * to the next. The step with the median ratio was not preempted, but a
    * single step is too short to give a precise ratio. So fit a line through
    * the readings twice. The first fit leaves out preempted steps by comparing
    * each step with the median. The second compares each step with the first
    * fit's result, using half the tolerance.
    */
   const struct oa_clock_rate rough =
      add_undisturbed(readings, ratios[STEPS / 2], 2 * OA_CLOCK_SLACK_TICKS);
   if (!rough.wall_ticks)
      return rough;
   return add_undisturbed(readings,
                          rough.context_ticks / (double)rough.wall_ticks,
                          OA_CLOCK_SLACK_TICKS);
}

void
oa_clock_rate_refine(struct oa_clock_rate *rate, struct oa_clocks from,
                     struct oa_clocks to)
{
   const struct oa_clocks ticks = step(from, to);

   if ((uint64_t)OA_CLOCK_SLACK_TICKS * rate->wall_ticks <
       (uint64_t)rate->error_ticks * ticks.wall)
      *rate = (struct oa_clock_rate){ticks.wall, ticks.context,
                                     OA_CLOCK_SLACK_TICKS};
}

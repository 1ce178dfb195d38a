/* SPDX-License-Identifier: MIT */

/* The gate's statistics, on seeded series with drift and bursts. Each trial
 * looks at the answer after every pair and stops at the first, as `compare`
 * does.
 */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <math.h>

#include "profiler/diff/change.h"
#include "profiler/diff/confidence_sequence.h"

#define TRIALS     300
#define MOST_PAIRS 60
#define FIGURES    5

/* Every run's time is multiplied by what the machine does to it. */
struct machine {
   double noise;        /* the standard deviation of a run's logarithm */
   double drift;        /* that of the speed's step from run to run */
   double slowing;      /* how much each run is slower than the one before */
   double burst_chance; /* that a burst of other work begins at a run */
   double first_cost;   /* of being the first run of a pair */
};

static const struct machine quiet = {0.02, 0.005};
static const struct machine machines[] = {
   {0.02, 0.005},
   {0.05, 0.05},
   {0.03, .slowing = 0.03},
   {0.03, .first_cost = 0.08},
   {0.03, 0.01, .burst_chance = 0.05},
   {0.05, 0.03, .burst_chance = 0.25},
};

struct series {
   const struct machine *machine;
   GRand *random;
   double level;
   int burst_runs_left;
   double burst_factor;
};

static double
normal(GRand *random)
{
   return sqrt(-2 * log(1 - g_rand_double(random))) *
          cos(2 * G_PI * g_rand_double(random));
}

/* A burst lasts for up to five runs, and makes them up to three times slower.
 */
static double
next_run(struct series *series, bool is_first)
{
   const struct machine *machine = series->machine;
   series->level += machine->slowing + machine->drift * normal(series->random);
   if (--series->burst_runs_left <= 0)
      series->burst_factor = 1;
   if (g_rand_double(series->random) < machine->burst_chance) {
      series->burst_runs_left = g_rand_int_range(series->random, 1, 6);
      series->burst_factor = g_rand_double_range(series->random, 1.2, 3);
   }
   return series->burst_factor *
          exp(series->level + is_first * machine->first_cost +
              machine->noise * normal(series->random));
}

static struct pair
next_pair(struct series *series, unsigned index, double ratio)
{
   struct pair pair = {0};
   pair.values[index % 2] = next_run(series, true);
   pair.values[1 - index % 2] = next_run(series, false);
   pair.values[AFTER] *= ratio;
   return pair;
}

/* The figures are independent, which is the worst case for false failures. */
static enum answer
run_gate(const struct machine *machine, GRand *random, double ratio,
         unsigned figure_count, unsigned *pair_count)
{
   const struct criterion criterion = {NOISE_CLOCK, 10,
                                       .rival_count = figure_count};
   struct series series[FIGURES];
   struct pair pairs[FIGURES][MOST_PAIRS];
   for (unsigned i = 0; i < figure_count; i++)
      series[i] = (struct series){machine, random};

   for (unsigned count = 1; count <= MOST_PAIRS; count++) {
      unsigned answers[3] = {0};
      for (unsigned i = 0; i < figure_count; i++) {
         pairs[i][count - 1] = next_pair(&series[i], count - 1, ratio);
         if (count >= USUAL_LEAST_PAIRS)
            answers[change_judge(pairs[i], count, &criterion).answer]++;
      }
      *pair_count = count;
      if (answers[ANSWER_FAIL] || answers[ANSWER_PASS] == figure_count)
         return answers[ANSWER_FAIL] ? ANSWER_FAIL : ANSWER_PASS;
   }
   return ANSWER_CANNOT_TELL;
}

struct rates {
   double of[3]; /* by enum answer */
   double mean_pairs;
};

static struct rates
find_rates(const struct machine *machine, double ratio, unsigned figure_count)
{
   g_autoptr(GRand) random = g_rand_new_with_seed(1);
   struct rates rates = {0};
   for (unsigned trial = 0; trial < TRIALS; trial++) {
      unsigned pairs;
      rates.of[run_gate(machine, random, ratio, figure_count, &pairs)] +=
         1.0 / TRIALS;
      rates.mean_pairs += (double)pairs / TRIALS;
   }
   print_message("ratio %.3f: pass %.3f, fail %.3f, open %.3f, %.0f pairs\n",
                 ratio, rates.of[0], rates.of[1], rates.of[2],
                 rates.mean_pairs);
   return rates;
}

/* The paper's martingale from its definition, by numerical integration: the
 * likelihood of values with this mean and a standard deviation of 1, if the
 * true mean is normally distributed, divided by their likelihood if it is 0.
 * The unknown deviation sigma has the prior 1 / sigma in both.
 */
static double
likelihood_ratio(double count, double mean, double precision)
{
   const double step = 0.025;
   double with_effect = 0, without = 0;
   for (int i = -160; i < 320; i++) {
      const double sigma = exp(i * step), scaled = mean / sigma;
      const double common = -count * (i * step + 0.5 / (sigma * sigma));
      without += exp(common - count * scaled * scaled / 2);
      for (int j = -200; j < 600; j++) {
         const double effect = j * step;
         with_effect += exp(common - count * pow(scaled - effect, 2) / 2 -
                            precision * effect * effect / 2);
      }
   }
   return with_effect * step * sqrt(precision / (2 * G_PI)) / without;
}

static void
the_interval_ends_where_the_martingale_reaches_one_over_the_error_rate(
   void **state)
{
   const double c2 = 0.1;
   for (unsigned count = 3; count < 200; count *= 2) {
      const double radius = confidence_radius(count, 0.05, c2);
      assert_true(fabs(likelihood_ratio(count, radius, c2) - 20) < 0.01);
   }
   assert_true(isinf(confidence_radius(1, 0.05, c2)));
   assert_true(isinf(confidence_radius(2, 0.05, c2)));
}

/* The ordinary interval shows that these series can expose a wrong method. */
static void
the_interval_holds_at_every_look(void **state)
{
   g_autoptr(GRand) random = g_rand_new_with_seed(2);
   unsigned misses = 0, ordinary_misses = 0;
   const unsigned trials = 2000;
   for (unsigned trial = 0; trial < trials; trial++) {
      double sum = 0, squares = 0;
      bool misses_once = false, ordinary_misses_once = false;
      for (unsigned n = 1; n <= 300; n++) {
         const double value = normal(random);
         sum += value;
         squares += value * value;
         const double distance =
            fabs(sum / n) / sqrt(squares / n - pow(sum / n, 2));
         misses_once |= n > 2 && distance > confidence_radius(n, 0.05, 0.1);
         ordinary_misses_once |= n >= 20 && distance > 2.1 / sqrt(n - 1);
      }
      misses += misses_once;
      ordinary_misses += ordinary_misses_once;
   }
   assert_in_range(misses, 1, trials / 20);
   assert_true(ordinary_misses > trials / 8);
}

static void
a_change_at_the_limit_is_seldom_misjudged(void **state)
{
   for (unsigned i = 0; i < G_N_ELEMENTS(machines); i++) {
      assert_true(find_rates(&machines[i], 1.1, FIGURES).of[ANSWER_FAIL] <=
                  0.05);
      assert_true(find_rates(&machines[i], 1.1001, 1).of[ANSWER_PASS] <= 0.05);
   }
}

static void
identical_runs_do_not_fail_and_slowdowns_do_not_pass(void **state)
{
   for (unsigned i = 0; i < G_N_ELEMENTS(machines); i++) {
      assert_true(find_rates(&machines[i], 1, FIGURES).of[ANSWER_FAIL] <=
                  0.005);
      assert_true(find_rates(&machines[i], 4.0 / 3, 1).of[ANSWER_PASS] == 0);
   }
}

static void
a_quiet_machine_settles_in_few_pairs(void **state)
{
   const struct rates same = find_rates(&quiet, 1, FIGURES);
   const struct rates slower = find_rates(&quiet, 4.0 / 3, FIGURES);
   assert_true(same.of[ANSWER_PASS] > 0.99 && same.mean_pairs < 10);
   assert_true(slower.of[ANSWER_FAIL] > 0.99 && slower.mean_pairs < 7);
}

/* Other processes cause 0 to 3 stray hitches in a run, on both sides. */
static unsigned
count_hitch_answers(double stray_chance, double planted, enum answer wanted)
{
   g_autoptr(GRand) random = g_rand_new_with_seed(3);
   const struct criterion criterion = {NOISE_EVENTS, 10, 0.5, .rival_count = 5};
   unsigned count = 0;
   for (unsigned trial = 0; trial < TRIALS; trial++) {
      struct pair pairs[MOST_PAIRS];
      enum answer answer = ANSWER_CANNOT_TELL;
      for (unsigned n = 0; n < MOST_PAIRS && answer == ANSWER_CANNOT_TELL;
           n++) {
         pairs[n] = (struct pair){{0, planted}};
         for (unsigned i = 0; i < 6; i++)
            pairs[n].values[i % 2] += g_rand_double(random) < stray_chance;
         if (n + 1 >= USUAL_LEAST_PAIRS)
            answer = change_judge(pairs, n + 1, &criterion).answer;
      }
      count += answer == wanted;
   }
   return count;
}

static void
a_new_hitch_is_told_from_stray_ones(void **state)
{
   static const double chances[] = {0, 0.03, 0.3};
   for (unsigned i = 0; i < G_N_ELEMENTS(chances); i++) {
      assert_in_range(count_hitch_answers(chances[i], 0, ANSWER_FAIL), 0, 2);
      assert_in_range(count_hitch_answers(chances[i], 1, ANSWER_PASS), 0, 2);
   }
   assert_true(count_hitch_answers(0.03, 1, ANSWER_FAIL) > 0.95 * TRIALS);
   assert_true(count_hitch_answers(0.03, 0, ANSWER_PASS) > 0.95 * TRIALS);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(
         the_interval_ends_where_the_martingale_reaches_one_over_the_error_rate),
      cmocka_unit_test(the_interval_holds_at_every_look),
      cmocka_unit_test(a_change_at_the_limit_is_seldom_misjudged),
      cmocka_unit_test(identical_runs_do_not_fail_and_slowdowns_do_not_pass),
      cmocka_unit_test(a_quiet_machine_settles_in_few_pairs),
      cmocka_unit_test(a_new_hitch_is_told_from_stray_ones),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

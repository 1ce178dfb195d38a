/* SPDX-License-Identifier: MIT */

#include "unit.h"

#include <math.h>

#include "hw/oa_clock_rate.h"

#define WALL_HZ    12e6
#define STEP_TICKS 150
#define GAP_TICKS  3600

/* Both clocks wrap on the way, and the context's is read up to 8 ticks late.
 * Another context runs in every "gap_every"th step.
 */
static struct oa_clock_rate
fit(double context_hz, unsigned gap_every)
{
   struct oa_clocks readings[OA_CLOCK_READINGS];
   uint32_t own_ticks = 0, gap_ticks = 0;

   for (unsigned i = 0; i < OA_CLOCK_READINGS; i++) {
      own_ticks += STEP_TICKS + i * 13 % 17;
      gap_ticks += gap_every && i % gap_every == 0 ? GAP_TICKS : 0;
      readings[i] = (struct oa_clocks){
         .wall = own_ticks + gap_ticks - 5000,
         .context = (uint32_t)(own_ticks * context_hz / WALL_HZ) - 9000 -
                    (context_hz ? i * 7 % 9 : 0),
      };
   }
   return oa_clock_rate_fit(readings);
}

static void
any_rate_is_found_within_its_stated_error(void **state)
{
   const double rates_hz[] = {12e6, 12.47e6, 12.5e6, 13.75e6, 38.4e6};
   const unsigned gaps[] = {0, 100, 20};

   for (unsigned i = 0; i < ARRAY_SIZE(rates_hz); i++) {
      for (unsigned j = 0; j < ARRAY_SIZE(gaps); j++) {
         const struct oa_clock_rate rate = fit(rates_hz[i], gaps[j]);
         const double true_ticks = rate.wall_ticks * rates_hz[i] / WALL_HZ;

         assert_true(fabs(rate.context_ticks - true_ticks) <= rate.error_ticks);
         assert_true(rate.error_ticks < 0.01 * true_ticks);
      }
   }
}

static void
a_clock_that_stands_still_has_no_rate(void **state)
{
   assert_int_equal(fit(0, 0).wall_ticks, 0);
}

static void
a_switch_in_most_steps_does_not_pass_for_a_slow_clock(void **state)
{
   struct oa_clocks readings[OA_CLOCK_READINGS];

   for (unsigned i = 0; i < OA_CLOCK_READINGS; i++)
      readings[i] = (struct oa_clocks){
         .wall = i * STEP_TICKS + (i - i / 10) * STEP_TICKS,
         .context = i * STEP_TICKS,
      };
   assert_int_equal(oa_clock_rate_fit(readings).wall_ticks, 0);
}

static void
only_a_more_precise_reading_replaces_the_rate(void **state)
{
   const struct oa_clocks start = {UINT32_MAX, UINT32_MAX};
   struct oa_clock_rate rate = {40000, 41570, 10};

   oa_clock_rate_refine(&rate, start, (struct oa_clocks){1199, 1246});
   assert_int_equal(rate.wall_ticks, 40000);

   oa_clock_rate_refine(&rate, start, (struct oa_clocks){1199999, 1246999});
   assert_int_equal(rate.wall_ticks, 1200000);
   assert_int_equal(rate.context_ticks, 1247000);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_rate_is_found_within_its_stated_error),
      cmocka_unit_test(a_clock_that_stands_still_has_no_rate),
      cmocka_unit_test(a_switch_in_most_steps_does_not_pass_for_a_slow_clock),
      cmocka_unit_test(only_a_more_precise_reading_replaces_the_rate),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

/* SPDX-License-Identifier: MIT */

/* Frames in which one kind of slowness could be taken for another. The times
 * are made up, and `scripts/bench causes` runs the same situations for real.
 */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "made_up.h"

#define EVERY_FRAME 0, INT64_MAX
#define HITCH       6
#define IN_HITCH    HITCH, HITCH

static bool
mentions(const struct verdict *verdict, const char *words)
{
   FOR_EACH(const char, figure, verdict->figures) {
      if (strstr(figure, words))
         return true;
   }
   return false;
}

/* A software renderer is flushed for each draw's timer, which takes ten times
 * as long as the call.
 */
static void
test_the_cost_of_measuring_draws_is_no_cause(void **state)
{
   const struct made_up tables = {
      4,
      {{EVERY_FRAME, 1, 50 * US, 3, 4, .times = 2000, .call_ns = 5 * US}},
      {{EVERY_FRAME, SPOOL_IN_DRAW, 10 * MS},
       {EVERY_FRAME, SPOOL_IN_GPU, 100 * MS}},
      .is_software = true};
   const struct verdict *verdict = &analyse(&tables, ALL_FRAMES)->verdict;
   assert_int_equal(verdict->cause, CAUSE_DRAW_CALLS);
   assert_true(mentions(verdict, "the totals overrate small draws"));
   assert_true(frame_at(3).rank_ns == 10 * MS);
}

/* Each draw is about as short as those above, but shades in its call. */
static void
test_costly_vertices_in_many_draws_are_not_draw_calls(void **state)
{
   const struct made_up tables = {
      4,
      {{EVERY_FRAME, 1, 100 * US, 300, 0, .times = 300, .call_ns = 100 * US}},
      {{EVERY_FRAME, SPOOL_IN_DRAW, 9 * MS},
       {EVERY_FRAME, SPOOL_IN_GPU, 21 * MS}},
      .is_software = true};
   const struct verdict *verdict = &analyse(&tables, ALL_FRAMES)->verdict;
   assert_int_equal(verdict->cause, CAUSE_GPU);
   assert_string_equal(verdict->bottleneck, "vertex");
}

static void
test_small_draws_do_not_hide_a_large_one(void **state)
{
   const struct made_up tables = {
      4,
      {{EVERY_FRAME, 1, 50 * US, 3, 4, .times = 100},
       {EVERY_FRAME, 2, 60 * MS, 12, 130000}},
      {{EVERY_FRAME, SPOOL_IN_DRAW, MS},
       {EVERY_FRAME, SPOOL_IN_PROGRAM, MS},
       {EVERY_FRAME, SPOOL_IN_GPU, 65 * MS}},
      .is_software = true};
   const struct verdict *verdict = &analyse(&tables, ALL_FRAMES)->verdict;
   assert_int_equal(verdict->cause, CAUSE_GPU);
   assert_false(mentions(verdict, "overrate"));
   assert_int_equal(frame_at(3).culprit.program, 2);
}

/* Even in the hitch, the steady sleep is longer than the program's work. */
static void
test_a_hitch_is_blamed_on_what_grew(void **state)
{
   const struct made_up tables = {
      8,
      .times = {{EVERY_FRAME, SPOOL_IN_SLEEP, 200 * MS},
                {IN_HITCH, SPOOL_IN_PROGRAM, 150 * MS}},
      .sleeps_quietly = true};
   const struct verdict *verdict = &analyse(&tables, ALL_FRAMES)->verdict;
   assert_int_equal(verdict->cause, CAUSE_IDLE);
   assert_int_equal(verdict->hitch_cause, CAUSE_PROGRAM);
}

static void
test_a_compile_on_the_drivers_own_thread_is_no_readback(void **state)
{
   const struct made_up tables = {8,
                                  {{EVERY_FRAME, 1, 2 * MS, 3, 9000}},
                                  {{EVERY_FRAME, SPOOL_IN_WAIT, 3 * MS},
                                   {IN_HITCH, SPOOL_IN_COMPILE, 5 * MS},
                                   {IN_HITCH, SPOOL_IN_WAIT, 30 * MS}}};
   analyse(&tables, ALL_FRAMES);
   const struct frame hitch = frame_at(HITCH);
   assert_int_equal(hitch.cause, CAUSE_COMPILE);
   assert_true(hitch.cause_ns[CAUSE_COMPILE] == 35 * MS &&
               hitch.cause_ns[CAUSE_READBACK] == MS);
}

/* The steady sleep keeps the GPU from filling the whole frame. */
static void
test_an_upload_that_waits_for_a_costly_draw_is_the_gpus_hitch(void **state)
{
   const struct made_up tables = {
      8,
      {{EVERY_FRAME, 1, MS, 3, 9000}, {IN_HITCH, 2, 200 * MS, 3, 9000}},
      {{EVERY_FRAME, SPOOL_IN_SLEEP, 80 * MS},
       {IN_HITCH, SPOOL_IN_UPLOAD, 200 * MS}},
      .sleeps_quietly = true};
   analyse(&tables, ALL_FRAMES);
   assert_int_equal(frame_at(HITCH).cause, CAUSE_GPU);
   assert_int_equal(frame_at(HITCH).culprit.program, 2);
}

/* Counts leave the first draw's bottleneck open. The second draw shares its
 * total, but is off the screen.
 */
static void
test_an_experiment_decides_for_draws_of_its_size(void **state)
{
   static const struct {
      struct experiment experiment;
      const char *bottleneck;
   } cases[] = {{{10 * MS, 8 * MS, 10 * MS}, "vertex"},
                {{10 * MS, 1 * MS, 9 * MS}, "fragment"},
                {{10 * MS, 1 * MS, 5 * MS}, "sampler"}};
   for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
      const struct made_up tables = {3,
                                     {{EVERY_FRAME, 1, 10 * MS, 3000, 30000,
                                       .experiment = &cases[i].experiment},
                                      {EVERY_FRAME, 1, 1 * MS, 3000, 0}},
                                     {{EVERY_FRAME, SPOOL_IN_WAIT, 11 * MS}}};
      const struct analysis *analysis = analyse(&tables, ALL_FRAMES);
      const struct total *draw = analysis->totals->ranked[TOTAL_DRAW]->pdata[0];
      assert_string_equal(analysis->verdict.bottleneck, cases[i].bottleneck);
      assert_true(draw->experiment.speaks_for == 10.0 / 11);
      assert_true(draw->bottleneck_ns[BOTTLENECK_VERTEX] ==
                  (i == 0 ? 33 * MS : 3 * MS));
   }
}

int
run_mixed_cause_tests(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_the_cost_of_measuring_draws_is_no_cause),
      cmocka_unit_test(test_costly_vertices_in_many_draws_are_not_draw_calls),
      cmocka_unit_test(test_small_draws_do_not_hide_a_large_one),
      cmocka_unit_test(test_a_hitch_is_blamed_on_what_grew),
      cmocka_unit_test(test_a_compile_on_the_drivers_own_thread_is_no_readback),
      cmocka_unit_test(
         test_an_upload_that_waits_for_a_costly_draw_is_the_gpus_hitch),
      cmocka_unit_test(test_an_experiment_decides_for_draws_of_its_size),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

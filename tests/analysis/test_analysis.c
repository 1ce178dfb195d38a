/* SPDX-License-Identifier: MIT */

/* The expected values follow from the rules in docs/profiling.md and
 * docs/opencl.md.
 */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "made_up.h"

#define EVERY_FRAME 0, INT64_MAX

#define assert_exactly(value, expected) assert_true((value) == (expected))

static const struct total *
ranked(const struct analysis *analysis, enum total_kind kind, unsigned rank)
{
   assert_true(rank < analysis->totals->ranked[kind]->len);
   return analysis->totals->ranked[kind]->pdata[rank];
}

static void
test_a_frame_has_the_cause_of_its_largest_share(void **state)
{
   static const struct {
      enum spool_activity activity;
      double gpu_ns;
      const char *cause, *bottleneck;
   } cases[] = {
      {SPOOL_IN_PROGRAM, 1 * MS, "program", "CPU"},
      {SPOOL_IN_SLEEP, 1 * MS, "idle", "none"},
      {SPOOL_IN_UPLOAD, 1 * MS, "upload", "CPU"},
      {SPOOL_IN_ALLOCATE, 1 * MS, "driver", "CPU"},
      {SPOOL_IN_STARVED, 1 * MS, "starved", "CPU"},
      {SPOOL_IN_COMPILE, 1 * MS, "compile", "CPU"},
      {SPOOL_IN_DRAW, 1 * MS, "draw calls", "CPU"},
      /* A wait is the GPU's only as far as the GPU had work. */
      {SPOOL_IN_WAIT, 1 * MS, "readback", "CPU"},
      {SPOOL_IN_WAIT, 15 * MS, "gpu", "vertex"},
      {SPOOL_IN_SWAP, 1 * MS, "idle", "none"},
      {SPOOL_IN_SWAP, 15 * MS, "gpu", "vertex"},
      {SPOOL_IN_WAIT, NAN, "unknown", "unknown"},
      /* From 85% of the frame on, the GPU sets the pace. */
      {SPOOL_IN_PROGRAM, 13 * MS, "program", "CPU"},
      {SPOOL_IN_PROGRAM, 14 * MS, "gpu", "vertex"},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
      const struct made_up tables = {
         6,
         {{EVERY_FRAME, 1, cases[i].gpu_ns, 3000, 10}},
         {{EVERY_FRAME, cases[i].activity, 16 * MS}},
         .sleeps_quietly = true};
      const struct verdict *verdict = &analyse(&tables, ALL_FRAMES)->verdict;
      assert_string_equal(cause_names[verdict->cause], cases[i].cause);
      assert_string_equal(verdict->bottleneck, cases[i].bottleneck);
      assert_int_equal(verdict->hitch_count, 0);
   }
}

static void
test_a_hitch_is_half_as_long_again_and_4_ms_more(void **state)
{
   static const struct {
      double usual_ns, added_ns;
      bool is_hitch;
   } cases[] = {{20 * MS, 9 * MS, false},
                {20 * MS, 11 * MS, true},
                {2 * MS, 3 * MS, false},
                {2 * MS, 5 * MS, true}};

   for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
      const struct made_up tables = {
         20, .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, cases[i].usual_ns},
                       {10, 10, SPOOL_IN_UPLOAD, cases[i].added_ns}}};
      const struct verdict *verdict = &analyse(&tables, ALL_FRAMES)->verdict;
      assert_int_equal(verdict->hitch_count, cases[i].is_hitch);
      assert_int_equal(verdict->hitch_cause,
                       cases[i].is_hitch ? CAUSE_UPLOAD : NONE);
      assert_int_equal(verdict->cause, CAUSE_PROGRAM);
   }
}

static void
test_a_hitch_is_blamed_on_the_program_that_grew(void **state)
{
   const struct made_up tables = {
      20,
      {{EVERY_FRAME, 1, 10 * MS, 3, 9000},
       {EVERY_FRAME, 2, 1 * MS, 3, 9000},
       {12, 12, 2, 7 * MS, 3, 9000}},
      {{EVERY_FRAME, SPOOL_IN_WAIT, 11 * MS}, {12, 12, SPOOL_IN_WAIT, 7 * MS}},
   };
   const struct analysis *analysis = analyse(&tables, ALL_FRAMES);
   assert_int_equal(((struct frame *)analysis->slowest->pdata[0])->row.frame,
                    12);
   assert_true(frame_at(12).is_hitch);
   assert_string_equal(frame_at(12).culprit.text,
                       "2 draws with shader program 2, 8 ms");
   assert_string_equal(frame_at(13).culprit.text,
                       "glDrawArrays with shader program 1, 10 ms");
}

static void
test_counts_tell_a_draws_bottleneck(void **state)
{
   static const struct {
      struct made_up_draw draw;
      enum bottleneck expected;
   } cases[] = {
      {{0, 0, 1, MS, 3000, 2999}, BOTTLENECK_VERTEX},
      {{0, 0, 1, MS, 3000, 30000}, BOTTLENECK_UNKNOWN},
      /* Without a source, the shader may be waiting for textures. */
      {{0, 0, 1, MS, 6, 3000}, BOTTLENECK_PIXEL},
      {{0, 0, 0, MS, 6, 3000}, BOTTLENECK_FRAGMENT},
      {{0, 0, 0, MS, 0, 0, .call = "glClear"}, BOTTLENECK_FRAGMENT},
      {{0, 0, 1, MS, 0, 0, .call = "glDispatchCompute"}, BOTTLENECK_COMPUTE},
      {{0, 0, 1, MS, NAN, NAN}, BOTTLENECK_UNKNOWN},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
      const struct made_up tables = {1, {cases[i].draw}};
      assert_int_equal(
         ranked(analyse(&tables, ALL_FRAMES), TOTAL_DRAW, 0)->bottleneck,
         cases[i].expected);
   }
}

static void
test_a_stage_needs_over_half_of_the_gpus_time(void **state)
{
   struct made_up tables = {2,
                            {{EVERY_FRAME, 1, 5 * MS, 3000, 10},
                             {EVERY_FRAME, 0, 5 * MS, .call = "glClear"}},
                            {{EVERY_FRAME, SPOOL_IN_WAIT, 10 * MS}}};
   assert_string_equal(analyse(&tables, ALL_FRAMES)->verdict.bottleneck,
                       "unknown");
   tables.draws[1].gpu_ns += US;
   assert_string_equal(analyse(&tables, ALL_FRAMES)->verdict.bottleneck,
                       "fragment");
}

static void
test_the_start_up_is_judged_only_alone(void **state)
{
   const struct made_up tables = {
      3, .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, MS},
                   {0, 0, SPOOL_IN_COMPILE, 900 * MS}}};
   assert_int_equal(analyse(&tables, ALL_FRAMES)->verdict.cause, CAUSE_PROGRAM);
   assert_int_equal(analyse(&tables, (struct frame_range){0, 0})->verdict.cause,
                    CAUSE_COMPILE);
}

static void
test_totals_cover_their_range(void **state)
{
   const struct made_up tables = {
      10, {{EVERY_FRAME, 1, 1 * MS, 3, 9, 2}, {4, 5, 2, 8 * MS, 3, 9}}};
   const struct total *first =
      ranked(analyse(&tables, ALL_FRAMES), TOTAL_PROGRAM, 0);
   assert_int_equal(first->row.program, 1);
   assert_exactly(first->share, 20.0 / 36);
   assert_exactly(first->mean, 2 * MS);

   first =
      ranked(analyse(&tables, (struct frame_range){5, 6}), TOTAL_PROGRAM, 0);
   assert_int_equal(first->row.program, 2);
   assert_exactly(first->share, 8.0 / 12);
   assert_int_equal(first->frame_count, 1);
}

static void
test_the_worst_frame_has_the_largest_sum(void **state)
{
   const struct made_up tables = {10,
                                  {{EVERY_FRAME, 1, 1 * MS, 3, 9},
                                   {2, 2, 1, 4 * MS, 3, 9},
                                   {7, 7, 1, 10 * US, 3, 9, 500}}};
   const struct analysis *analysis = analyse(&tables, ALL_FRAMES);
   static const enum total_kind kinds[] = {TOTAL_PROGRAM, TOTAL_PASS};
   for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++) {
      assert_int_equal(ranked(analysis, kinds[i], 0)->row.frame, 7);
      assert_exactly(ranked(analysis, kinds[i], 0)->mean, 1900 * US);
   }
}

static void
test_a_missing_cost_is_no_zero(void **state)
{
   const struct made_up tables = {10,
                                  {{EVERY_FRAME, 1, 2 * MS, 3000, 9},
                                   {1, 6, 1, NAN, 3000, 9},
                                   {3, 4, 2, NAN, 3, 9}},
                                  {{EVERY_FRAME, SPOOL_IN_WAIT, 16 * MS}}};
   const struct analysis *analysis = analyse(&tables, ALL_FRAMES);
   assert_int_equal(analysis->missing_rows, 8);
   assert_exactly(analysis->missing_frames[0], 6);
   assert_exactly(analysis->missing_frames[1], 0);
   assert_int_equal(frame_at(3).untimed_rows, 2);

   const struct total *partly = ranked(analysis, TOTAL_PROGRAM, 0);
   assert_int_equal(partly->missing_count, 6);
   assert_exactly(partly->total, 20 * MS);
   assert_exactly(partly->mean, 2 * MS);

   const struct total *wholly = ranked(analysis, TOTAL_PROGRAM, 1);
   assert_int_equal(wholly->missing_count, 2);
   assert_true(isnan(wholly->total) && isnan(wholly->mean) &&
               isnan(wholly->share));

   /* The draws that have a time are bound by their vertices. */
   assert_string_equal(analysis->verdict.bottleneck, "unknown");
   assert_string_equal(analysis->verdict.gpu_bottleneck, "unknown");
}

static void
test_programs_are_totalled_by_content(void **state)
{
   const struct made_up tables = {3,
                                  {{0, 0, 1, 2 * MS, 3, 9, .code_key = 7},
                                   {1, 1, 2, 2 * MS, 3, 9, .code_key = 7},
                                   {2, 2, 2, 3 * MS, 3, 9, .code_key = 8}}};
   const struct analysis *analysis = analyse(&tables, ALL_FRAMES);
   assert_int_equal(analysis->totals->ranked[TOTAL_PROGRAM]->len, 2);
   assert_exactly(ranked(analysis, TOTAL_PROGRAM, 0)->total, 4 * MS);
   assert_exactly(ranked(analysis, TOTAL_PROGRAM, 1)->total, 3 * MS);
}

static void
test_the_queues_verdict(void **state)
{
   static const struct {
      const char *kernel;
      double period_ns, gpu_ns, wait_ns;
      const char *expected;
   } cases[] = {
      {"k", MS, 900 * US, 0, "kernels"},
      {NULL, MS, 900 * US, 0, "transfers"},
      {"k", 9 * US, 6 * US, 0, "launch overhead"},
      {"k", 9 * US, 1 * US, 6 * US, "host waits"},
      {"k", MS, 400 * US, 0, "host"},
      {"k", MS, 400 * US, 405 * US, "host waits"},
      {"k", MS, 100 * US, 105 * US, "host"},
      {"k", MS, NAN, 0, "unknown"},
   };
   struct made_up_command commands[50];
   const struct made_up tables = {.commands = commands, G_N_ELEMENTS(commands)};
   for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
      for (unsigned n = 0; n < G_N_ELEMENTS(commands); n++)
         commands[n] = (struct made_up_command){
            NONE, cases[i].kernel, (n + 1) * cases[i].period_ns,
            cases[i].gpu_ns, cases[i].wait_ns};
      assert_string_equal(
         analyse(&tables, ALL_FRAMES)->queues.verdict.bottleneck,
         cases[i].expected);
   }
}

/* Frames of 10 ms. The first kernel runs 3 ms into the second frame. */
static void
test_the_queues_time_is_split_at_the_frames(void **state)
{
   static const struct made_up_command commands[] = {{0, "a", 5 * MS, 8 * MS},
                                                     {1, "b", 12 * MS, 2 * MS},
                                                     {2, NULL, 25 * MS, MS}};
   const struct made_up tables = {
      3, .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, 10 * MS}}, commands,
      G_N_ELEMENTS(commands)};

   const struct analysis *second = analyse(&tables, (struct frame_range){1, 1});
   assert_exactly(second->queues.span_ns, 10 * MS);
   assert_exactly(second->queues.time_ns[IN_KERNELS], 4 * MS);
   assert_exactly(profile_device_of(second->profile, 0)->load.busy_ns, 4 * MS);
   assert_exactly(
      ((struct queue *)second->profile->queues->pdata[0])->load.busy_ns,
      4 * MS);

   const struct analysis *all = analyse(&tables, ALL_FRAMES);
   assert_exactly(all->queues.span_ns, 21 * MS + 2 * US);
   assert_exactly(all->queues.time_ns[IN_KERNELS], 9 * MS);
   assert_exactly(all->queues.time_ns[IN_TRANSFERS], 1 * MS);
}

/* More than the sorter holds in memory: each pair overlaps by half. */
static void
test_overlaps_count_once_in_any_order(void **state)
{
   const size_t count = 50000;
   g_autofree struct made_up_command *commands =
      g_new(struct made_up_command, count);
   for (size_t i = 0; i < count; i++) {
      const size_t place = i * 7919 % count, pair = place / 2;
      commands[i] = (struct made_up_command){
         NONE, "k", (double)(100 * (pair + 1) + 10 * (place % 2)) * US,
         20 * US};
   }
   const struct made_up tables = {.commands = commands, count};
   assert_exactly(analyse(&tables, ALL_FRAMES)->queues.time_ns[IN_KERNELS],
                  25000 * 30 * US);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_frame_has_the_cause_of_its_largest_share),
      cmocka_unit_test(test_a_hitch_is_half_as_long_again_and_4_ms_more),
      cmocka_unit_test(test_a_hitch_is_blamed_on_the_program_that_grew),
      cmocka_unit_test(test_counts_tell_a_draws_bottleneck),
      cmocka_unit_test(test_a_stage_needs_over_half_of_the_gpus_time),
      cmocka_unit_test(test_the_start_up_is_judged_only_alone),
      cmocka_unit_test(test_totals_cover_their_range),
      cmocka_unit_test(test_the_worst_frame_has_the_largest_sum),
      cmocka_unit_test(test_a_missing_cost_is_no_zero),
      cmocka_unit_test(test_programs_are_totalled_by_content),
      cmocka_unit_test(test_the_queues_verdict),
      cmocka_unit_test(test_the_queues_time_is_split_at_the_frames),
      cmocka_unit_test(test_overlaps_count_once_in_any_order),
   };
   return cmocka_run_group_tests(tests, NULL, NULL) + run_mixed_cause_tests() +
          run_cpu_cause_tests();
}

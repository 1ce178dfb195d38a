/* SPDX-License-Identifier: MIT */

/* The parts of stack sampling that need no program, on made-up input. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "profiler/model/sample_store.h"
#include "profiler/stacks/function_names.h"
#include "profiler/stacks/timeline.h"

#define MS       INT64_C(1000000)
#define START_MS 1000
#define STACKS   8

/* A part of a made-up thread's life. A list of them ends with 0 ms. */
struct phase {
   int ms;
   enum thread_state state;
   int64_t stack;
};

struct sums {
   double ms[THREAD_STATE_COUNT][STACKS + 1]; /* by stack, and NONE last */
   double first_ms[THREAD_STATE_COUNT][STACKS + 1];
   int64_t count;
   double end_ns;
};

static void
add_up(const struct sample *sample, void *data)
{
   struct sums *sums = data;
   const int64_t stack = sample->stack == NONE ? STACKS : sample->stack;
   assert_true(sample->start_ns >= sums->end_ns && sample->duration_ns > 0);
   if (sums->ms[sample->state][stack] == 0)
      sums->first_ms[sample->state][stack] = sample->start_ns / MS - START_MS;
   sums->ms[sample->state][stack] += sample->duration_ns / MS;
   sums->count += sample->state == THREAD_RUNNING ? sample->count : 0;
   sums->end_ns = sample->start_ns + sample->duration_ns;
}

static double
in_state(const struct sums *sums, enum thread_state state)
{
   double ms = 0;
   for (unsigned i = 0; i <= STACKS; i++)
      ms += sums->ms[state][i];
   return ms;
}

/* Plays the phases as Linux shows them. The sum of running time grows at a tick
 * or when the thread leaves its core, and that of the run queue when it gets
 * one. A stack comes at a tick, unless its phase has none.
 */
static struct sums
play(const struct phase *phases, int repeats, int tick_offset_ms)
{
   struct sums sums = {0};
   struct timeline timeline;
   struct thread_reading reading = {0};
   int64_t ms = START_MS, run_ms = 0, queue_ms = 0, unsampled_ms = 0;
   enum thread_state before = THREAD_WAITING;
   timeline_init(&timeline, add_up, &sums);

   for (int repeat = 0; repeat < repeats; repeat++) {
      for (const struct phase *phase = phases; phase->ms; phase++) {
         for (int i = 0; i < phase->ms; i++, ms++) {
            const bool runs = phase->state == THREAD_RUNNING;
            const bool ticks = ms % 4 == tick_offset_ms;
            if (runs && before != THREAD_RUNNING) {
               reading.arrivals++;
               reading.run_queue_ns = queue_ms * MS;
            }
            if (!runs || ticks)
               reading.run_ns = run_ms * MS;
            if (runs && ticks && phase->stack != NONE)
               timeline_add_stack(&timeline,
                                  &(struct running_stack){ms * MS, phase->stack,
                                                          unsampled_ms * MS});
            unsampled_ms = runs && ticks ? 0 : unsampled_ms;

            const bool is_runnable = runs || phase->state == THREAD_STARVED;
            reading.time_ns = ms * MS;
            reading.seen = (struct sample){
               .state = is_runnable ? THREAD_RUNNING : (int)phase->state,
               .waits_for = NONE,
               .stack = is_runnable ? NONE : phase->stack,
            };
            if (ms % 4 == 0)
               timeline_add_reading(&timeline, &reading);
            run_ms += runs;
            unsampled_ms += runs;
            queue_ms += phase->state == THREAD_STARVED;
            before = phase->state;
         }
      }
   }
   timeline_finish(&timeline);
   timeline_clear(&timeline);
   return sums;
}

#define assert_near(value, expected, slack)                                    \
   assert_float_equal(value, expected, (slack) + 1e-3)

static void
test_each_phase_is_found_at_its_time(void **state)
{
   static const struct phase phases[] = {
      {41, THREAD_WAITING, 0}, {62, THREAD_RUNNING, 1},
      {39, THREAD_RUNNING, 2}, {83, THREAD_IO, 3},
      {50, THREAD_STARVED, 4}, {30, THREAD_RUNNING, 4},
      {40, THREAD_WAITING, 5}, {0},
   };
   for (int offset = 0; offset < 4; offset++) {
      const struct sums sums = play(phases, 1, offset);
      int start_ms = 0;
      for (const struct phase *phase = phases; phase->ms; phase++) {
         assert_near(sums.ms[phase->state][phase->stack], phase->ms, 5);
         assert_near(sums.first_ms[phase->state][phase->stack], start_ms, 4);
         start_ms += phase->ms;
      }
      assert_near(in_state(&sums, THREAD_RUNNING), 131, 0);
      assert_near(in_state(&sums, THREAD_STARVED), 50, 0);
      assert_in_range(sums.count, 30, 33);
   }
}

static void
test_bursts_shorter_than_a_tick_add_up(void **state)
{
   static const struct phase phases[] = {{2, THREAD_RUNNING, 1},
                                         {1, THREAD_RUNNING, 2},
                                         {14, THREAD_WAITING, 0},
                                         {0}};
   const struct sums sums = play(phases, 400, 1);
   assert_near(in_state(&sums, THREAD_RUNNING), 1200, 4);
   assert_near(sums.ms[THREAD_RUNNING][1], 800, 120);
   assert_near(sums.ms[THREAD_RUNNING][2], 400, 120);
   assert_near(sums.ms[THREAD_WAITING][0], 5600, 20);
}

static void
test_time_without_stacks_gets_no_other_functions(void **state)
{
   static const struct phase phases[] = {{40, THREAD_RUNNING, 1},
                                         {9000, THREAD_RUNNING, NONE},
                                         {40, THREAD_RUNNING, 2},
                                         {20, THREAD_WAITING, 0},
                                         {0}};
   const struct sums sums = play(phases, 1, 2);
   assert_near(sums.ms[THREAD_RUNNING][1], 40, 12);
   assert_near(sums.ms[THREAD_RUNNING][2], 40, 12);
   assert_near(in_state(&sums, THREAD_RUNNING), 9080, 0);
}

static void
test_a_job_keeps_its_end_from_the_job_after_a_long_wait(void **state)
{
   static const struct phase phases[] = {
      {8, THREAD_WAITING, 0},   {11, THREAD_RUNNING, 1},
      {500, THREAD_WAITING, 0}, {11, THREAD_RUNNING, 2},
      {8, THREAD_WAITING, 0},   {0}};
   for (int offset = 0; offset < 4; offset++)
      assert_near(play(phases, 1, offset).ms[THREAD_RUNNING][1], 11, 2);
}

static void
count_sample(const struct sample *sample, void *counts)
{
   ((int *)counts)[sample->state]++;
}

static void
test_brief_wake_ups_make_few_samples(void **state)
{
   int counts[THREAD_STATE_COUNT] = {0};
   struct timeline timeline;
   timeline_init(&timeline, count_sample, counts);
   for (int64_t i = 0; i <= 1000; i++)
      timeline_add_reading(&timeline,
                           &(struct thread_reading){(START_MS + 4 * i) * MS,
                                                    10000 * i,
                                                    0,
                                                    i,
                                                    {.state = THREAD_WAITING}});
   timeline_finish(&timeline);
   timeline_clear(&timeline);
   assert_in_range(counts[THREAD_RUNNING], 1, 20);
}

static void
test_the_store_reads_any_range_of_many_blocks(void **state)
{
   struct sample_store *store = sample_store_new();
   for (int64_t ms = 0; ms < 10000; ms++) {
      for (int thread = 0; thread < 3; thread++)
         sample_store_add(store,
                          &(struct sample){thread, (double)(ms * MS), MS,
                                           .stack = ms / 2 % 2, .count = 1});
   }
   sample_store_shift(store, START_MS * MS);

   /* Each stack lasts for two samples, and the range begins within one. */
   struct sums sums = {0};
   sample_store_read(store, 1, (START_MS + 4001) * MS, (START_MS + 6001) * MS,
                     add_up, &sums);
   assert_near(sums.first_ms[THREAD_RUNNING][0], 4001, 0);
   assert_near(sums.ms[THREAD_RUNNING][0], 1000, 0);
   assert_near(sums.ms[THREAD_RUNNING][1], 1000, 0);
   assert_int_equal(sums.count, 2000);
   sample_store_free(store);
}

static void
test_names_are_as_a_programmer_says_them(void **state)
{
   static const char *const cases[][2] = {
      {"read@@GLIBC_2.2.5", "read"},
      {"load_chunk.part.0.cold", "load_chunk"},
      {"walk.constprop.0.isra.0", "walk"},
      {"_ZNK5world5Crowd7animateEl", "world::Crowd::animate"},
      {"_ZN5world5Crowd7animateEl.cold", "world::Crowd::animate"},
      {"_Z4sortIiET_S0_", "sort<int>"},
      {"_Z4sortIjEPKcT_", "sort<unsigned int>"},
      {"_ZN12_GLOBAL__N_14tidyEv", "(anonymous namespace)::tidy"},
      {"_ZZ4mainENKUliE_clEi", "main::{lambda(int)#1}::operator()"},
      {"_Znwm", "operator new"},
      {"_ZltIiEbRK1AT_", "operator< <int>"},
      {"_Z4callPFviE", "call"},
      {"_Znonsense", "_Znonsense"},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++)
      assert_string_equal(function_name_of(cases[i][0]), cases[i][1]);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_each_phase_is_found_at_its_time),
      cmocka_unit_test(test_bursts_shorter_than_a_tick_add_up),
      cmocka_unit_test(test_time_without_stacks_gets_no_other_functions),
      cmocka_unit_test(test_a_job_keeps_its_end_from_the_job_after_a_long_wait),
      cmocka_unit_test(test_brief_wake_ups_make_few_samples),
      cmocka_unit_test(test_the_store_reads_any_range_of_many_blocks),
      cmocka_unit_test(test_names_are_as_a_programmer_says_them),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

/* SPDX-License-Identifier: MIT */

/* The causes that rest on stack samples. The expected values follow from the
 * table of causes in docs/profiling.md, and from docs/cpu.md.
 */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "made_up.h"

#define EVERY_FRAME 0, INT64_MAX
#define HITCH       10
#define IN_HITCH    HITCH, HITCH

#define WAITING_ON(kind) THREAD_WAITING, WAIT_##kind
#define COND_WAIT        "main;wait_for_jobs;libc:pthread_cond_wait"
#define TIMED_WAIT       "main;pace;libc:pthread_cond_timedwait"
#define CROWD            "libc:start_thread;do_jobs;animate_crowd"
#define AUDIO            "libc:start_thread;mix_audio"

static void
expect_frame(const struct made_up *tables, int64_t number, const char *cause,
             const char *function, int64_t thread)
{
   analyse(tables, ALL_FRAMES);
   const struct frame frame = frame_at(number);
   const char *found = frame.culprit.text ? frame.culprit.function : NULL;
   assert_string_equal(
      text_printf("%s: %s", cause_names[frame.cause], found ?: "-"),
      text_printf("%s: %s", cause, function ?: "-"));
   if (function)
      assert_int_equal(frame.culprit.thread, THREAD_ID(thread));
}

/* Each situation lasts for 30 ms, in every frame or in one. */
static void
test_each_situation_has_its_cause_and_function(void **state)
{
   static const struct {
      enum spool_activity activity;
      struct made_up_sample own, worker;
      const char *cause, *function;
   } cases[] = {
      /* clang-format off */
      {SPOOL_IN_PROGRAM, {.stack = "main;load;rebuild"}, {0}, "program", "rebuild"},
      {SPOOL_IN_PROGRAM, {.stack = "main;load;libc:memcpy"}, {0}, "program", "load"},
      {SPOOL_IN_PROGRAM, {.stack = "main;load;zlib:inflate"}, {0}, "program", "load"},
      {SPOOL_IN_PROGRAM, {.stack = "main;load;std::sort<int*>"}, {0}, "program", "load"},
      {SPOOL_IN_PROGRAM, {.stack = "main;engine:simulate"}, {0}, "program", "simulate"},
      {SPOOL_IN_PROGRAM, {.stack = "main;load;libc:qsort;compare"}, {0}, "program", "compare"},
      {SPOOL_IN_PROGRAM, {.stack = "main;bind;layer:glBindTexture.lookup;driver:x;libc:memset"}, {0}, "driver", "bind"},
      {SPOOL_IN_SLEEP, {.stack = "main;drop;layer:glDeleteTextures;driver:x", WAITING_ON(DEVICE)}, {0}, "driver", "drop"},
      {SPOOL_IN_PROGRAM, {.stack = "main;load;libc:fread;libc:__GI___libc_read"}, {0}, "io", "load"},
      {SPOOL_IN_SLEEP, {.stack = "main;load;libc:read", THREAD_IO, WAIT_FILE}, {0}, "io", "load"},
      {SPOOL_IN_SLEEP, {.stack = "main;load;libc:read", WAITING_ON(POLL)}, {0}, "io", "load"},
      {SPOOL_IN_SLEEP, {.stack = "main;touch", THREAD_IO, WAIT_PAGE_FAULT}, {0}, "io", "touch"},
      {SPOOL_IN_STARVED, {.stack = "main;load", THREAD_STARVED}, {0}, "starved", NULL},

      {SPOOL_IN_SLEEP, {.stack = COND_WAIT, WAITING_ON(FUTEX)}, {.stack = CROWD}, "program", "animate_crowd"},
      {SPOOL_IN_SLEEP, {.stack = TIMED_WAIT, WAITING_ON(FUTEX)}, {.stack = CROWD}, "program", "animate_crowd"},
      {SPOOL_IN_SLEEP, {.stack = "main;libc:pthread_mutex_lock", WAITING_ON(LOCK), 1}, {.stack = CROWD}, "program", "animate_crowd"},
      {SPOOL_IN_SLEEP, {.stack = "main;libc:pthread_join", WAITING_ON(JOIN), 1}, {.stack = "stream;libc:read", THREAD_IO}, "io", "stream"},
      {SPOOL_IN_SLEEP, {.stack = COND_WAIT, WAITING_ON(FUTEX)}, {.stack = CROWD, THREAD_STARVED}, "starved", NULL},
      {SPOOL_IN_PROGRAM, {.stack = "main;load", THREAD_STARVED}, {.stack = CROWD}, "program", "animate_crowd"},

      /* The evidence is missing, or does not fit. */
      {SPOOL_IN_SLEEP, {.stack = COND_WAIT, WAITING_ON(FUTEX)}, {0}, "unknown", NULL},
      {SPOOL_IN_SLEEP, {.stack = COND_WAIT, WAITING_ON(FUTEX)}, {.stack = "libc:start_thread;driver:x"}, "unknown", NULL},
      {SPOOL_IN_SLEEP, {.stack = "", WAITING_ON(UNKNOWN)}, {.stack = CROWD}, "unknown", NULL},
      {SPOOL_IN_SLEEP, {.stack = "main;load"}, {0}, "unknown", NULL},
      {SPOOL_IN_PROGRAM, {.stack = ""}, {0}, "unknown", NULL},
      /* clang-format on */
   };
   for (unsigned i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
      const int64_t first = i % 2 ? HITCH : 0, last = i % 2 ? HITCH : INT64_MAX;
      struct made_up tables = {
         12,
         .times = {{first, last, cases[i / 2].activity, 30 * MS},
                   {EVERY_FRAME, SPOOL_IN_DRAW, 2 * MS}},
         .samples = {cases[i / 2].own, cases[i / 2].worker}};
      for (int thread = 0; thread < 2 && tables.samples[thread].stack;
           thread++) {
         struct made_up_sample *sample = &tables.samples[thread];
         sample->first = first;
         sample->last = last;
         sample->thread = thread;
         sample->ns = 30 * MS;
      }
      expect_frame(&tables, HITCH, cases[i / 2].cause, cases[i / 2].function,
                   cases[i / 2].worker.stack ? 1 : 0);
      assert_int_equal(frame_at(HITCH).is_hitch, i % 2);
   }
}

static void
test_a_hitch_names_the_function_that_grew(void **state)
{
   const struct made_up tables = {
      12,
      .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, 30 * MS},
                {IN_HITCH, SPOOL_IN_PROGRAM, 20 * MS}},
      .samples = {{EVERY_FRAME, 0, 30 * MS, "main;physics"},
                  {IN_HITCH, 0, 20 * MS, "main;load_chunk;rebuild_navmesh"}}};
   expect_frame(&tables, HITCH + 1, "program", "physics", 0);

   const struct culprit culprit = frame_at(HITCH).culprit;
   assert_string_equal(culprit.text,
                       "rebuild_navmesh, called from load_chunk, 20 ms");
   assert_string_equal(culprit.callers, "load_chunk\nmain");
   assert_string_equal(culprit.module, "game");
   assert_null(culprit.candidates);

   struct made_up on_thread = tables;
   on_thread.samples[1].stack =
      "std::thread::_M_run;load_chunk;rebuild_navmesh";
   analyse(&on_thread, ALL_FRAMES);
   assert_string_equal(frame_at(HITCH).culprit.callers, "load_chunk");
}

static void
test_time_in_many_small_callees_goes_to_their_caller(void **state)
{
   const struct made_up tables = {
      4, .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, 27 * MS}},
      .samples = {{EVERY_FRAME, 0, 5 * MS, "main;physics;a"},
                  {EVERY_FRAME, 0, 5 * MS, "main;physics;b"},
                  {EVERY_FRAME, 0, 5 * MS, "main;physics;c"},
                  {EVERY_FRAME, 0, 5 * MS, "main;physics;d"},
                  {EVERY_FRAME, 0, 7 * MS, "main;hud"}}};
   expect_frame(&tables, 3, "program", "physics", 0);
}

static void
test_the_driver_cause_names_the_call(void **state)
{
   const struct made_up tables = {
      4,
      .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, 12 * MS},
                {EVERY_FRAME, SPOOL_IN_DRAW, 8 * MS}},
      .samples = {
         {EVERY_FRAME, 0, 7 * MS,
          "main;bind;layer:glUniform4f_linked;driver:x"},
         {EVERY_FRAME, 0, 3 * MS, "main;bind;layer:glEnable;driver:y"},
         {EVERY_FRAME, 0, 2 * MS, "main;hud"},
         {EVERY_FRAME, 0, 8 * MS, "main;draw;layer:glDrawArrays;driver:z"}}};
   expect_frame(&tables, 3, "driver", "bind", 0);

   const struct frame frame = frame_at(3);
   assert_string_equal(frame.culprit.call, "glUniform4f");
   assert_true(frame.cause_ns[CAUSE_DRIVER] == 10 * MS &&
               frame.cause_ns[CAUSE_PROGRAM] == 2 * MS &&
               frame.cause_ns[CAUSE_DRAW_CALLS] == 8 * MS);
}

static void
test_a_guessed_waker_comes_with_its_candidates(void **state)
{
   struct made_up tables = {
      12,
      .times = {{EVERY_FRAME, SPOOL_IN_SLEEP, 20 * MS},
                {EVERY_FRAME, SPOOL_IN_DRAW, 5 * MS}},
      .samples = {{EVERY_FRAME, 0, 20 * MS, COND_WAIT, WAITING_ON(FUTEX)},
                  {EVERY_FRAME, 1, 18 * MS, CROWD},
                  {EVERY_FRAME, 2, 8 * MS, AUDIO}}};
   expect_frame(&tables, 5, "program", "animate_crowd", 1);
   assert_string_equal(frame_at(5).culprit.candidates,
                       "animate_crowd on thread 101 \"worker\"\n"
                       "mix_audio on thread 102 \"audio\"");

   /* A thread that never rests is the worse guess, although it runs longer. */
   tables.samples[2].ns = 25 * MS;
   expect_frame(&tables, 5, "program", "animate_crowd", 1);

   /* That also holds in the last frame, in which all threads end. */
   expect_frame(&tables, 11, "program", "animate_crowd", 1);
   assert_null(strstr(frame_at(11).culprit.candidates, "mix_audio"));

   /* A gap in its samples is no rest. */
   tables.samples[2].ns = 24.7 * MS;
   expect_frame(&tables, 5, "program", "animate_crowd", 1);

   /* The owner of a lock is no guess. */
   tables.samples[0].wait = WAIT_LOCK;
   tables.samples[0].waits_for = 2;
   expect_frame(&tables, 5, "program", "mix_audio", 2);
   assert_null(frame_at(5).culprit.candidates);
}

static void
test_a_limiter_that_sleeps_is_idle_beside_a_busy_thread(void **state)
{
   static const struct made_up_sample sleeps[] = {
      {EVERY_FRAME, 0, 14 * MS, "main;pace;libc:nanosleep", WAITING_ON(SLEEP)},
      {EVERY_FRAME, 0, 14 * MS, "main;pace;libc:poll", WAITING_ON(POLL)},
      {EVERY_FRAME, 0, 14 * MS, TIMED_WAIT, WAITING_ON(FUTEX)},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(sleeps); i++) {
      const struct made_up tables = {
         12,
         .times = {{EVERY_FRAME, SPOOL_IN_SLEEP, 14 * MS},
                   {EVERY_FRAME, SPOOL_IN_DRAW, 2 * MS}},
         .samples = {sleeps[i], {EVERY_FRAME, 2, 16 * MS, AUDIO}}};
      expect_frame(&tables, 5, "idle", NULL, 0);
   }
}

static void
test_a_loop_that_polls_waits_for_a_worker(void **state)
{
   struct made_up tables = {
      12,
      .times = {{EVERY_FRAME, SPOOL_IN_SLEEP, 20 * MS},
                {EVERY_FRAME, SPOOL_IN_DRAW, 8 * MS}},
      .samples = {
         {EVERY_FRAME, 0, 20 * MS, "main;wait;libc:usleep", WAITING_ON(SLEEP)},
         {EVERY_FRAME, 0, 8 * MS, "main;layer:glDrawArrays"},
         {EVERY_FRAME, 1, 20 * MS, CROWD}}};
   expect_frame(&tables, 5, "program", "animate_crowd", 1);

   /* The sleep is a limiter if the worker stops long before it, or never. */
   tables.samples[2].ns = 12 * MS;
   expect_frame(&tables, 5, "idle", NULL, 0);
   tables.samples[2].ns = 28 * MS;
   expect_frame(&tables, 5, "idle", NULL, 0);

   tables.times[0].activity = SPOOL_IN_PROGRAM;
   tables.samples[0] = (struct made_up_sample){EVERY_FRAME, 0, 20 * MS,
                                               "main;wait;libc:sched_yield"};
   tables.samples[2].ns = 20 * MS;
   expect_frame(&tables, 5, "program", "animate_crowd", 1);
}

/* The other thread works for longer, but pauses in the middle of the wait. */
static void
test_the_likeliest_waker_stops_as_the_wait_ends(void **state)
{
   const struct made_up tables = {
      12,
      .times = {{EVERY_FRAME, SPOOL_IN_SLEEP, 40 * MS},
                {EVERY_FRAME, SPOOL_IN_DRAW, 8 * MS}},
      .samples = {{EVERY_FRAME, 0, 40 * MS, COND_WAIT, WAITING_ON(FUTEX)},
                  {EVERY_FRAME, 1, 37 * MS, CROWD},
                  {EVERY_FRAME, 2, 20 * MS, AUDIO},
                  {EVERY_FRAME, 2, 2 * MS, AUDIO, WAITING_ON(FUTEX)},
                  {EVERY_FRAME, 2, 26 * MS, AUDIO}}};
   expect_frame(&tables, 5, "program", "animate_crowd", 1);
   assert_non_null(strstr(frame_at(5).culprit.candidates, "\nmix_audio"));
}

static void
test_a_thread_that_paces_itself_explains_no_wait(void **state)
{
   struct made_up tables = {
      12,
      .times = {{EVERY_FRAME, SPOOL_IN_DRAW, 30 * MS},
                {IN_HITCH, SPOOL_IN_SLEEP, 30 * MS}},
      .samples = {
         {IN_HITCH, 0, 30 * MS, "main;retry;libc:usleep", WAITING_ON(SLEEP)},
         {EVERY_FRAME, 2, 14 * MS, AUDIO},
         {EVERY_FRAME, 2, 2 * MS, AUDIO, WAITING_ON(SLEEP)},
         {EVERY_FRAME, 2, 14 * MS, AUDIO},
         {IN_HITCH, 2, 30 * MS, AUDIO}}};
   expect_frame(&tables, HITCH, "idle", "retry", 0);
   tables.samples[0].wait = WAIT_FUTEX;
   expect_frame(&tables, HITCH, "unknown", NULL, 0);
}

static void
test_a_workers_reads_count_without_their_stacks(void **state)
{
   const struct made_up tables = {
      4, .times = {{EVERY_FRAME, SPOOL_IN_SLEEP, 20 * MS}},
      .samples = {{EVERY_FRAME, 0, 20 * MS, COND_WAIT, WAITING_ON(FUTEX)},
                  {EVERY_FRAME, 1, 6 * MS, "stream;libc:read", THREAD_IO},
                  {EVERY_FRAME, 1, 14 * MS, "", THREAD_IO}}};
   expect_frame(&tables, 3, "io", "stream", 1);
}

static void
vary_own_work(int64_t frame, double time_ns[SPOOL_ACTIVITY_COUNT])
{
   time_ns[SPOOL_IN_PROGRAM] += (double)(frame % 3) * 300 * US;
}

static void
vary_draws(int64_t frame, double time_ns[SPOOL_ACTIVITY_COUNT])
{
   time_ns[SPOOL_IN_DRAW] += (double)(frame % 3) * 100 * US;
}

static void
vary_draws_under_limiter(int64_t frame, double time_ns[SPOOL_ACTIVITY_COUNT])
{
   vary_draws(frame, time_ns);
   time_ns[SPOOL_IN_PROGRAM] -= (double)(frame % 3) * 100 * US;
}

static void
test_a_spin_is_a_limiter_only_if_it_gives_way(void **state)
{
   struct made_up tables = {9,
                            .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, 14 * MS},
                                      {EVERY_FRAME, SPOOL_IN_DRAW, 2 * MS}},
                            .samples = {{EVERY_FRAME, 0, 10 * MS,
                                         "main;pace;now_ms;libc:clock_gettime"},
                                        {EVERY_FRAME, 0, 4 * MS, "main;pace"}},
                            .vary = vary_draws_under_limiter};
   expect_frame(&tables, 5, "idle", NULL, 0);

   tables.vary = vary_draws;
   expect_frame(&tables, 5, "program", "pace", 0);

   tables.vary = vary_own_work;
   expect_frame(&tables, 5, "program", "pace", 0);

   /* Steady frames alone do not make a function a limiter. */
   tables.vary = vary_draws_under_limiter;
   tables.samples[0].stack = "main;pace";
   expect_frame(&tables, 5, "program", "pace", 0);
}

static void
test_short_frames_pool_their_samples(void **state)
{
   const struct made_up tables = {
      12,
      .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, 1 * MS},
                {IN_HITCH, SPOOL_IN_PROGRAM, 5 * MS}},
      .samples = {{1, 3, 0, 1 * MS, "main;physics"},
                  {IN_HITCH, 0, 1 * MS, "main;chance"}}};
   expect_frame(&tables, 1, "unknown", NULL, 0);
   expect_frame(&tables, 8, "program", "physics", 0);
   expect_frame(&tables, HITCH, "unknown", NULL, 0);
}

static void
test_added_work_on_a_busy_machine_is_still_the_cause(void **state)
{
   struct made_up tables = {12,
                            .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, 10 * MS},
                                      {IN_HITCH, SPOOL_IN_STARVED, 90 * MS},
                                      {IN_HITCH, SPOOL_IN_UPLOAD, 8 * MS}}};
   expect_frame(&tables, HITCH, "starved", NULL, 0);
   assert_string_equal(frame_at(HITCH).culprit.text,
                       "the render thread had no core for 90 ms");

   tables.times[2].ns = 30 * MS;
   expect_frame(&tables, HITCH, "upload", NULL, 0);
}

static void
test_without_samples_only_a_quiet_sleep_is_idle(void **state)
{
   struct made_up tables = {4,
                            .times = {{EVERY_FRAME, SPOOL_IN_SLEEP, 9 * MS}}};
   expect_frame(&tables, 3, "unknown", NULL, 0);
   tables.sleeps_quietly = true;
   expect_frame(&tables, 3, "idle", NULL, 0);
}

static void
test_a_stall_on_a_query_names_that_call(void **state)
{
   struct made_up tables = {
      4,
      {{EVERY_FRAME, 1, 15 * MS, 3, 9000}},
      {{EVERY_FRAME, SPOOL_IN_WAIT, 16 * MS}},
      .samples = {{EVERY_FRAME, 0, 16 * MS,
                   "main;cull;layer:glGetQueryObjectuiv;driver:x",
                   WAITING_ON(FUTEX)}},
      .wait_call = "glGetQueryObjectuiv"};
   expect_frame(&tables, 3, "gpu", "cull", 0);
   assert_string_equal(frame_at(3).culprit.call, "glGetQueryObjectuiv");

   tables.wait_call = "glFinish";
   expect_frame(&tables, 3, "gpu", NULL, 0);
   assert_string_equal(frame_at(3).culprit.call, "glDrawArrays");
}

static void
test_functions_are_totalled_over_the_range(void **state)
{
   const struct made_up tables = {
      10, .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, 20 * MS}},
      .samples = {{EVERY_FRAME, 0, 2 * MS, "main;walk;walk;libc:memcpy"},
                  {EVERY_FRAME, 0, 1 * MS, "main;walk;layer:glEnable;driver:x"},
                  {EVERY_FRAME, 0, 5 * MS, "main;walk;layer:glClear;driver:x"},
                  {4, 5, 0, 12 * MS, "main;walk;visit"},
                  {EVERY_FRAME, 1, 9 * MS, CROWD, WAITING_ON(FUTEX)},
                  {EVERY_FRAME, 2, 20 * MS, "libc:start_thread;driver:x"}}};
   const GPtrArray *all = analyse(&tables, ALL_FRAMES)->functions;
   assert_int_equal(all->len, 2);
   const struct function_total *walk = all->pdata[0];
   assert_string_equal(walk->name, "walk");
   assert_true(walk->time_ns == 30 * MS && walk->driver_ns == 10 * MS &&
               walk->mean_ns == 3 * MS && walk->inclusive_ns == 54 * MS &&
               walk->share == 30.0 / 54);

   const struct function_total *first =
      analyse(&tables, (struct frame_range){5, 6})->functions->pdata[0];
   assert_string_equal(first->name, "visit");
   assert_true(first->time_ns == 12 * MS);
}

/* Thread 2 stands for a software renderer's, which is no part of the program.
 */
static void
test_generated_code_counts_in_the_whole_of_the_shares(void **state)
{
   const struct made_up tables = {
      10, .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, 20 * MS}},
      .samples = {{EVERY_FRAME, 0, 2 * MS, "main;walk"},
                  {EVERY_FRAME, 0, 18 * MS, "jit:script"},
                  {EVERY_FRAME, 2, 20 * MS, "jit:shader"}}};
   const GPtrArray *all = analyse(&tables, ALL_FRAMES)->functions;
   assert_int_equal(all->len, 1);
   assert_true(((struct function_total *)all->pdata[0])->share == 2.0 / 20);
}

/* The larger function runs while the kernels do, so the device does not wait.
 */
static void
test_the_host_verdict_names_what_the_device_waits_for(void **state)
{
   static const struct made_up_command commands[] = {
      {0, "k", 0, 20 * MS}, {1, "k", 50 * MS, 20 * MS}, {2, "k", 100 * MS, MS}};
   const struct made_up tables = {
      3,
      .times = {{EVERY_FRAME, SPOOL_IN_PROGRAM, 50 * MS}},
      commands,
      G_N_ELEMENTS(commands),
      {{EVERY_FRAME, 0, 32 * MS, "main;overlapped"},
       {EVERY_FRAME, 0, 18 * MS, "main;prepare"}}};
   const struct verdict *verdict =
      &analyse(&tables, ALL_FRAMES)->queues.verdict;
   assert_string_equal(verdict->bottleneck, "host");
   assert_string_equal(verdict->culprit.function, "prepare");
}

int
run_cpu_cause_tests(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_each_situation_has_its_cause_and_function),
      cmocka_unit_test(test_a_hitch_names_the_function_that_grew),
      cmocka_unit_test(test_time_in_many_small_callees_goes_to_their_caller),
      cmocka_unit_test(test_the_driver_cause_names_the_call),
      cmocka_unit_test(test_a_guessed_waker_comes_with_its_candidates),
      cmocka_unit_test(test_a_limiter_that_sleeps_is_idle_beside_a_busy_thread),
      cmocka_unit_test(test_a_loop_that_polls_waits_for_a_worker),
      cmocka_unit_test(test_the_likeliest_waker_stops_as_the_wait_ends),
      cmocka_unit_test(test_a_thread_that_paces_itself_explains_no_wait),
      cmocka_unit_test(test_a_workers_reads_count_without_their_stacks),
      cmocka_unit_test(test_a_spin_is_a_limiter_only_if_it_gives_way),
      cmocka_unit_test(test_short_frames_pool_their_samples),
      cmocka_unit_test(test_added_work_on_a_busy_machine_is_still_the_cause),
      cmocka_unit_test(test_without_samples_only_a_quiet_sleep_is_idle),
      cmocka_unit_test(test_a_stall_on_a_query_names_that_call),
      cmocka_unit_test(test_functions_are_totalled_over_the_range),
      cmocka_unit_test(test_generated_code_counts_in_the_whole_of_the_shares),
      cmocka_unit_test(test_the_host_verdict_names_what_the_device_waits_for),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

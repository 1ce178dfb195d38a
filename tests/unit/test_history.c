/* SPDX-License-Identifier: MIT */

#include "unit.h"

#include "stream/oa_history.h"

/* A Haswell GT2 at 1 GHz whose A0 runs flat out: it wraps every 107 ms. */
#define A0_PER_TICK UINT64_C(3200)
#define MS          UINT64_C(12500)

/* Both the report's 32 bits of time and the register's 36 wrap 100 ms later. */
#define START ((UINT64_C(1) << 36) - 100 * MS)

static struct oa_device device;
static struct oa_history history;

static int64_t
at(uint64_t ms)
{
   return START + ms * MS;
}

static struct oa_report
report_at(uint64_t ms)
{
   return (struct oa_report){.dw = {1, at(ms), 0, ms * MS * A0_PER_TICK}};
}

static void
add_every(uint64_t period_ms, uint64_t first_ms, uint64_t last_ms)
{
   for (uint64_t ms = first_ms; ms <= last_ms; ms += period_ms) {
      const struct oa_report report = report_at(ms);
      oa_history_add_report(&history, &report, 0);
   }
}

static enum oa_coverage
add_steps(uint64_t from_ms, uint64_t to_ms, struct oa_totals *totals)
{
   const struct oa_timed_report from = {at(from_ms), report_at(from_ms), 0};
   const struct oa_timed_report to = {at(to_ms), report_at(to_ms), 0};

   return oa_history_add_steps(&history, &device, OA_ALL_INPUTS, &from, &to,
                               totals);
}

static enum oa_coverage
coverage(uint64_t from_ms, uint64_t to_ms)
{
   return add_steps(from_ms, to_ms, &(struct oa_totals){0});
}

static void
assert_exact(uint64_t from_ms, uint64_t to_ms)
{
   struct oa_totals totals = {0};

   assert_int_equal(add_steps(from_ms, to_ms, &totals), OA_COVERAGE_COMPLETE);
   assert_int_equal(totals.a[0], (to_ms - from_ms) * MS * A0_PER_TICK);
}

static int
set_up(void **state)
{
   device = device_of(HASWELL_GT2);
   history = (struct oa_history){0};
   oa_history_resume(&history, at(0));
   return 0;
}

static int
tear_down(void **state)
{
   oa_history_finish(&history);
   return 0;
}

static void
a_long_span_is_exact_across_all_wraps(void **state)
{
   add_every(20, 0, 400000);
   assert_exact(5, 1505);
   assert_exact(30, 399990);
}

static void
the_newest_reports_are_not_needed(void **state)
{
   add_every(20, 0, 900);
   assert_exact(5, 1000);
   assert_int_equal(coverage(5, 1010), OA_COVERAGE_PENDING);
}

static void
only_a_gap_longer_than_the_wrap_breaks_a_span(void **state)
{
   add_every(20, 0, 200);
   add_every(20, 300, 600);
   add_every(20, 720, 1000);
   assert_exact(5, 700);
   assert_exact(650, 1000);
   assert_int_equal(coverage(5, 900), OA_COVERAGE_LOST);
}

static void
old_reports_are_dropped_or_never_kept(void **state)
{
   add_every(20, 0, 1000);
   oa_history_forget_reports(&history, at(500), 1000);
   assert_exact(500, 1000);
   assert_int_equal(coverage(5, 1000), OA_COVERAGE_LOST);

   oa_history_forget_reports(&history, at(100000), 1000);
   add_every(20, 1020, 100000);
   assert_int_equal(history.reports.capacity, 0);
}

/* 343,597 ms is one wrap of a report's timestamp. */
static void
reports_after_a_long_silence_do_not_pass_for_older_ones(void **state)
{
   add_every(20, 0, 100);
   add_every(20, 343597 + 120, 343597 + 1000);
   oa_history_check_dates(&history, at(343597 + 1000));
   assert_int_not_equal(coverage(5, 900), OA_COVERAGE_COMPLETE);

   add_every(20, 343597 + 1020, 343597 + 2000);
   oa_history_check_dates(&history, at(343597 + 2000));
   assert_exact(343597 + 1100, 343597 + 1900);
}

static void
a_restarted_stream_is_dated_afresh(void **state)
{
   add_every(20, 0, 1000);
   oa_history_resume(&history, at(1000000));
   add_every(20, 1000020, 1001000);
   oa_history_check_dates(&history, at(1001000));
   assert_exact(5, 1000);
   assert_exact(1000030, 1000900);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int
main(void)
{
   const struct CMUnitTest tests[] = {
      TEST(a_long_span_is_exact_across_all_wraps),
      TEST(the_newest_reports_are_not_needed),
      TEST(only_a_gap_longer_than_the_wrap_breaks_a_span),
      TEST(old_reports_are_dropped_or_never_kept),
      TEST(reports_after_a_long_silence_do_not_pass_for_older_ones),
      TEST(a_restarted_stream_is_dated_afresh),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

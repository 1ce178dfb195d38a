/* SPDX-License-Identifier: MIT */

#include "unit.h"

#include "hw/oa_sum.h"

/* Reports are built by the dword numbers of the hardware's two layouts. */

static void
haswell_counters_come_from_their_dwords(void **state)
{
   struct oa_report from, to;
   for (unsigned dw = 0; dw < 64; dw++) {
      from.dw[dw] = 0xffffff00;
      to.dw[dw] = from.dw[dw] + 1000 + dw;
   }

   struct oa_totals totals = {.a[44] = 5};
   oa_add_report_step(&totals, &oa_format_haswell, &from, &to);

   for (unsigned i = 0; i < 44; i++)
      assert_int_equal(totals.a[i], 1003 + i);
   assert_int_equal(totals.a[44], 1047 + 5);
   for (unsigned i = 0; i < 8; i++) {
      assert_int_equal(totals.b[i], 1048 + i);
      assert_int_equal(totals.c[i], 1056 + i);
   }
   assert_int_equal(totals.clocks, 0);
}

static void
put_wide(struct oa_report *report, unsigned counter, uint64_t value)
{
   report->dw[4 + counter] = value;
   ((uint8_t *)report)[160 + counter] = value >> 32;
}

static void
gen8_wide_counters_carry_and_wrap(void **state)
{
   static const uint64_t starts[] = {0, 0xffffffff, 0x7f00000001, 0xffffffffff};
   static const uint64_t steps[] = {0,
                                    1,
                                    0xffffffff,
                                    0x100000000,
                                    0x123456789a,
                                    0xfeffffffff,
                                    0xff00000000,
                                    0xffffffffff};
   struct oa_report from = {0}, to = {0};
   for (unsigned i = 0; i < 32; i++) {
      put_wide(&from, i, starts[i / 8]);
      put_wide(&to, i, starts[i / 8] + steps[i % 8]);
   }

   struct oa_totals totals = {0};
   oa_add_report_step(&totals, &oa_format_gen8, &from, &to);

   for (unsigned i = 0; i < 32; i++)
      assert_int_equal(totals.a[i], steps[i % 8]);
}

static void
gen8_narrow_counters_wrap_at_32_bits(void **state)
{
   const struct oa_report from = {
      .dw = {[3] = -7, [36] = -1, [39] = 9, [63] = -2}};
   const struct oa_report to = {
      .dw = {
         [3] = 3, [36] = 1, [39] = 8, [40] = 0x01010101, [48] = 4, [63] = 5}};

   struct oa_totals totals = {0};
   oa_add_report_step(&totals, &oa_format_gen8, &from, &to);

   assert_int_equal(totals.clocks, 10);
   assert_int_equal(totals.a[32], 2);
   assert_int_equal(totals.a[35], 0xffffffff);
   assert_int_equal(totals.a[36], 0);
   assert_int_equal(totals.b[0], 4);
   assert_int_equal(totals.c[7], 7);
}

static uint64_t
safe_ms(enum pci_id id)
{
   return device_of(id).safe_ticks * 80 / 1000000;
}

static void
a_safe_step_is_the_fastest_counters_wrap(void **state)
{
   assert_int_equal(safe_ms(HASWELL_GT2), 107);
   assert_int_equal(safe_ms(HASWELL_GT3), 53);
   /* A33, at 4 a clock in each of three and of two subslices. */
   assert_int_equal(safe_ms(BROADWELL), 357);
   assert_int_equal(safe_ms(CHERRYVIEW), 536);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(haswell_counters_come_from_their_dwords),
      cmocka_unit_test(gen8_wide_counters_carry_and_wrap),
      cmocka_unit_test(gen8_narrow_counters_wrap_at_32_bits),
      cmocka_unit_test(a_safe_step_is_the_fastest_counters_wrap),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

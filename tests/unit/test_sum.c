/* SPDX-License-Identifier: MIT */

#include "unit.h"

#include "hw/oa_sum.h"

#define SECOND UINT64_C(12500000)

static struct oa_device device;

union values {
   struct oa_snapshot_values fields;
   uint64_t room[4];
};

/* The GPU's clock shows only 36 bits of these times. */
static void
add_span(struct oa_sum *sum, uint64_t submitted, uint64_t begin, uint64_t end)
{
   const uint64_t mask = (UINT64_C(1) << 36) - 1;
   union values values[] = {{.fields.timestamp = begin & mask},
                            {.fields.timestamp = end & mask}};
   const struct oa_snapshot from = {.values = &values[0].fields};
   const struct oa_snapshot to = {.values = &values[1].fields};

   oa_sum_add(sum, &device,
              &(struct oa_interval){&from, &to, .submitted_ns = submitted * 80},
              NULL);
}

static void
time_is_the_sum_of_spans_and_wall_time_their_extent(void **state)
{
   struct oa_sum sum = {0};
   add_span(&sum, 0, 100, 130);
   add_span(&sum, 0, 1000, 1007);

   assert_int_equal(sum.totals.ticks, 37);
   assert_int_equal(sum.totals.wall_ticks, 907);
   assert_int_equal(sum.totals.spans, 2);
}

static void
batches_may_run_out_of_order(void **state)
{
   struct oa_sum sum = {0};
   add_span(&sum, 0, 1000, 1007);
   add_span(&sum, 1, 100, 130);

   assert_int_equal(sum.totals.wall_ticks, 907);
}

static void
wall_time_outlasts_the_timestamps_wrap(void **state)
{
   struct oa_sum sum = {0};
   for (uint64_t second = 5000; second <= 5000 + 4 * 3600; second += 600)
      add_span(&sum, 0, second * SECOND, second * SECOND + 10);

   assert_int_equal(sum.totals.wall_ticks, 4 * 3600 * SECOND + 10);
   assert_int_equal(sum.totals.ticks, 25 * 10);
}

static void
wall_time_outlasts_hours_without_a_span(void **state)
{
   const uint64_t later = 5 * 3600 * SECOND;
   struct oa_sum sum = {0};
   add_span(&sum, 0, 3 * SECOND, 4 * SECOND);
   add_span(&sum, later, later, later + SECOND);

   assert_int_equal(sum.totals.wall_ticks, later - 2 * SECOND);
}

static void
registers_wrap_at_their_own_width(void **state)
{
   const int vertices = oa_device_find_register(&device, 0x2310);
   const int perfcnt = oa_device_find_register(&device, 0x91b8);
   assert_true(vertices < perfcnt);

   /* The first snapshot also served a monitor with another register. */
   union values before = {.room = {[2] = 5, [3] = 0xabcffffffffffe}};
   union values after = {.room = {[2] = 0xabc00000000003}};
   const struct oa_snapshot from = {.layout.register_mask =
                                       1u << vertices | 1u << perfcnt,
                                    .values = &before.fields};
   const struct oa_snapshot to = {.layout.register_mask = 1u << perfcnt,
                                  .values = &after.fields};

   struct oa_sum sum = {0};
   oa_sum_add(&sum, &device,
              &(struct oa_interval){&from, &to, .wanted = to.layout}, NULL);

   assert_int_equal(sum.totals.registers[perfcnt], 5);
   assert_int_equal(sum.totals.registers[vertices], 0);
}

int
main(void)
{
   device = device_of(BROADWELL);

   const struct CMUnitTest tests[] = {
      cmocka_unit_test(time_is_the_sum_of_spans_and_wall_time_their_extent),
      cmocka_unit_test(batches_may_run_out_of_order),
      cmocka_unit_test(wall_time_outlasts_the_timestamps_wrap),
      cmocka_unit_test(wall_time_outlasts_hours_without_a_span),
      cmocka_unit_test(registers_wrap_at_their_own_width),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

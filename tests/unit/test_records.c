/* SPDX-License-Identifier: MIT */

#include "unit.h"

#include "i915/oa_records.h"

static uint8_t bytes[2048];
static size_t used_B;

static void
append(uint32_t type, uint16_t claimed_B, size_t real_B)
{
   memset(&bytes[used_B], type, real_B);
   memcpy(&bytes[used_B], &type, 4);
   memcpy(&bytes[used_B + 6], &claimed_B, 2);
   used_B += real_B;
}

static void
expect(const enum oa_record_kind *kinds)
{
   struct oa_records records = {bytes, used_B};
   used_B = 0;

   do {
      struct oa_report report = {0};
      assert_int_equal(oa_records_next(&records, &report), *kinds);
      assert_int_equal(report.dw[63],
                       *kinds == OA_RECORD_SAMPLE ? 0x01010101 : 0);
   } while (*kinds++ != OA_RECORD_END);
}

#define EXPECT(...) expect((enum oa_record_kind[]){__VA_ARGS__, OA_RECORD_END})

static void
the_kernels_three_kinds(void **state)
{
   append(3, 8, 8);
   append(2, 8, 8);
   append(1, 264, 264);
   EXPECT(OA_RECORD_BUFFER_LOST, OA_RECORD_REPORT_LOST, OA_RECORD_SAMPLE);
}

static void
a_strange_record_with_a_usable_length_is_skipped(void **state)
{
   append(9, 13, 13);
   append(1, 136, 136);
   append(1, 264, 264);
   EXPECT(OA_RECORD_MALFORMED, OA_RECORD_MALFORMED, OA_RECORD_SAMPLE);
}

static void
an_unusable_length_ends_the_read(void **state)
{
   append(1, 0, 264);
   append(1, 264, 264);
   EXPECT(OA_RECORD_MALFORMED);

   append(1, 264, 263);
   EXPECT(OA_RECORD_MALFORMED);

   append(2, 8, 8);
   used_B += 7;
   EXPECT(OA_RECORD_REPORT_LOST, OA_RECORD_MALFORMED);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_kernels_three_kinds),
      cmocka_unit_test(a_strange_record_with_a_usable_length_is_skipped),
      cmocka_unit_test(an_unusable_length_ends_the_read),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

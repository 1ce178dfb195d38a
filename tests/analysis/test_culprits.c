/* SPDX-License-Identifier: MIT */

/* Tests how a layer adds up compile times, with made-up durations. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "capture/culprits.h"

static const char share_groups[2];

static struct timed_call
compile_call(unsigned share_group, uint32_t program, uint32_t shader)
{
   return (struct timed_call){.activity = SPOOL_IN_COMPILE,
                              .program = program,
                              .shader = shader,
                              .name_space = &share_groups[share_group]};
}

static void
test_a_link_takes_only_the_shaders_of_its_share_group(void **state)
{
   const uint32_t shader = 1;
   const struct timed_call foreign = compile_call(0, 0, shader);
   const struct timed_call attached = compile_call(1, 0, shader);
   const struct timed_call link = compile_call(1, 2, 0);

   culprits_charge(&foreign, 1000);
   culprits_charge(&attached, 20);
   culprits_charge(&link, 3);
   culprits_link(&link, &shader, 1);

   const struct culprits *culprits = culprits_of_thread();
   assert_int_equal(culprits->compiles[culprits->last_compile].ns, 23);
   assert_int_equal(culprits->compiles[0].ns, 1000);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_link_takes_only_the_shaders_of_its_share_group),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

/* SPDX-License-Identifier: MIT */

#include "unit.h"

#include <stdlib.h>

#include "metrics/oa_catalog.h"

static const char *
set_for(enum pci_id id, const char *first, const char *second)
{
   const struct oa_device device = device_of(id);
   const uint16_t counters[] = {counter_named(&device, first),
                                counter_named(&device, second)};
   const int set = oa_next_set(&device.metrics, OA_NO_SET,
                               (struct oa_selection){counters, 2});

   return set == OA_NO_SET
             ? "none"
             : oa_string(device.metrics.platform->sets[set].symbol);
}

static void
topology_is_the_gpus(void **state)
{
   assert_int_equal(device_of(HASWELL_GT1).metrics.variables.eu_count, 10);
   assert_int_equal(device_of(HASWELL_GT2).metrics.variables.subslice_mask,
                    0x3);
   assert_int_equal(device_of(HASWELL_GT3).metrics.variables.subslice_mask,
                    0x1b);
   assert_int_equal(device_of(BROADWELL).metrics.variables.subslice_mask, 0x7);
}

static void
each_generation_has_its_own_means(void **state)
{
   const struct intel_device_info ironlake = info_of(IRONLAKE);
   const struct oa_device haswell = device_of(HASWELL_GT2);
   const struct oa_device sandy_bridge = device_of(SANDY_BRIDGE);

   assert_null(oa_platform_of(&ironlake));
   assert_null(device_of(IVY_BRIDGE).format);
   assert_int_equal(haswell.format->i915_format, 5);
   assert_int_equal(device_of(CHERRYVIEW).format->i915_format, 10);
   assert_int_equal(oa_device_find_register(&haswell, 0x91b8), -1);
   assert_int_equal(oa_device_find_register(&sandy_bridge, 0x2290), -1);
}

static void
the_selection_picks_the_set(void **state)
{
   assert_string_equal(set_for(HASWELL_GT2, "VsThreads", "GpuTime"),
                       "RenderBasic");
   assert_string_equal(
      set_for(HASWELL_GT2, "EuTypedReads0", "N vertices submitted"),
      "ComputeExtended");
   /* That set's group lists neither the threads nor, by this name, the clock.
    */
   assert_string_equal(set_for(HASWELL_GT2, "EuTypedReads0", "VsThreads"),
                       "ComputeExtended");
   assert_string_equal(set_for(HASWELL_GT2, "EuTypedReads0", "GpuCoreClocks"),
                       "ComputeExtended");
   assert_string_equal(set_for(HASWELL_GT2, "EuTypedReads0", "SamplerTexels"),
                       "none");
}

static bool
offers(enum pci_id id, bool with_oa_unit, const char *name)
{
   const struct oa_device device = device_of(id);
   const uint16_t counter = counter_named(&device, name);
   struct oa_catalog *catalog = oa_catalog_create(
      &device.metrics, with_oa_unit ? OA_ALL_INPUTS : OA_INPUT_TIME);
   bool found = false;

   for (unsigned group = 0; group < device.metrics.platform->group_count;
        group++) {
      for (unsigned i = 0; i < catalog->groups[group].count; i++)
         found |= catalog->groups[group].counters[i] == counter;
   }
   free(catalog);
   return found;
}

static void
the_catalog_follows_topology_and_permission(void **state)
{
   assert_true(offers(HASWELL_GT2, true, "Sampler1Busy"));
   assert_false(offers(HASWELL_GT1, true, "Sampler1Busy"));
   assert_false(offers(HASWELL_GT2, false, "VsThreads"));
   assert_true(offers(HASWELL_GT2, false, "N vertices submitted"));
   assert_true(offers(HASWELL_GT2, false, "gpu_time"));
}

static void
without_a_set_only_its_counters_read_zero(void **state)
{
   const struct oa_device device = device_of(HASWELL_GT2);
   const uint16_t counters[] = {counter_named(&device, "GpuTime"),
                                counter_named(&device, "gpu_time")};
   const struct oa_totals totals = {.ticks = 1000};
   union oa_value values[2];

   oa_selection_compute(&device.metrics, 0, (struct oa_selection){counters, 2},
                        &totals, values);
   assert_int_equal(values[0].u64, 80000);

   oa_selection_compute(&device.metrics, OA_NO_SET,
                        (struct oa_selection){counters, 2}, &totals, values);
   assert_int_equal(values[0].u64, 0);
   assert_int_equal(values[1].u64, 80000);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(topology_is_the_gpus),
      cmocka_unit_test(each_generation_has_its_own_means),
      cmocka_unit_test(the_selection_picks_the_set),
      cmocka_unit_test(the_catalog_follows_topology_and_permission),
      cmocka_unit_test(without_a_set_only_its_counters_read_zero),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

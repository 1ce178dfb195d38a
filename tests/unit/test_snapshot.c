/* SPDX-License-Identifier: MIT */

/* Built once for each generation, to compare with Mesa's command packers. */

#include "unit.h"

#include "hw/oa_snapshot.h"

#define __gen_address_type uint64_t
#define __gen_user_data    void

static uint64_t
__gen_combine_address(void *data, void *field, uint64_t address, uint32_t delta)
{
   return address + delta;
}

#include "genxml/gen_macros.h"
#include "genxml/genX_pack.h"

#define GPU_ADDRESS (GFX_VER >= 8 ? 0x1234560000 : 0x560000)
#define VALUES_B    256

#define EXPECT(command, ...)                                                   \
   do {                                                                        \
      GENX(command##_pack)                                                     \
      (NULL, next,                                                             \
       &(struct GENX(command)){GENX(command##_header), __VA_ARGS__});          \
      next += GENX(command##_length);                                          \
   } while (0)

static _Alignas(64) uint8_t memory[1024];

static struct oa_device
this_device(void)
{
   return device_of(GFX_VERx10 == 60    ? SANDY_BRIDGE
                    : GFX_VERx10 == 70  ? IVY_BRIDGE
                    : GFX_VERx10 == 75  ? HASWELL_GT2
                    : GFX_VERx10 == 80  ? BROADWELL
                    : GFX_VERx10 == 90  ? SKYLAKE
                    : GFX_VERx10 == 110 ? ICE_LAKE
                                        : TIGER_LAKE);
}

static uint64_t
address_of(void *data, const uint32_t *field, const void *target)
{
   return GPU_ADDRESS + ((const uint8_t *)target - memory);
}

static struct oa_snapshot
snapshot_with(struct oa_snapshot_layout layout)
{
   return (struct oa_snapshot){layout, (void *)&memory[VALUES_B],
                               (void *)memory};
}

static void
commands_are_mesas(void **state)
{
   const struct oa_device device = this_device();
   const uint32_t gauge = 0x2358;
   const struct oa_snapshot snapshot =
      snapshot_with((struct oa_snapshot_layout){
         .report = GFX_VERx10 >= 75,
         .register_mask = oa_device_register_bit(&device, 0x2310),
         .gauges = &gauge,
         .gauge_count = 1,
         .global_counters = GFX_VER == 12,
         .clocks = GFX_VER >= 9,
         .may_be_in_gpgpu_mode = GFX_VER != 11,
      });
   const uint64_t values = GPU_ADDRESS + VALUES_B;

   /* After the register and the gauge: Gen12's clock, 8 B and 8 C counters. */
   const unsigned global_count = GFX_VER == 12 ? 17 : 0;
   const uint64_t clocks = values + 28 + UINT64_C(4) * global_count;

   uint32_t expected[256] = {0}, *next = expected;
#if GFX_VER == 6
   EXPECT(PIPE_CONTROL, .CommandStreamerStallEnable = true,
          .StallAtPixelScoreboard = true);
#endif
   if (GFX_VER >= 9) {
      EXPECT(PIPE_CONTROL, .CommandStreamerStallEnable = true);
      EXPECT(MI_STORE_REGISTER_MEM, .RegisterAddress = 0x23a8,
             .MemoryAddress = clocks + offsetof(struct oa_clocks, context));
      EXPECT(MI_STORE_REGISTER_MEM, .RegisterAddress = 0x2358,
             .MemoryAddress = clocks + offsetof(struct oa_clocks, wall));
   }
   if (GFX_VER == 9 || GFX_VER == 12)
      EXPECT(PIPE_CONTROL, .CommandStreamerStallEnable = true);
   EXPECT(PIPE_CONTROL, .CommandStreamerStallEnable = true,
          .PostSyncOperation = WriteTimestamp, .Address = values,
          .DestinationAddressType = GFX_VER == 6 ? DAT_GGTT : DAT_PPGTT);
#if GFX_VERx10 == 75
   EXPECT(MI_LOAD_REGISTER_MEM, .RegisterAddress = 0x243c,
          .MemoryAddress = values);
   EXPECT(MI_NOOP, .IdentificationNumber = 0);
#endif
#if GFX_VERx10 >= 75
   EXPECT(MI_REPORT_PERF_COUNT, .MemoryAddress = GPU_ADDRESS, .ReportID = 77);
#endif
   EXPECT(MI_STORE_REGISTER_MEM, .RegisterAddress = 0x2310,
          .MemoryAddress = values + 16);
   EXPECT(MI_STORE_REGISTER_MEM, .RegisterAddress = 0x2314,
          .MemoryAddress = values + 20);
   EXPECT(MI_STORE_REGISTER_MEM, .RegisterAddress = gauge,
          .MemoryAddress = values + 24);
   for (uint64_t i = 0; i < global_count; i++)
      EXPECT(MI_STORE_REGISTER_MEM, .RegisterAddress = 0xda90 + 4 * i,
             .MemoryAddress = values + 28 + 4 * i);
   if (GFX_VER >= 9) {
      EXPECT(MI_STORE_REGISTER_MEM, .RegisterAddress = 0x2358,
             .MemoryAddress = clocks + 8 + offsetof(struct oa_clocks, wall));
      EXPECT(MI_STORE_REGISTER_MEM, .RegisterAddress = 0x23a8,
             .MemoryAddress = clocks + 8 + offsetof(struct oa_clocks, context));
   }
   EXPECT(MI_STORE_DATA_IMM, .Address = values + 8, .ImmediateData = 1);

   uint32_t commands[256] = {0};
   oa_snapshot_emit(&device, &snapshot, 77, commands, address_of, NULL);

   assert_memory_equal(commands, expected, sizeof(commands));
   assert_int_equal(oa_snapshot_commands_B(&device, &snapshot.layout),
                    4 * (next - expected));
   assert_int_equal(oa_snapshot_values_B(&snapshot.layout), GFX_VER == 12 ? 112
                                                            : GFX_VER >= 9
                                                               ? 48
                                                               : 32);
}

static void
reused_memory_does_not_look_landed(void **state)
{
   const struct oa_device device = this_device();
   const struct oa_snapshot snapshot =
      snapshot_with((struct oa_snapshot_layout){.report = true});
   uint32_t commands[64];

   memset(memory, 0x11, sizeof(memory));
   oa_snapshot_emit(&device, &snapshot, 0x11111111, commands, address_of, NULL);

   assert_false(oa_snapshot_landed(&snapshot));
   assert_false(oa_snapshot_has_report(&snapshot));
}

/* The timestamp, each line of the report, each register half and the mark. */
static void
no_one_write_can_be_the_one_that_is_missing(void **state)
{
   const struct oa_device device = this_device();
   const struct oa_snapshot snapshot =
      snapshot_with((struct oa_snapshot_layout){
         .report = true,
         .register_mask = oa_device_register_bit(&device, 0x2310)});
   static const struct {
      unsigned offset_B, size_B;
   } writes[] = {{0, 64},           {64, 64},           {128, 64},
                 {192, 64},         {VALUES_B, 4},      {VALUES_B + 4, 4},
                 {VALUES_B + 8, 4}, {VALUES_B + 16, 4}, {VALUES_B + 20, 4}};

   for (unsigned last = 0; last < ARRAY_SIZE(writes); last++) {
      oa_snapshot_clear(&snapshot, 0x01010101);
      for (unsigned i = 1; i <= ARRAY_SIZE(writes); i++) {
         const unsigned next = (last + i) % ARRAY_SIZE(writes);
         assert_false(oa_snapshot_landed(&snapshot));
         memset(memory + writes[next].offset_B, 1, writes[next].size_B);
      }
      assert_true(oa_snapshot_landed(&snapshot));
   }
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(commands_are_mesas),
      cmocka_unit_test(no_one_write_can_be_the_one_that_is_missing),
      cmocka_unit_test(reused_memory_does_not_look_landed),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}

/* SPDX-License-Identifier: MIT */

#include "oa_generation.h"

#include "dev/intel_device_info.h"
#include "drm-uapi/i915_drm.h"
#include "util/macros.h"

const struct oa_report_format oa_format_haswell = {
   .i915_format = I915_OA_FORMAT_A45_B8_C8,
   .a_dw = 3,
   .a_count = 45,
   .narrow_counts_per_eu = 2,
};

const struct oa_report_format oa_format_gen8 = {
   .i915_format = I915_OA_FORMAT_A32u40_A4u32_B8_C8,
   .clock_dw = 3,
   .a_dw = 4,
   .a_count = 36,
   .wide_a_count = 32,
   .high_bytes_dw = 40,
   .context_switch_bit = 1 << 22,
   .wide_counts_per_eu = 2,
   /* A32, shader memory messages, by L3ShaderThroughput's max_equation. B and C
    * are slower: one in each slice.
    */
   .narrow_counts_per_subslice = 2,
};

#define GEN6_TO_GEN8                                                           \
   .timestamp_hz = 12500000, .top_gpu_hz = 1400000000, .subslice_bits = 3

/* Nothing can be measured exactly on Gen4 and Gen5: the rate of the timestamp
 * and a batch's right to read the statistics are both in doubt.
 */
static const struct oa_generation gen4 = {.verx10 = 40, .subslice_bits = 3};

static const struct oa_generation gen6 = {
   GEN6_TO_GEN8,
   .verx10 = 60,
   .address_bits = 32,
   .stalls_before_post_sync = true,
   .post_sync_needs_ggtt = true,
};

static const struct oa_generation gen7 = {
   GEN6_TO_GEN8,
   .verx10 = 70,
   .address_bits = 32,
   .has_command_parser = true,
};

static const struct oa_generation gen75 = {
   GEN6_TO_GEN8,
   .verx10 = 75,
   .address_bits = 32,
   .has_command_parser = true,
   .sync_needs_load = true,
   .format = &oa_format_haswell,
   .mdapi_version = OA_MDAPI_GEN7,
   .counts_one_context = true,
};

static const struct oa_generation gen8 = {
   GEN6_TO_GEN8,
   .verx10 = 80,
   .address_bits = 48,
   .format = &oa_format_gen8,
   .mdapi_version = OA_MDAPI_GEN8,
   .has_oa_pointers = true,
};

const struct oa_chipset oa_chipsets[] = {
   {"i965", "", &gen4, INTEL_PLATFORM_I965, 0x29a2},
   {"g4x", "", &gen4, INTEL_PLATFORM_G4X, 0x2e22},
   {"ilk", "", &gen4, INTEL_PLATFORM_ILK, 0x0042},
   {"snb", "snb", &gen6, INTEL_PLATFORM_SNB, 0x0112},
   {"ivb", "ivb", &gen7, INTEL_PLATFORM_IVB, 0x0162},
   {"byt", "ivb", &gen7, INTEL_PLATFORM_BYT, 0x0f31},
   {"hsw", "hsw", &gen75, INTEL_PLATFORM_HSW, 0x0d22},
   {"bdw", "bdw", &gen8, INTEL_PLATFORM_BDW, 0x1626,
    .batch_reads_frequency = true},
   {"chv", "chv", &gen8, INTEL_PLATFORM_CHV, 0x22b0},
};
const unsigned oa_chipset_count = ARRAY_SIZE(oa_chipsets);

const struct oa_chipset *
oa_chipset_of(const struct intel_device_info *info)
{
   for (unsigned i = 0; i < oa_chipset_count; i++) {
      if (oa_chipsets[i].mesa_platform == info->platform)
         return &oa_chipsets[i];
   }
   return NULL;
}

/* On Gen7 the kernel's command parser answers one unlisted register by
 * stripping the privileges of the whole batch, without an error, so anything
 * that is not known to be safe is left out.
 */
static const struct readable {
   uint32_t first, last;
   uint8_t from_verx10, to_verx10;
} readable[] = {
   {0x2094, 0x2094, 80, 80}, /* NOOPID */
   {0x2280, 0x228c, 60, 60}, /* stream-out statistics */
   {0x2290, 0x2294, 70, 80}, /* compute invocations */
   {0x2300, 0x230c, 70, 80}, /* tessellation statistics */
   {0x2310, 0x235c, 60, 80}, /* other statistics, and TIMESTAMP */
   {0x2400, 0x240c, 70, 80}, /* predicate sources */
   {0x2420, 0x2420, 70, 80}, /* indirect draw: end offset */
   {0x2430, 0x2440, 70, 80}, /* indirect draw: the rest */
   {0x2500, 0x2508, 70, 80}, /* indirect dispatch */
   {0x2600, 0x267c, 75, 80}, /* general-purpose registers */
   {0x2b00, 0x2b00, 80, 80}, /* OACONTROL */
   {0x5200, 0x521c, 70, 80}, /* stream-out primitives written */
   {0x5240, 0x525c, 70, 80}, /* stream-out storage needed */
   {0x5280, 0x528c, 70, 80}, /* stream-out offsets */
   {0x91b8, 0x91c4, 80, 80}, /* PERFCNT1 and PERFCNT2 */
   {0xb010, 0xb010, 70, 75}, /* L3SQCREG1 */
   {0xb020, 0xb024, 70, 75}, /* L3CNTLREG2 and L3CNTLREG3 */
};

bool
oa_chipset_batch_may_read(const struct oa_chipset *chipset, uint32_t address)
{
   const unsigned verx10 = chipset->generation->verx10;

   if (address == OA_FREQUENCY_REGISTER)
      return chipset->batch_reads_frequency;

   for (unsigned i = 0; i < ARRAY_SIZE(readable); i++) {
      const struct readable *range = &readable[i];
      if (address >= range->first && address <= range->last)
         return address % 4 == 0 && verx10 >= range->from_verx10 &&
                verx10 <= range->to_verx10;
   }
   return false;
}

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
   .narrow_inputs = OA_INPUT_A,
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
   /* The most that the hardware counter A32, which counts the shaders' memory
    * messages, can gain in one cycle for each subslice (group of shader cores).
    * The figure comes from the maximum that Intel's XML description of the
    * counters gives for L3ShaderThroughput, in its max_equation attribute.
    */
   .narrow_counts_per_subslice = 2,
   /* No documentation says how fast the hardware counter A33 can count. On a
    * real Kaby Lake GPU it has gained 2.39 per cycle for each subslice (group
    * of shader cores). We assume at most 4, to leave a margin.
    */
   .a33_counts_per_subslice = 4,
   .narrow_inputs = OA_INPUT_NARROW_A,
};

#define GEN8_FILTERED_ID  0x1fffff
#define GEN11_FILTERED_ID (0x7fe << 5)

#define GEN6_TO_GEN8                                                           \
   .timestamp_hz = 12500000, .top_gpu_hz = 1400000000, .subslice_bits = 3

/* We offer no counters on Gen4 and Gen5. No documentation says whether a batch
 * may read their statistics registers, or whether those count only its own
 * context.
 */
static const struct oa_generation gen4 = {.verx10 = 40, .subslice_bits = 3};

static const struct oa_generation gen6 = {
   GEN6_TO_GEN8,
   .verx10 = 60,
   .address_bits = 32,
   .stalls_before_post_sync = true,
   .stall_needs_companion = true,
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
   .filtered_context_id = GEN8_FILTERED_ID,
   .has_oa_pointers = true,
   .frequency_mask = BITFIELD_RANGE(7, 7),
   .frequency_unit = 150,
};

/* The settings that Gen9 to Gen12 share.
 *
 * stalls_before_post_sync puts a stall before each PIPE_CONTROL that writes to
 * memory. The hardware requires that only in compute batches on Gen9 and Alder
 * Lake. We do it on all of these generations, because the stall also lets
 * earlier work finish before we read the clocks that reveal preemption.
 * Otherwise a preemption of that earlier work would look like a preemption of
 * the measured work.
 */
#define GEN9_TO_GEN12                                                          \
   .address_bits = 48, .stalls_before_post_sync = true, .preempts = true,      \
   .timestamp_varies = true, .mdapi_version = OA_MDAPI_GEN9

#define GEN9_AND_GEN11                                                         \
   GEN9_TO_GEN12, .top_gpu_hz = 1400000000,                                    \
                  .frequency_mask = BITFIELD_RANGE(23, 9),                     \
                  .frequency_unit = 50

static const struct oa_generation gen9_without_sets = {
   GEN9_AND_GEN11,
   .verx10 = 90,
   .subslice_bits = 3,
};

static const struct oa_generation gen9 = {
   GEN9_AND_GEN11,
   .verx10 = 90,
   .subslice_bits = 3,
   .format = &oa_format_gen8,
   .filtered_context_id = GEN8_FILTERED_ID,
};

static const struct oa_generation gen11 = {
   GEN9_AND_GEN11,
   .verx10 = 110,
   .subslice_bits = 8,
   .format = &oa_format_gen8,
   .filtered_context_id = GEN11_FILTERED_ID,
   .has_own_context_clock_rate = true,
   .stream_halves_subslices = true,
};

static const struct oa_generation gen12 = {
   GEN9_TO_GEN12,
   .verx10 = 120,
   .top_gpu_hz = 1700000000,
   .subslice_bits = 8,
   .format = &oa_format_gen8,
   .filtered_context_id = GEN11_FILTERED_ID,
   .counts_one_context = true,
   .reports_per_context = true,
};

unsigned
oa_generation_shared_inputs(const struct oa_generation *generation)
{
   if (!generation->preempts)
      return 0;
   /* Return the counters that may keep counting while our context is preempted.
    * On Gen12 we include the cycle counter (OA_INPUT_CLOCK) to be safe, because
    * no documentation says that it stops.
    */
   if (generation->reports_per_context)
      return OA_INPUT_TIME | OA_INPUT_CLOCK | OA_INPUT_B_C;
   return OA_ALL_INPUTS;
}

#define READS_FREQUENCY .batch_reads_frequency = true

/* Among entries with the same name, the largest GPU comes first, since a lookup
 * by name takes the first match.
 */
const struct oa_chipset oa_chipsets[] = {
   {"i965", "", &gen4, INTEL_PLATFORM_I965, 0x29a2},
   {"g4x", "", &gen4, INTEL_PLATFORM_G4X, 0x2e22},
   {"ilk", "", &gen4, INTEL_PLATFORM_ILK, 0x0042},
   {"snb", "snb", &gen6, INTEL_PLATFORM_SNB, 0x0112},
   {"ivb", "ivb", &gen7, INTEL_PLATFORM_IVB, 0x0162},
   {"byt", "ivb", &gen7, INTEL_PLATFORM_BYT, 0x0f31},
   {"hsw", "hsw", &gen75, INTEL_PLATFORM_HSW, 0x0d22},
   {"bdw", "bdw", &gen8, INTEL_PLATFORM_BDW, 0x1626, READS_FREQUENCY},
   {"chv", "chv", &gen8, INTEL_PLATFORM_CHV, 0x22b0},
   {"skl", "sklgt4", &gen9, INTEL_PLATFORM_SKL, 0x193b, 4, READS_FREQUENCY},
   {"skl", "sklgt3", &gen9, INTEL_PLATFORM_SKL, 0x1926, 3, READS_FREQUENCY},
   {"skl", "sklgt2", &gen9, INTEL_PLATFORM_SKL, 0x1912, 2, READS_FREQUENCY},
   {"skl", "gen9gt1", &gen9_without_sets, INTEL_PLATFORM_SKL, 0x1902},
   {"kbl", "kblgt3", &gen9, INTEL_PLATFORM_KBL, 0x5926, 3, READS_FREQUENCY},
   {"kbl", "kblgt2", &gen9, INTEL_PLATFORM_KBL, 0x5916, 2, READS_FREQUENCY},
   {"kbl", "gen9gt1", &gen9_without_sets, INTEL_PLATFORM_KBL, 0x5902},
   {"cfl", "cflgt3", &gen9, INTEL_PLATFORM_CFL, 0x3ea5, 3, READS_FREQUENCY},
   {"cfl", "cflgt2", &gen9, INTEL_PLATFORM_CFL, 0x3e92, 2, READS_FREQUENCY},
   {"cfl", "gen9gt1", &gen9_without_sets, INTEL_PLATFORM_CFL, 0x3e90},
   {"bxt", "bxt", &gen9, INTEL_PLATFORM_BXT, 0x5a84, READS_FREQUENCY},
   {"glk", "glk", &gen9, INTEL_PLATFORM_GLK, 0x3184, READS_FREQUENCY},
   {"icl", "icl", &gen11, INTEL_PLATFORM_ICL, 0x8a52, READS_FREQUENCY},
   {"ehl", "ehl", &gen11, INTEL_PLATFORM_EHL, 0x4e71, READS_FREQUENCY},
   {"tgl", "tglgt2", &gen12, INTEL_PLATFORM_TGL, 0x9a49, 2},
   {"tgl", "tglgt1", &gen12, INTEL_PLATFORM_TGL, 0x9a60, 1},
   {"rkl", "rkl", &gen12, INTEL_PLATFORM_RKL, 0x4c8a},
   {"adl", "adl", &gen12, INTEL_PLATFORM_ADL, 0x46a6},
   {"rpl", "adl", &gen12, INTEL_PLATFORM_RPL, 0xa7a0},
};
const unsigned oa_chipset_count = ARRAY_SIZE(oa_chipsets);

const struct oa_chipset *
oa_chipset_of(const struct intel_device_info *info)
{
   if (info->kmd_type == INTEL_KMD_TYPE_XE)
      return NULL;

   for (unsigned i = 0; i < oa_chipset_count; i++) {
      const struct oa_chipset *chipset = &oa_chipsets[i];
      if (chipset->mesa_platform == info->platform &&
          (chipset->gt == 0 || chipset->gt == info->gt))
         return chipset;
   }
   return NULL;
}

/* The registers that a batch may read, and on which generations. Each entry is
 * a range of addresses. Only registers that are known to be safe are listed: on
 * Gen7, if a batch touches one that the kernel's command parser does not allow,
 * the whole batch silently loses its privileges.
 */
static const struct readable {
   uint32_t first, last;
   uint8_t from_verx10, to_verx10;
} readable[] = {
   {0x2094, 0x2094, 80, 120},  /* NOOPID, which an MI_NOOP command can set */
   {0x2280, 0x228c, 60, 60},   /* the transform feedback statistics */
   {0x2290, 0x2294, 70, 120},  /* compute invocations */
   {0x2300, 0x230c, 70, 120},  /* tessellation statistics */
   {0x2310, 0x235c, 60, 120},  /* other statistics, and TIMESTAMP */
   {0x23a8, 0x23a8, 90, 120},  /* CTX_TIMESTAMP, the context's own clock */
   {0x2400, 0x240c, 70, 120},  /* the operands of MI_PREDICATE */
   {0x2420, 0x2420, 70, 120},  /* the end offset of an indirect draw */
   {0x2430, 0x2440, 70, 120},  /* the other parameters of an indirect draw */
   {0x2500, 0x2508, 70, 120},  /* an indirect compute dispatch's size */
   {0x2600, 0x267c, 75, 120},  /* general-purpose registers */
   {0x2b00, 0x2b00, 80, 80},   /* OACONTROL, the counter hardware's control */
   {0x5200, 0x521c, 70, 120},  /* primitives written by transform feedback */
   {0x5240, 0x525c, 70, 120},  /* primitives sent to transform feedback */
   {0x5280, 0x528c, 70, 120},  /* transform feedback's write offsets */
   {0x91b8, 0x91c4, 80, 90},   /* the counters PERFCNT1 and PERFCNT2 */
   {0xb010, 0xb010, 70, 75},   /* L3SQCREG1, which configures the L3 cache */
   {0xb020, 0xb024, 70, 75},   /* L3 cache setup: L3CNTLREG2 and L3CNTLREG3 */
   {0xda90, 0xdad0, 120, 120}, /* Gen12's global clock, B and C counters */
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

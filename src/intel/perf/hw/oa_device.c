/* SPDX-License-Identifier: MIT */

#include "oa_device.h"

#include <string.h>

#include "dev/intel_device_info.h"

#include "oa_ticks.h"

#define SUBSLICE_MASK_BITS_PER_SLICE 3

static const char *
platform_name(const struct intel_device_info *info)
{
   switch (info->platform) {
   case INTEL_PLATFORM_SNB:
      return "snb";
   case INTEL_PLATFORM_IVB:
   case INTEL_PLATFORM_BYT:
      return "ivb";
   case INTEL_PLATFORM_HSW:
      return "hsw";
   case INTEL_PLATFORM_BDW:
      return "bdw";
   case INTEL_PLATFORM_CHV:
      return "chv";
   default:
      return "";
   }
}

const struct oa_platform *
oa_platform_of(const struct intel_device_info *info)
{
   const char *name = platform_name(info);
   for (unsigned i = 0; i < oa_platform_count; i++) {
      if (strcmp(oa_platforms[i].name, name) == 0)
         return &oa_platforms[i];
   }
   return NULL;
}

static uint64_t
subslice_mask(const struct intel_device_info *info)
{
   uint64_t mask = 0;
   u_foreach_bit(slice, info->slice_masks) {
      for (int i = 0; i < SUBSLICE_MASK_BITS_PER_SLICE; i++) {
         if (intel_device_info_subslice_available(info, slice, i))
            mask |= BITFIELD64_BIT(slice * SUBSLICE_MASK_BITS_PER_SLICE + i);
      }
   }
   return mask;
}

void
oa_device_init(struct oa_device *device, const struct intel_device_info *info,
               uint64_t max_gpu_hz, uint64_t top_gpu_hz)
{
   *device = (struct oa_device){
      .platform = oa_platform_of(info),
      .verx10 = info->verx10,
      .batch_reads_frequency = info->platform == INTEL_PLATFORM_BDW,
      .variables =
         {
            .eu_count = intel_device_info_eu_total(info),
            .slice_count = info->num_slices,
            .subslice_count = intel_device_info_subslice_total(info),
            .threads_per_eu = info->num_thread_per_eu,
            .slice_mask = info->slice_masks,
            .subslice_mask = subslice_mask(info),
            .timestamp_hz = OA_TICK_HZ,
            .max_gpu_hz = max_gpu_hz,
            .query_mode = 1,
         },
   };

   if (info->verx10 >= 75 && top_gpu_hz) {
      device->format = info->ver == 8 ? &oa_format_gen8 : &oa_format_haswell;
      device->safe_ticks = oa_report_safe_ticks(
         device->format, device->variables.eu_count, top_gpu_hz);
   }
}

int
oa_device_find_register(const struct oa_device *device, uint32_t address)
{
   for (int i = 0; i < device->platform->register_count; i++) {
      if (device->platform->registers[i].address == address)
         return i;
   }
   return -1;
}

uint32_t
oa_device_register_bit(const struct oa_device *device, uint32_t address)
{
   const int index = oa_device_find_register(device, address);
   return index < 0 ? 0 : BITFIELD_BIT(index);
}

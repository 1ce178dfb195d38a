/* SPDX-License-Identifier: MIT */

#include "oa_device.h"

#include <string.h>

#include "dev/intel_device_info.h"
#include "util/bitscan.h"
#include "util/os_time.h"

#include "oa_ticks.h"

#define WIDE_COUNTER_BITS 40

const struct oa_platform *
oa_platform_of(const struct intel_device_info *info)
{
   const struct oa_chipset *chipset = oa_chipset_of(info);

   for (unsigned i = 0; chipset && i < oa_platform_count; i++) {
      if (strcmp(oa_platforms[i].name, chipset->tables_name) == 0)
         return &oa_platforms[i];
   }
   return NULL;
}

static uint64_t
subslice_mask(const struct intel_device_info *info, unsigned bits_per_slice)
{
   uint64_t mask = 0;
   u_foreach_bit(slice, info->slice_masks) {
      for (unsigned i = 0; i < bits_per_slice; i++) {
         if (intel_device_info_subslice_available(info, slice, i))
            mask |= BITFIELD64_BIT(slice * bits_per_slice + i);
      }
   }
   return mask;
}

void
oa_device_init(struct oa_device *device, const struct intel_device_info *info,
               uint64_t max_gpu_hz, uint64_t top_gpu_hz)
{
   const struct oa_chipset *chipset = oa_chipset_of(info);
   const struct oa_generation *generation = chipset->generation;

   *device = (struct oa_device){.chipset = chipset, .generation = generation};
   device->metrics.platform = oa_platform_of(info);
   device->metrics.variables = (struct oa_variables){
      .eu_count = intel_device_info_eu_total(info),
      .slice_count = info->num_slices,
      .subslice_count = intel_device_info_subslice_total(info),
      .threads_per_eu = info->num_thread_per_eu,
      .slice_mask = info->slice_masks,
      .subslice_mask = subslice_mask(info, generation->subslice_bits),
      .timestamp_hz = generation->timestamp_varies ? info->timestamp_frequency
                                                   : generation->timestamp_hz,
      .max_gpu_hz = max_gpu_hz,
      .query_mode = 1,
      .revision = info->revision,
   };

   if (generation->format && top_gpu_hz) {
      device->format = generation->format;
      oa_device_set_top_clock(device, top_gpu_hz);
   }
}

/* Returns the timestamp ticks in which a counter of "bits" bits can wrap, if it
 * gains counts_per_clock in every cycle at the GPU's highest frequency.
 */
static uint64_t
ticks_to_wrap(const struct oa_variables *gpu, uint64_t top_gpu_hz,
              unsigned bits, uint64_t counts_per_clock)
{
   const uint64_t clocks = BITFIELD64_MASK(bits) / MAX2(counts_per_clock, 1);

   /* Subtract one, because the real time between two timestamps can be up to a
    * tick longer than their difference.
    */
   return oa_scale(clocks, gpu->timestamp_hz, top_gpu_hz) - 1;
}

/*
 * Computes how soon each class of counter can wrap. For example:
 *
 * Counters              Bits  Most counts a cycle  Wraps after
 * --------------------  ----  -------------------  --------------------------
 * Haswell's A           32    2 per EU             89 ms (20 EUs, 1.2 GHz)
 * A0 to A31, from Gen8  40    2 per EU             4.4 s (96 EUs, 1.3 GHz)
 * A32, A34 and A35      32    2 per subslice       0.72 s (3 subslices, 1 GHz)
 * A33                   32    4 per subslice       0.36 s (3 subslices, 1 GHz)
 * The clock, B and C    32    1 per slice          4.3 s (1 slice, 1 GHz)
 */
void
oa_device_set_top_clock(struct oa_device *device, uint64_t top_gpu_hz)
{
   const struct oa_variables *gpu = &device->metrics.variables;
   const struct oa_report_format *format = device->format;
   const uint64_t narrow_rate =
      MAX2(format->narrow_counts_per_eu * gpu->eu_count,
           format->narrow_counts_per_subslice * gpu->subslice_count);

   device->wide_safe_ticks =
      ticks_to_wrap(gpu, top_gpu_hz, WIDE_COUNTER_BITS,
                    format->wide_counts_per_eu * gpu->eu_count);
   /* Besides the cycle counter, clock_safe_ticks covers the hardware's
    * programmable (B and C) counters. In each GPU cycle, one of those gains at
    * most one count per slice (a group of shader cores).
    */
   device->clock_safe_ticks =
      ticks_to_wrap(gpu, top_gpu_hz, 32, gpu->slice_count);
   device->narrow_safe_ticks = ticks_to_wrap(gpu, top_gpu_hz, 32, narrow_rate);
   device->safe_ticks =
      MIN4(ticks_to_wrap(gpu, top_gpu_hz, 32,
                         format->a33_counts_per_subslice * gpu->subslice_count),
           device->narrow_safe_ticks, device->wide_safe_ticks,
           device->clock_safe_ticks);
   device->top_gpu_hz = top_gpu_hz;
}

int64_t
oa_device_safe_ticks(const struct oa_device *device, unsigned inputs)
{
   uint64_t ticks = inputs & OA_INPUT_A33 ? device->safe_ticks : INT64_MAX;

   if (inputs & device->format->narrow_inputs)
      ticks = MIN2(ticks, device->narrow_safe_ticks);
   if (inputs & OA_INPUT_A)
      ticks = MIN2(ticks, device->wide_safe_ticks);
   if (inputs & (OA_INPUT_CLOCK | OA_INPUT_B_C))
      ticks = MIN2(ticks, device->clock_safe_ticks);
   return ticks;
}

int
oa_device_find_register(const struct oa_device *device, uint32_t address)
{
   const struct oa_platform *platform = device->metrics.platform;

   for (int i = 0; i < platform->register_count; i++) {
      if (platform->registers[i].address == address)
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

uint64_t
oa_device_frequency_hz(const struct oa_device *device, uint32_t value)
{
   const uint32_t mask = device->generation->frequency_mask;
   const uint64_t units = mask ? (value & mask) >> (ffs(mask) - 1) : 0;

   return units * device->generation->frequency_unit * 1000000 / 3;
}

uint64_t
oa_ticks_to_ns(const struct oa_device *device, uint64_t ticks)
{
   return oa_scale(ticks, ONE_SECOND_IN_NS,
                   device->metrics.variables.timestamp_hz);
}

uint64_t
oa_ns_to_ticks(const struct oa_device *device, uint64_t ns)
{
   return oa_scale(ns, device->metrics.variables.timestamp_hz,
                   ONE_SECOND_IN_NS);
}

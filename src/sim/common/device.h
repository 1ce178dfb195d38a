/* SPDX-License-Identifier: MIT */

/* Describes each GPU model that the simulator can imitate: its PCI id,
 * generation, number of shader cores and clock rates.
 */

#pragma once

#include "common/base.h"

#define DEVICE_NAMES_B 512

enum device_flag {
   DEVICE_LLC = 1 << 0,
   /* Firmware on the GPU, called the GuC, decides which batch runs next.
    * Without this flag, the kernel decides. The flag affects two things in the
    * simulator: the context ids that the GPU writes next to its counter values,
    * and the time at which a batch that cannot be preempted is reset for
    * running too long.
    */
   DEVICE_GUC = 1 << 1,
   /* The kernel refuses relocations, pread and pwrite, as it does on GPUs newer
    * than Tiger Lake. Programs must choose their buffers' GPU addresses
    * themselves (softpin).
    */
   DEVICE_SOFTPIN_ONLY = 1 << 2,
   /* The device uses the xe kernel driver instead of i915. It reports that
    * driver's name, but none of xe's ioctls is simulated.
    */
   DEVICE_XE = 1 << 3,
   /* A cheaper model, in which the lowest-numbered subslices (groups of shader
    * cores) are disabled at the factory. Its mask of subslices therefore does
    * not start at bit 0.
    */
   DEVICE_FUSED = 1 << 4,
};

struct device {
   const char *name;

   /* The chipset's name in Intel's XML files of counter definitions. NULL if
    * the kernel's i915 perf interface does not support the device.
    */
   const char *chipset;

   uint16_t pci_id;
   uint8_t revision;

   /* The generation times 10, as in Mesa: 75 is Gen7.5. */
   unsigned verx10;

   /* The size of the GPU. Its shader cores (EUs) are grouped into subslices,
    * and the subslices into slices. From Gen12, each subslice counted here is a
    * pair of subslices, which Intel calls a dual subslice.
    */
   unsigned slices, subslices_per_slice, eus_per_subslice, threads_per_eu;
   unsigned min_mhz, max_mhz;
   unsigned timestamp_hz;
   unsigned memory_B_per_clock;
   unsigned flags;
};

/* Returns the device with that name, or NULL if there is none. A NULL or empty
 * name selects Haswell GT2.
 */
const struct device *device_find(const char *name);
void device_list_names(char names[static DEVICE_NAMES_B]);
uint64_t device_address_space_B(const struct device *device);

static inline uint64_t
device_timestamp_hz(const struct device *device)
{
   return device->timestamp_hz;
}

/* Returns the number of subslices per slice in the largest chip of this
 * device's family. The kernel reports this number as the maximum even for a
 * smaller chip.
 */
static inline unsigned
device_max_subslices(const struct device *device)
{
   switch (device->verx10) {
   case 90:
      return device->flags & DEVICE_LLC ? 4 : 3;
   case 110:
      return strcmp(device->chipset, "EHL") ? 8 : 4;
   case 120:
      return 6;
   default:
      return device->subslices_per_slice;
   }
}

static inline unsigned
device_first_subslice(const struct device *device)
{
   return device->flags & DEVICE_FUSED
             ? device_max_subslices(device) - device->subslices_per_slice
             : 0;
}

/* Returns a mask of the subslices (groups of shader cores) that this chip has
 * in each slice (group of subslices).
 */
static inline uint64_t
device_subslice_mask(const struct device *device)
{
   return (BIT(device->subslices_per_slice) - 1)
          << device_first_subslice(device);
}

static inline bool
device_has_copy_engine(const struct device *device)
{
   /* GPUs before Gen9 have a copy engine too. Theirs is not simulated, because
    * none of the drivers that run on those simulated GPUs uses it.
    */
   return device->verx10 >= 90;
}

static inline const char *
device_kernel_driver(const struct device *device)
{
   return device->flags & DEVICE_XE ? "xe" : "i915";
}

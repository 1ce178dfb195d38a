/* SPDX-License-Identifier: MIT */

/* The GPUs that can be simulated. */

#pragma once

#include "common/base.h"

#define DEVICE_NAMES_B 512

enum device_flag {
   DEVICE_LLC = 1 << 0,
   /* The GuC firmware schedules, rather than the kernel's execlists. */
   DEVICE_GUC = 1 << 1,
   /* After Tiger Lake the kernel refuses relocations, pread and pwrite. */
   DEVICE_SOFTPIN_ONLY = 1 << 2,
   /* The xe kernel driver, which is simulated only as far as its name. */
   DEVICE_XE = 1 << 3,
   /* A cheaper part of its family, whose lowest subslices are fused off. */
   DEVICE_FUSED = 1 << 4,
};

struct device {
   const char *name;
   const char *chipset; /* as in Intel's XML; NULL without i915 perf */
   uint16_t pci_id;
   uint8_t revision;
   unsigned verx10;
   /* From Gen12 a subslice is what Intel calls a dual subslice. */
   unsigned slices, subslices_per_slice, eus_per_subslice, threads_per_eu;
   unsigned min_mhz, max_mhz;
   unsigned timestamp_hz;
   unsigned memory_B_per_clock;
   unsigned flags;
};

/* NULL if there is no such device. */
const struct device *device_find(const char *name);
void device_list_names(char names[static DEVICE_NAMES_B]);
uint64_t device_address_space_B(const struct device *device);

static inline uint64_t
device_timestamp_hz(const struct device *device)
{
   return device->timestamp_hz;
}

/* The subslices that the family's largest chip has in a slice. */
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

/* Of one slice. */
static inline uint64_t
device_subslice_mask(const struct device *device)
{
   return (BIT(device->subslices_per_slice) - 1)
          << device_first_subslice(device);
}

static inline bool
device_has_copy_engine(const struct device *device)
{
   /* Older GPUs have one too, but no driver of theirs that runs here uses it.
    */
   return device->verx10 >= 90;
}

static inline const char *
device_kernel_driver(const struct device *device)
{
   return device->flags & DEVICE_XE ? "xe" : "i915";
}

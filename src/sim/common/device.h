/* SPDX-License-Identifier: MIT */

/* The GPUs that can be simulated. */

#pragma once

#include "common/base.h"

struct device {
   const char *name;
   const char *chipset; /* as in Intel's XML; NULL without an OA unit */
   uint16_t pci_id;
   unsigned verx10;
   unsigned slices, subslices_per_slice, eus_per_subslice, threads_per_eu;
   unsigned min_mhz, max_mhz;
   unsigned memory_B_per_clock;
   bool has_llc;
};

#define DEVICE_NAMES_B 512

/* NULL if there is no such device. */
const struct device *device_find(const char *name);

void device_list_names(char names[static DEVICE_NAMES_B]);
uint64_t device_address_space_B(const struct device *device);

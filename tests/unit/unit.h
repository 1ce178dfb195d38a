/* SPDX-License-Identifier: MIT */

/* What the unit tests share: cmocka, and real GPUs by their PCI ids. */

#ifndef UNIT_H
#define UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "dev/intel_device_info.h"

#include "hw/oa_device.h"

enum pci_id {
   IRONLAKE = 0x0042,
   SANDY_BRIDGE = 0x0112,
   IVY_BRIDGE = 0x0162,
   HASWELL_GT1 = 0x0402,
   HASWELL_GT2 = 0x0412,
   HASWELL_GT3 = 0x0422,
   BROADWELL = 0x1612,
   CHERRYVIEW = 0x22b0,
   SKYLAKE = 0x1912,
   ICE_LAKE = 0x8a52,
   TIGER_LAKE = 0x9a49,
};

#define GHZ UINT64_C(1000000000)

static inline struct intel_device_info
info_of(enum pci_id id)
{
   struct intel_device_info info;
   assert_true(intel_get_device_info_from_pci_id(id, &info));
   return info;
}

static inline struct oa_device
device_of(enum pci_id id)
{
   const struct intel_device_info info = info_of(id);
   struct oa_device device;
   oa_device_init(&device, &info, GHZ, GHZ);
   return device;
}

static inline uint16_t
counter_named(const struct oa_device *device, const char *name)
{
   for (uint16_t i = 0; i < device->metrics.platform->counter_count; i++) {
      const struct oa_counter *counter = &device->metrics.platform->counters[i];
      if (strcmp(oa_string(counter->symbol), name) == 0 ||
          strcmp(oa_string(counter->name), name) == 0)
         return i;
   }
   fail_msg("no counter %s", name);
   return 0;
}

#endif

/* SPDX-License-Identifier: MIT */

#include "common/device.h"

#include <strings.h>

/* clang-format off */
static const struct device devices[] = {
   /* name     chipset PCI id  gen  topology     MHz        B/clock, LLC */
   {"hsw-gt2", "HSW", 0x0412, 75, 1, 2, 10, 7, 350, 1200, 20, true},
   {"hsw-gt1", "HSW", 0x0402, 75, 1, 1, 10, 7, 350, 1100, 20, true},
   {"hsw-gt3", "HSW", 0x0d22, 75, 2, 2, 10, 7, 200, 1300, 36, true},
   {"bdw-gt2", "BDW", 0x1616, 80, 1, 3,  8, 7, 300, 1000, 24, true},
   {"bdw-gt3", "BDW", 0x1626, 80, 2, 3,  8, 7, 300, 1000, 28, true},
   {"chv",     "CHV", 0x22b0, 80, 1, 2,  8, 7, 200,  600, 16, false},
   {"ivb",     NULL,  0x0162, 70, 1, 2,  8, 8, 350, 1150, 20, true},
   {"byt",     NULL,  0x0f31, 70, 1, 1,  4, 8, 300,  750, 12, false},
   {"snb",     NULL,  0x0112, 60, 1, 1, 12, 5, 350, 1100, 16, true},
   {"ilk",     NULL,  0x0042, 50, 1, 1, 12, 6, 500,  750, 12, false},
   {"g45",     NULL,  0x2e22, 45, 1, 1, 10, 5, 500,  800,  8, false},
   {"i965",    NULL,  0x29a2, 40, 1, 1,  8, 4, 500,  650,  8, false},
};
/* clang-format on */

const struct device *
device_find(const char *name)
{
   if (!name || !*name || !strcasecmp(name, "hsw"))
      name = "hsw-gt2";
   if (!strcasecmp(name, "bdw"))
      name = "bdw-gt2";

   for (unsigned i = 0; i < COUNT_OF(devices); i++) {
      if (!strcasecmp(name, devices[i].name))
         return &devices[i];
   }
   return NULL;
}

void
device_list_names(char names[static DEVICE_NAMES_B])
{
   size_t used = snprintf(names, DEVICE_NAMES_B, "hsw, bdw");
   for (unsigned i = 0; i < COUNT_OF(devices); i++)
      used +=
         snprintf(names + used, DEVICE_NAMES_B - used, ", %s", devices[i].name);
}

uint64_t
device_address_space_B(const struct device *device)
{
   if (device->verx10 < 80)
      return BIT(31);
   return device->has_llc ? BIT(48) : BIT(32);
}

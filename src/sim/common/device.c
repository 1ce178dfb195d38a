/* SPDX-License-Identifier: MIT */

#include "common/device.h"

#include <strings.h>

#define LLC     DEVICE_LLC
#define GUC     DEVICE_GUC
#define SOFTPIN DEVICE_SOFTPIN_ONLY
#define XE      DEVICE_XE
#define FUSED   DEVICE_FUSED
#define RECENT  (LLC | GUC | SOFTPIN)

/* The GPU models that can be simulated. From Gen11 the timestamp's rate depends
 * on the crystal on the board, so there are entries with both common rates (12
 * and 19.2 MHz) for Gen11 and for Gen12. The timestamp of the i965 chip runs at
 * 200 MHz, a quarter of the rate of its 800 MHz bus; the kernel calls that
 * clock "hrawclk".
 */
/* clang-format off */
static const struct device devices[] = {
   /* name     chipset   PCI id, rev gen  topology     MHz        timestamp  B/clock */
   {"hsw-gt2", "HSW",    0x0412,  0,  75, 1, 2, 10, 7, 350, 1200,  12500000, 20, LLC},
   {"hsw-gt1", "HSW",    0x0402,  0,  75, 1, 1, 10, 7, 350, 1100,  12500000, 20, LLC},
   {"hsw-gt3", "HSW",    0x0d22,  0,  75, 2, 2, 10, 7, 200, 1300,  12500000, 36, LLC},
   {"bdw-gt2", "BDW",    0x1616,  0,  80, 1, 3,  8, 7, 300, 1000,  12500000, 24, LLC},
   {"bdw-gt3", "BDW",    0x1626,  0,  80, 2, 3,  8, 7, 300, 1000,  12500000, 28, LLC},
   {"chv",     "CHV",    0x22b0,  0,  80, 1, 2,  8, 7, 200,  600,  12500000, 16, 0},
   {"skl",     "SKLGT2", 0x1912,  6,  90, 1, 3,  8, 7, 350, 1150,  12000000, 28, LLC},
   {"skl-gt3", "SKLGT3", 0x1926, 10,  90, 2, 3,  8, 7, 300, 1050,  12000000, 40, LLC},
   {"skl-gt4", "SKLGT4", 0x193b,  9,  90, 3, 3,  8, 7, 350, 1000,  12000000, 48, LLC},
   {"kbl",     "KBLGT2", 0x5916,  2,  90, 1, 3,  8, 7, 300, 1050,  12000000, 30, LLC},
   {"cfl",     "CFLGT2", 0x3e92,  0,  90, 1, 3,  8, 7, 350, 1200,  12000000, 32, LLC},
   {"bxt",     "BXT",    0x5a84, 11,  90, 1, 3,  6, 6, 200,  750,  19200000, 24, 0},
   {"glk",     "GLK",    0x3185,  3,  90, 1, 2,  6, 6, 200,  700,  19200000, 24, 0},
   {"icl",     "ICL",    0x8a52,  7, 110, 1, 8,  8, 7, 300, 1100,  12000000, 44, LLC},
   {"icl-48",  "ICL",    0x8a5c,  7, 110, 1, 6,  8, 7, 300, 1050,  19200000, 44, LLC | FUSED},
   {"ehl",     "EHL",    0x4e71,  1, 110, 1, 4,  8, 7, 200,  900,  19200000, 32, LLC},
   {"tgl",     "TGLGT2", 0x9a49,  1, 120, 1, 6, 16, 7, 100, 1300,  19200000, 44, LLC},
   {"tgl-80",  "TGLGT2", 0x9a49,  1, 120, 1, 5, 16, 7, 100, 1300,  19200000, 44, LLC | FUSED},
   {"tgl-gt1", "TGLGT1", 0x9a60,  1, 120, 1, 2, 16, 7, 350, 1450,  19200000, 32, LLC},
   {"rkl",     "RKL",    0x4c8a,  4, 120, 1, 2, 16, 7, 350, 1300,  12000000, 32, LLC | SOFTPIN},
   {"adl",     "ADL",    0x46a6, 12, 120, 1, 6, 16, 7, 100, 1400,  19200000, 48, RECENT},
   {"rpl",     "ADL",    0xa7a0,  4, 120, 1, 6, 16, 7, 100, 1500,  19200000, 48, RECENT},
   {"mtl",     "MTL",    0x7d55,  8, 125, 1, 8, 16, 8, 100, 2000,  19200000, 48, GUC | SOFTPIN},
   {"lnl",     NULL,     0x64a0,  4, 200, 1, 8,  8, 8, 400, 1950,  19200000, 56, XE},
   {"tgl-xe",  NULL,     0x9a49,  1, 120, 1, 6, 16, 7, 100, 1300,  19200000, 44, XE},
   {"ivb",     NULL,     0x0162,  0,  70, 1, 2,  8, 8, 350, 1150,  12500000, 20, LLC},
   {"byt",     NULL,     0x0f31,  0,  70, 1, 1,  4, 8, 300,  750,  12500000, 12, 0},
   {"snb",     NULL,     0x0112,  0,  60, 1, 1, 12, 5, 350, 1100,  12500000, 16, LLC},
   {"ilk",     NULL,     0x0042,  0,  50, 1, 1, 12, 6, 500,  750,   1000000, 12, 0},
   {"g45",     NULL,     0x2e22,  0,  45, 1, 1, 10, 5, 500,  800,    976562,  8, 0},
   {"i965",    NULL,     0x29a2,  0,  40, 1, 1,  8, 4, 500,  650, 200000000,  8, 0},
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
   if (!strcmp(device->name, "chv"))
      return BIT(32);
   return strcmp(device->name, "ehl") ? BIT(48) : BIT(36);
}

/* SPDX-License-Identifier: MIT */

/* Preloaded, makes libdrm list the GPUs in $GPUS, as "vendor:device ...",
 * instead of the machine's.
 */

#include <stdlib.h>
#include <xf86drm.h>

int
drmGetDevices2(uint32_t flags, drmDevicePtr devices[], int max_devices)
{
   char *text = getenv("GPUS");
   int count = 0;

   for (; text && *text && count < max_devices; count++) {
      drmDevice *gpu = calloc(1, sizeof(*gpu) + sizeof(drmPciDeviceInfo));
      gpu->bustype = DRM_BUS_PCI;
      gpu->deviceinfo.pci = (drmPciDeviceInfo *)(gpu + 1);
      gpu->deviceinfo.pci->vendor_id = strtoul(text, &text, 16);
      gpu->deviceinfo.pci->device_id = strtoul(text + 1, &text, 16);
      devices[count] = gpu;
   }
   return count;
}

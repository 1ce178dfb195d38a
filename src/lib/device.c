/* SPDX-License-Identifier: MIT */

/* Finding, opening and describing a GPU. */

#include "library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <xf86drm.h>

#include "util/os_file.h"
#include "util/u_atomic.h"

#define INTEL_VENDOR_ID 0x8086
#define MAX_GPUS        64

/* The PCI revision that we assume when there is no real GPU to ask. We avoid 0,
 * because some metric sets (configurations of the counter hardware) are
 * unavailable on a chip's earliest revisions, and would be left out of the
 * lists. Those revisions were never sold.
 */
#define USUAL_REVISION 6

/* Fills in *info for a PCI id, and returns false if we do not support that GPU.
 * We check Mesa's list of ids first, because Mesa prints a warning on stderr
 * for an id that it does not know or that needs INTEL_FORCE_PROBE.
 */
static bool
describe_pci_id(uint32_t pci_id, struct intel_device_info *info)
{
#define CHIPSET(id, family, family_name, name, ...)                            \
   {id, sizeof(#__VA_ARGS__) > 1},
   static const struct {
      uint16_t pci_id;
      bool needs_force_probe;
   } known[] = {
#include "pci_ids/crocus_pci_ids.h"
#include "pci_ids/iris_pci_ids.h"
   };
#undef CHIPSET

   for (unsigned i = 0; i < ARRAY_SIZE(known); i++) {
      if (known[i].pci_id == pci_id && !known[i].needs_force_probe)
         return intel_get_device_info_from_pci_id(pci_id, info) &&
                oa_chipset_of(info);
   }
   return false;
}

static struct crocus_perf_device *
allocate(void)
{
   static uint32_t last_serial;

   struct crocus_perf_device *device = calloc(1, sizeof(*device));
   if (device) {
      device->serial = p_atomic_inc_return(&last_serial);
      device->kernel = (struct oa_kernel){.drm_fd = -1, .card = -1};
   }
   return device;
}

void
crocus_perf_close(struct crocus_perf_device *device)
{
   if (!device)
      return;

   if (device->gpu)
      oa_gpu_put(device->gpu);
   if (device->kernel.drm_fd >= 0)
      close(device->kernel.drm_fd);
   free(device->set_members);
   free(device->core_sets);
   free(device->sets);
   free(device->core_counters);
   free(device->counters);
   free(device->node);
   free(device);
}

static enum crocus_perf_status
abandon(struct crocus_perf_device **device, enum crocus_perf_status status)
{
   crocus_perf_close(*device);
   *device = NULL;
   return status;
}

enum crocus_perf_status
lib_device_finish(struct crocus_perf_device **finished)
{
   struct crocus_perf_device *device = *finished;
   struct crocus_perf_device_info *info = &device->info;
   const struct oa_variables *variables = &device->core.metrics.variables;

   info->platform = device->core.chipset->name;
   info->name = device->mesa.name;
   info->node = device->node ? device->node : "";
   info->drm_fd = device->kernel.drm_fd;
   info->pci_id = device->mesa.pci_device_id;
   info->revision = device->mesa.pci_revision_id;
   info->generation_x10 = device->mesa.verx10;
   info->slice_count = variables->slice_count;
   info->subslice_count = variables->subslice_count;
   info->eu_count = variables->eu_count;
   info->threads_per_eu = variables->threads_per_eu;
   info->slice_mask = variables->slice_mask;
   info->subslice_mask = variables->subslice_mask;
   info->timestamp_hz = variables->timestamp_hz;
   info->max_gpu_hz = variables->max_gpu_hz;
   if (device->core.format)
      info->safe_span_ns =
         oa_ticks_to_ns(&device->core, device->core.safe_ticks);

   if (device->core.metrics.platform && !lib_catalog_create(device))
      return abandon(finished, lib_explain(CROCUS_PERF_NO_MEMORY));
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
lib_device_describe(uint32_t pci_id, uint64_t max_hz,
                    struct crocus_perf_device **device)
{
   *device = allocate();
   if (!*device)
      return lib_explain(CROCUS_PERF_NO_MEMORY);

   if (!describe_pci_id(pci_id, &(*device)->mesa))
      return abandon(
         device,
         lib_fail(CROCUS_PERF_UNSUPPORTED,
                  "PCI id 0x%04x is not an integrated Intel Gen4 to Gen12 GPU",
                  pci_id));

   struct intel_device_info *mesa = &(*device)->mesa;
   mesa->revision = USUAL_REVISION;
   oa_device_init(&(*device)->core, mesa, max_hz,
                  MAX2(max_hz, oa_chipset_of(mesa)->generation->top_gpu_hz));
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
crocus_perf_open_catalog(const char *platform,
                         struct crocus_perf_device **device)
{
   *device = NULL;
   for (unsigned i = 0; i < oa_chipset_count; i++) {
      if (strcasecmp(platform, oa_chipsets[i].name) == 0 ||
          (*platform &&
           strcasecmp(platform, oa_chipsets[i].tables_name) == 0)) {
         const enum crocus_perf_status status =
            lib_device_describe(oa_chipsets[i].largest_pci_id, 0, device);
         return *device ? lib_device_finish(device) : status;
      }
   }
   return lib_fail(CROCUS_PERF_UNSUPPORTED,
                   "no platform is called '%.80s'; choose one of i965, g4x, "
                   "ilk, snb, ivb, byt, hsw, bdw, chv, skl, kbl, cfl, bxt, "
                   "glk, icl, ehl, tgl, rkl, adl and rpl",
                   platform);
}

static bool
is_intel(const drmDevice *gpu)
{
   return gpu->bustype == DRM_BUS_PCI &&
          gpu->deviceinfo.pci->vendor_id == INTEL_VENDOR_ID;
}

static enum crocus_perf_status
check_generation(uint32_t pci_id)
{
   struct intel_device_info info;

   if (describe_pci_id(pci_id, &info))
      return CROCUS_PERF_OK;
   return lib_fail(
      CROCUS_PERF_NO_DEVICE,
      "cannot read the counters of the Intel GPU with PCI id 0x%04x: "
      "crocus-perf supports only integrated Gen4 to Gen12 GPUs",
      pci_id);
}

static enum crocus_perf_status
check_kernel_driver(int drm_fd)
{
   drmVersion *version = drmGetVersion(drm_fd);
   const enum crocus_perf_status status =
      !version || strcmp(version->name, "i915") == 0
         ? CROCUS_PERF_OK
         : lib_fail(CROCUS_PERF_NO_DEVICE,
                    "cannot read the counters under the %.20s kernel "
                    "driver: they need i915",
                    version->name);
   drmFreeVersion(version);
   return status;
}

static enum crocus_perf_status
check_node(int drm_fd)
{
   drmDevice *gpu = NULL;
   const enum crocus_perf_status status =
      drmGetDevice2(drm_fd, 0, &gpu) == 0 && is_intel(gpu)
         ? check_generation(gpu->deviceinfo.pci->device_id)
         : lib_fail(CROCUS_PERF_NO_DEVICE,
                    "the file is not the DRM node of an Intel GPU");
   drmFreeDevice(&gpu);
   return status ? status : check_kernel_driver(drm_fd);
}

static enum crocus_perf_status
open_fd(int drm_fd, struct crocus_perf_device **opened)
{
   *opened = NULL;
   const enum crocus_perf_status status = check_node(drm_fd);
   if (status)
      return status;

   struct crocus_perf_device *device = *opened = allocate();
   if (!device)
      return lib_explain(CROCUS_PERF_NO_MEMORY);
   const int own_fd = os_dupfd_cloexec(drm_fd);
   if (own_fd < 0)
      return abandon(opened, lib_explain(CROCUS_PERF_NO_DESCRIPTORS));

   oa_kernel_init(&device->kernel, own_fd);
   if (!intel_get_device_info_from_fd(own_fd, &device->mesa, 4, 12))
      return abandon(opened, lib_fail(CROCUS_PERF_NO_DEVICE,
                                      "the i915 kernel driver did not describe "
                                      "this GPU; see the kernel log"));

   if (oa_platform_of(&device->mesa)) {
      const enum oa_status got =
         oa_gpu_get(own_fd, &device->mesa, &device->gpu);
      if (got != OA_STATUS_EXACT)
         return abandon(opened, lib_core_status(got));
      device->core = device->gpu->device;
   } else {
      oa_kernel_describe(&device->kernel, &device->mesa, &device->core);
   }

   device->node = drmGetDeviceNameFromFd2(own_fd);
   device->info.min_gpu_hz =
      oa_kernel_frequency_hz(&device->kernel, "gt_min_freq_mhz");
   device->info.simulated = dlsym(RTLD_DEFAULT, "crocus_sim_set") != NULL;
   return lib_device_finish(opened);
}

static enum crocus_perf_status
open_node(const char *node, struct crocus_perf_device **device)
{
   const int fd = open(node, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
   if (fd < 0 && (errno == EACCES || errno == EPERM))
      return lib_fail(CROCUS_PERF_DENIED,
                      "no permission to open %s: join the group that owns it, "
                      "usually 'render', and log in again",
                      node);
   if (fd < 0)
      return lib_fail(CROCUS_PERF_NO_DEVICE, "cannot open %s: %s", node,
                      strerror(errno));

   const enum crocus_perf_status status = open_fd(fd, device);
   close(fd);
   return status;
}

static enum crocus_perf_status
open_first_gpu(struct crocus_perf_device **device)
{
   drmDevice *gpus[MAX_GPUS];
   const int found = drmGetDevices2(0, gpus, MAX_GPUS);
   const int count = CLAMP(found, 0, MAX_GPUS);
   enum crocus_perf_status status =
      lib_fail(CROCUS_PERF_NO_DEVICE, "no Intel GPU found");

   /* Take the first supported GPU. Supported GPUs are all integrated into the
    * CPU or the board, so a machine has at most one.
    */
   for (int i = 0; i < count; i++) {
      if (is_intel(gpus[i]) &&
          check_generation(gpus[i]->deviceinfo.pci->device_id) ==
             CROCUS_PERF_OK) {
         const int kind =
            gpus[i]->available_nodes & BITFIELD_BIT(DRM_NODE_RENDER)
               ? DRM_NODE_RENDER
               : DRM_NODE_PRIMARY;
         status = open_node(gpus[i]->nodes[kind], device);
         break;
      }
   }
   drmFreeDevices(gpus, count);
   return status;
}

/* Turns NO_DEVICE into NO_DESCRIPTORS if the process has run out of file
 * descriptors, because libdrm and Mesa then fail as if there were no GPU.
 * Neither library opens more than two files at a time, so we test by creating a
 * pipe, which needs two descriptors.
 */
static enum crocus_perf_status
detect_fd_exhaustion(enum crocus_perf_status status)
{
   int spare[2];

   if (status != CROCUS_PERF_NO_DEVICE)
      return status;
   if (pipe2(spare, O_CLOEXEC) != 0)
      return lib_explain(CROCUS_PERF_NO_DESCRIPTORS);
   close(spare[0]);
   close(spare[1]);
   return status;
}

enum crocus_perf_status
crocus_perf_open_fd(int drm_fd, struct crocus_perf_device **device)
{
   return detect_fd_exhaustion(open_fd(drm_fd, device));
}

enum crocus_perf_status
crocus_perf_open(const char *node, struct crocus_perf_device **device)
{
   *device = NULL;
   return detect_fd_exhaustion(node ? open_node(node, device)
                                    : open_first_gpu(device));
}

const struct crocus_perf_device_info *
crocus_perf_device_info(const struct crocus_perf_device *device)
{
   return &device->info;
}

enum crocus_perf_status
lib_need_gpu(const struct crocus_perf_device *device)
{
   if (device->kernel.drm_fd < 0)
      return lib_fail(CROCUS_PERF_NO_DEVICE,
                      "this device is a list of counters, with no GPU behind "
                      "it; to measure, open a GPU with crocus_perf_open()");
   if (!device->gpu)
      return lib_fail(CROCUS_PERF_UNSUPPORTED,
                      "%s has no counters that can be read exactly; use a "
                      "Sandy Bridge or later GPU",
                      device->info.name);
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
lib_need_oa_unit(const struct crocus_perf_device *device)
{
   if (!device->core.generation->format)
      return lib_fail(CROCUS_PERF_UNSUPPORTED,
                      "%s has no OA counters: they need Haswell or later, and "
                      "Intel publishes no metric sets for Gen9's GT1 models",
                      device->info.name);
   if (!device->core.format)
      return lib_explain(CROCUS_PERF_REFUSED);
   return lib_need_gpu(device);
}

uint64_t
crocus_perf_current_gpu_hz(const struct crocus_perf_device *device)
{
   return oa_kernel_frequency_hz(&device->kernel, "gt_act_freq_mhz");
}

enum crocus_perf_status
crocus_perf_read_timestamp(const struct crocus_perf_device *device,
                           uint64_t *ticks)
{
   const enum crocus_perf_status status = lib_need_gpu(device);
   if (status == CROCUS_PERF_OK &&
       !oa_kernel_read_ticks(&device->kernel, ticks))
      return lib_fail(CROCUS_PERF_REFUSED,
                      "cannot read the GPU's timestamp from the kernel: %s",
                      strerror(errno));
   return status;
}

enum crocus_perf_status
crocus_perf_check_privilege(const struct crocus_perf_device *device)
{
   const enum crocus_perf_status status = lib_need_oa_unit(device);
   return status ? status
                 : lib_core_status(oa_config_privilege(&device->kernel));
}

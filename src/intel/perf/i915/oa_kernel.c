/* SPDX-License-Identifier: MIT */

#include "oa_kernel.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/intel_gem.h"
#include "drm-uapi/i915_drm.h"

#include "hw/oa_ticks.h"

void
oa_kernel_init(struct oa_kernel *kernel, int drm_fd)
{
   *kernel = (struct oa_kernel){.drm_fd = drm_fd, .card = -1};

   struct stat node;
   if (fstat(drm_fd, &node) != 0)
      return;

   char nodes_path[56];
   snprintf(nodes_path, sizeof(nodes_path), "/sys/dev/char/%u:%u/device/drm",
            major(node.st_rdev), minor(node.st_rdev));
   DIR *nodes = opendir(nodes_path);
   if (!nodes)
      return;

   for (const struct dirent *entry; (entry = readdir(nodes));) {
      if (strncmp(entry->d_name, "card", 4) == 0) {
         kernel->card = strtol(entry->d_name + 4, NULL, 10);
         snprintf(kernel->card_path, sizeof(kernel->card_path), "%s/card%d",
                  nodes_path, kernel->card);
         break;
      }
   }
   closedir(nodes);
}

uint64_t
oa_kernel_read_number(const struct oa_kernel *kernel, const char *file)
{
   errno = 0;
   if (kernel->card < 0)
      return 0;

   char path[sizeof(kernel->card_path) + 64];
   snprintf(path, sizeof(path), "%s/%s", kernel->card_path, file);
   const int fd = open(path, O_RDONLY | O_CLOEXEC);
   if (fd < 0)
      return 0;

   char text[32] = "";
   const ssize_t length = TEMP_FAILURE_RETRY(read(fd, text, sizeof(text) - 1));
   close(fd);
   return length > 0 ? strtoull(text, NULL, 10) : 0;
}

uint64_t
oa_kernel_frequency_hz(const struct oa_kernel *kernel, const char *file)
{
   return oa_kernel_read_number(kernel, file) * 1000000;
}

void
oa_kernel_describe(const struct oa_kernel *kernel,
                   const struct intel_device_info *info,
                   struct oa_device *device)
{
   const uint64_t max_hz = oa_kernel_frequency_hz(kernel, "gt_max_freq_mhz");
   const uint64_t rp0_hz = oa_kernel_frequency_hz(kernel, "gt_RP0_freq_mhz");
   const uint64_t boost_hz =
      oa_kernel_frequency_hz(kernel, "gt_boost_freq_mhz");

   oa_device_init(device, info, max_hz, MAX3(max_hz, rp0_hz, boost_hz));
}

bool
oa_kernel_read_ticks(const struct oa_kernel *kernel, uint64_t *ticks)
{
   struct drm_i915_reg_read reg = {
      .offset = OA_TIMESTAMP_REGISTER | I915_REG_READ_8B_WA,
   };
   if (intel_ioctl(kernel->drm_fd, DRM_IOCTL_I915_REG_READ, &reg) != 0)
      return false;
   *ticks = oa_ticks_wrap(reg.val);
   return true;
}

uint32_t
oa_kernel_reset_count(const struct oa_kernel *kernel)
{
   struct drm_i915_reset_stats stats = {0};

   intel_ioctl(kernel->drm_fd, DRM_IOCTL_I915_GET_RESET_STATS, &stats);
   return stats.reset_count;
}

bool
oa_kernel_context_has_hung(int drm_fd, uint32_t context_id)
{
   struct drm_i915_reset_stats stats = {.ctx_id = context_id};

   intel_ioctl(drm_fd, DRM_IOCTL_I915_GET_RESET_STATS, &stats);
   return stats.batch_active != 0;
}

enum oa_status
oa_status_of_errno(int error)
{
   switch (error) {
   case EACCES:
   case EPERM:
      return OA_STATUS_DENIED;
   case EBUSY:
      return OA_STATUS_HELD;
   case ETIME:
      return OA_STATUS_BUSY;
   case ENOMEM:
      return OA_STATUS_NO_MEMORY;
   case EMFILE:
   case ENFILE:
      return OA_STATUS_NO_DESCRIPTORS;
   default:
      return OA_STATUS_REFUSED;
   }
}

bool
oa_ran_out_of_descriptors(void)
{
   return oa_status_of_errno(errno) == OA_STATUS_NO_DESCRIPTORS;
}

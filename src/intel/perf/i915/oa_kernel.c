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

#include "oa_config_check.h"
#include "metrics/oa_select.h"
#include "hw/oa_ticks.h"

#define TIMESTAMP_REGISTER 0x2358

/* Any permitted process can remove a set at any moment, and its id is then
 * given to the next upload. One that does so this often in a row wins.
 */
#define OPEN_ATTEMPTS 4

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

static uint64_t
read_card_number(const struct oa_kernel *kernel, const char *file)
{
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
   return read_card_number(kernel, file) * 1000000;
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
      .offset = TIMESTAMP_REGISTER | I915_REG_READ_8B_WA,
   };
   if (intel_ioctl(kernel->drm_fd, DRM_IOCTL_I915_REG_READ, &reg) != 0)
      return false;
   *ticks = oa_ticks_wrap(reg.val);
   return true;
}

static enum oa_status
status_of_errno(int error)
{
   switch (error) {
   case EACCES:
   case EPERM:
      return OA_STATUS_DENIED;
   case EBUSY:
      return OA_STATUS_HELD;
   case ENOMEM:
   case EMFILE:
   case ENFILE:
      return OA_STATUS_NO_MEMORY;
   default:
      return OA_STATUS_REFUSED;
   }
}

/* True if the kernel then holds no set under that id. */
static bool
remove_config(const struct oa_kernel *kernel, uint64_t id)
{
   const int result =
      intel_ioctl(kernel->drm_fd, DRM_IOCTL_I915_PERF_REMOVE_CONFIG, &id);
   return result == 0 || errno == ENOENT;
}

enum oa_status
oa_kernel_privilege(const struct oa_kernel *kernel)
{
   /* The kernel checks the right to remove a set before it looks for it. */
   if (remove_config(kernel, UINT64_MAX))
      return OA_STATUS_EXACT;
   return errno == EACCES ? OA_STATUS_DENIED : OA_STATUS_REFUSED;
}

uint64_t
oa_kernel_config_id(const struct oa_kernel *kernel, const char *guid)
{
   char file[sizeof("metrics//id") + OA_GUID_LENGTH];
   snprintf(file, sizeof(file), "metrics/%s/id", guid);
   return read_card_number(kernel, file);
}

static uintptr_t
writes_pointer(const struct oa_write_list *list)
{
   return list->count ? (uintptr_t)&oa_register_writes[list->first] : 0;
}

enum oa_status
oa_kernel_upload(const struct oa_kernel *kernel, const struct oa_device *device,
                 int set)
{
   const struct oa_set *entry = &device->platform->sets[set];
   const struct oa_write_list *mux_writes = oa_set_mux_writes(device, set);
   if (!mux_writes)
      return OA_STATUS_REFUSED;

   const uint64_t id = oa_kernel_config_id(kernel, oa_string(entry->guid));
   if (id) {
      const enum oa_status status = oa_config_check(kernel->drm_fd, id, entry);
      if (status != OA_STATUS_REFUSED)
         return status;
      if (!remove_config(kernel, id))
         return status_of_errno(errno);
   }

   struct drm_i915_perf_oa_config config = {
      .n_mux_regs = mux_writes->count,
      .mux_regs_ptr = writes_pointer(mux_writes),
      .n_boolean_regs = entry->boolean_writes.count,
      .boolean_regs_ptr = writes_pointer(&entry->boolean_writes),
      .n_flex_regs = entry->flex_writes.count,
      .flex_regs_ptr = writes_pointer(&entry->flex_writes),
   };
   memcpy(config.uuid, oa_string(entry->guid), OA_GUID_LENGTH);

   if (intel_ioctl(kernel->drm_fd, DRM_IOCTL_I915_PERF_ADD_CONFIG, &config) <
          0 &&
       errno != EADDRINUSE)
      return status_of_errno(errno);
   return OA_STATUS_EXACT;
}

static int
open_config(const struct oa_kernel *kernel, const struct oa_device *device,
            const struct oa_stream_request *request, uint64_t config_id)
{
   const uint64_t properties[][2] = {
      {DRM_I915_PERF_PROP_SAMPLE_OA, true},
      {DRM_I915_PERF_PROP_OA_METRICS_SET, config_id},
      {DRM_I915_PERF_PROP_OA_FORMAT, device->format->i915_format},
      {DRM_I915_PERF_PROP_OA_EXPONENT, request->exponent},
      {DRM_I915_PERF_PROP_CTX_HANDLE, request->context_id},
   };
   struct drm_i915_perf_open_param param = {
      .flags = I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK,
      .num_properties = ARRAY_SIZE(properties) - !request->one_context,
      .properties_ptr = (uintptr_t)properties,
   };
   return intel_ioctl(kernel->drm_fd, DRM_IOCTL_I915_PERF_OPEN, &param);
}

enum oa_status
oa_kernel_open_stream(const struct oa_kernel *kernel,
                      const struct oa_device *device,
                      const struct oa_stream_request *request, int *stream_fd)
{
   const bool ours = request->set != OA_NO_SET;
   const char *guid = ours
                         ? oa_string(device->platform->sets[request->set].guid)
                         : request->guid;

   for (unsigned attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
      const enum oa_status status =
         ours ? oa_kernel_upload(kernel, device, request->set)
              : OA_STATUS_EXACT;
      if (status != OA_STATUS_EXACT)
         return status;

      const uint64_t id = oa_kernel_config_id(kernel, guid);
      if (id == 0)
         continue;

      const int fd = open_config(kernel, device, request, id);
      if (fd < 0 && errno != EINVAL)
         return status_of_errno(errno);
      if (fd < 0)
         continue;

      /* The stream keeps the set that had this id when it opened. */
      if (oa_kernel_config_id(kernel, guid) == id) {
         *stream_fd = fd;
         return OA_STATUS_EXACT;
      }
      close(fd);
   }
   return OA_STATUS_REFUSED;
}

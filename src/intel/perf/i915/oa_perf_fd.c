/* SPDX-License-Identifier: MIT */

#include "oa_perf_fd.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "common/intel_gem.h"
#include "drm-uapi/i915_drm.h"
#include "util/os_time.h"

#include "hw/oa_mdapi.h"
#include "oa_config.h"

/* Any privileged process can remove a metric set at any moment, and the kernel
 * then gives its id to the next upload. If that happens while we open an i915
 * perf stream, we try again, up to this many times in all.
 */
#define OPEN_ATTEMPTS 4

/* After this many interruptions by signals, a read of the i915 perf stream
 * returns nothing. The reports stay in the kernel for the next read.
 */
#define READ_ATTEMPTS 64

/* How often we ask the kernel to check the i915 perf stream for new reports on
 * Gen9 and Gen11, where the result of a preempted measurement waits for them.
 * The default is 5 ms.
 */
#define QUICK_POLL_PERIOD_NS            2000000
#define FIRST_REVISION_WITH_POLL_PERIOD 5

struct properties {
   uint64_t pairs[DRM_I915_PERF_PROP_MAX][2];
   unsigned count;
};

static void
add(struct properties *properties, enum drm_i915_perf_property_id id,
    uint64_t value)
{
   properties->pairs[properties->count][0] = id;
   properties->pairs[properties->count++][1] = value;
}

static bool
can_set_poll_period(const struct oa_kernel *kernel)
{
   int revision = 0;
   struct drm_i915_getparam param = {I915_PARAM_PERF_REVISION, &revision};

   intel_ioctl(kernel->drm_fd, DRM_IOCTL_I915_GETPARAM, &param);
   return revision >= FIRST_REVISION_WITH_POLL_PERIOD;
}

/* Reads into *sseu which slices, subslices and execution units (the GPU's
 * shader cores and their groups) the default context uses. That context has all
 * subslices on. On Gen11 we pass this configuration to the kernel when opening
 * an i915 perf stream, because the kernel otherwise powers half of the
 * subslices down. The kernel rejects a configuration with an odd number of
 * subslices above four, so on a GPU with 5 or 7 of them the stream fails to
 * open.
 */
static bool
read_default_sseu(const struct oa_kernel *kernel,
                  struct drm_i915_gem_context_param_sseu *sseu)
{
   struct drm_i915_gem_context_param param = {
      .size = sizeof(*sseu),
      .param = I915_CONTEXT_PARAM_SSEU,
      .value = (uintptr_t)sseu,
   };
   return intel_ioctl(kernel->drm_fd, DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM,
                      &param) == 0;
}

static int
open_config(const struct oa_kernel *kernel, const struct oa_device *device,
            const struct oa_perf_params *params, uint64_t config_id)
{
   const struct oa_filter *filter = &params->filter;
   struct drm_i915_gem_context_param_sseu sseu = {
      .engine.engine_class = I915_ENGINE_CLASS_RENDER,
   };
   struct properties properties = {0};

   add(&properties, DRM_I915_PERF_PROP_OA_METRICS_SET, config_id);
   add(&properties, DRM_I915_PERF_PROP_OA_FORMAT, device->format->i915_format);
   if (!params->without_samples) {
      add(&properties, DRM_I915_PERF_PROP_SAMPLE_OA, true);
      add(&properties, DRM_I915_PERF_PROP_OA_EXPONENT, params->exponent);
   }
   if (filter->key)
      add(&properties, DRM_I915_PERF_PROP_CTX_HANDLE, filter->context_id);
   if (filter->key && oa_generation_cuts_at_switches(device->generation) &&
       can_set_poll_period(kernel))
      add(&properties, DRM_I915_PERF_PROP_POLL_OA_PERIOD, QUICK_POLL_PERIOD_NS);
   if (device->generation->stream_halves_subslices) {
      if (!read_default_sseu(kernel, &sseu))
         return -1;
      add(&properties, DRM_I915_PERF_PROP_GLOBAL_SSEU, (uintptr_t)&sseu);
   }

   struct drm_i915_perf_open_param param = {
      .flags = I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK,
      .num_properties = properties.count,
      .properties_ptr = (uintptr_t)properties.pairs,
   };
   return intel_ioctl(filter->key ? filter->drm_fd : kernel->drm_fd,
                      DRM_IOCTL_I915_PERF_OPEN, &param);
}

enum oa_status
oa_perf_open(const struct oa_kernel *kernel, const struct oa_device *device,
             const struct oa_perf_params *params, int *fd)
{
   const struct oa_metrics *metrics = &device->metrics;
   const bool ours = params->set != OA_NO_SET;
   const char *guid = ours
                         ? oa_string(metrics->platform->sets[params->set].guid)
                         : OA_MDAPI_GUID;

   for (unsigned attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
      const enum oa_status status =
         ours ? oa_config_upload(kernel, metrics, params->set)
              : OA_STATUS_EXACT;
      if (status != OA_STATUS_EXACT)
         return status;

      const uint64_t id = oa_config_id(kernel, guid);
      if (id == 0 && oa_ran_out_of_descriptors())
         return OA_STATUS_NO_DESCRIPTORS;
      if (id == 0)
         continue;

      *fd = open_config(kernel, device, params, id);
      if (*fd < 0 && errno != EINVAL)
         return oa_status_of_errno(errno);
      if (*fd < 0)
         continue;

      /* Another process may have replaced the set just before the open. If the
       * GUID still has the same id, the stream got the right set, and keeps it
       * from now on.
       */
      if (oa_config_id(kernel, guid) == id)
         return OA_STATUS_EXACT;
      const bool unchecked = oa_ran_out_of_descriptors();
      close(*fd);
      if (unchecked)
         return OA_STATUS_NO_DESCRIPTORS;
   }
   return OA_STATUS_REFUSED;
}

size_t
oa_perf_read(int fd, void *records, size_t room_B)
{
   for (unsigned attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
      const ssize_t size_B = read(fd, records, room_B);
      if (size_B >= 0 || errno != EINTR)
         return MAX2(size_B, 0);
   }
   return 0;
}

bool
oa_perf_wait(int fd, int timeout_ms)
{
   struct pollfd stream = {.fd = fd, .events = POLLIN};
   const int ready = poll(&stream, 1, timeout_ms);

   /* If the stream is in an error state, poll() returns at once every time.
    * Sleep instead, so that the caller's loop does not spin.
    */
   if (ready > 0 && stream.revents != POLLIN)
      os_time_sleep(INT64_C(1000) * timeout_ms);
   return ready >= 0;
}

void
oa_perf_close(int fd)
{
   close(fd);
}

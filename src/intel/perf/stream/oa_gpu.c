/* SPDX-License-Identifier: MIT */

#include "oa_gpu.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/log.h"
#include "util/os_file.h"
#include "util/simple_mtx.h"
#include "util/u_call_once.h"

#include "i915/oa_config.h"

static simple_mtx_t registry_lock = SIMPLE_MTX_INITIALIZER;
static struct list_head registry = {&registry, &registry};

static void
before_fork(void)
{
   simple_mtx_lock(&registry_lock);
   list_for_each_entry(struct oa_gpu, gpu, &registry, link) {
      oa_stream_owner_before_fork(gpu->stream_owner);
      simple_mtx_lock(&gpu->preemption.lock);
   }
}

static void
after_fork(bool in_child)
{
   list_for_each_entry(struct oa_gpu, gpu, &registry, link) {
      simple_mtx_unlock(&gpu->preemption.lock);
      oa_stream_owner_after_fork(gpu->stream_owner, in_child);
   }
   simple_mtx_unlock(&registry_lock);
}

static void
after_fork_in_parent(void)
{
   after_fork(false);
}

static void
after_fork_in_child(void)
{
   after_fork(true);
}

static void
follow_forks(void)
{
   pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static bool
kernel_has_a_set(const struct oa_gpu *gpu)
{
   const struct oa_platform *platform = gpu->device.metrics.platform;

   for (unsigned i = 0; i < platform->set_count; i++) {
      if (oa_config_id(&gpu->kernel, oa_string(platform->sets[i].guid)))
         return true;
   }
   return false;
}

/* Works out which raw hardware totals this process has permission to read. The
 * result marks the others as lost, and its status says why.
 */
static struct oa_outcome
what_is_allowed(const struct oa_gpu *gpu)
{
   const struct oa_generation *generation = gpu->device.generation;
   struct oa_outcome allowed = {.wanted = OA_ALL_INPUTS};

   if (gpu->device.metrics.platform->set_count == 0)
      return allowed;

   /* Without privilege, a process may still be able to use a metric set (a
    * configuration of the counter hardware) that the kernel already has. If the
    * kernel has even one set, we treat all sets as allowed. That way the ids of
    * GL's counters do not depend on which sets the kernel happens to have.
    */
   const enum oa_status status = gpu->device.format
                                    ? oa_config_privilege(&gpu->kernel)
                                    : OA_STATUS_REFUSED;
   if (status != OA_STATUS_DENIED || !generation->counts_one_context ||
       !kernel_has_a_set(gpu))
      oa_outcome_flag(&allowed, status);
   else if (generation->reports_per_context)
      oa_outcome_lose(&allowed, status, OA_INPUT_B_C);
   return allowed;
}

static void
destroy_gpu(struct oa_gpu *gpu)
{
   oa_stream_owner_destroy(gpu->stream_owner);
   close(gpu->kernel.drm_fd);
   free(gpu->catalog);
   free(gpu);
}

/* Creates the process's state for one GPU. The result owns kernel->drm_fd,
 * which is closed on failure.
 */
static struct oa_gpu *
create_gpu(const struct oa_kernel *kernel, const struct intel_device_info *info)
{
   struct oa_gpu *gpu = calloc(1, sizeof(*gpu));
   if (!gpu) {
      close(kernel->drm_fd);
      return NULL;
   }

   gpu->kernel = *kernel;
   oa_kernel_describe(kernel, info, &gpu->device);
   oa_preemption_init(&gpu->preemption, &gpu->kernel, &gpu->device);
   const struct oa_outcome allowed = what_is_allowed(gpu);
   gpu->catalog_status = allowed.status;
   gpu->catalog =
      oa_catalog_create(&gpu->device.metrics, oa_outcome_inputs(&allowed));
   gpu->stream_owner = oa_stream_owner_create(&gpu->kernel, &gpu->device);
   if (!gpu->catalog || !gpu->stream_owner) {
      destroy_gpu(gpu);
      return NULL;
   }
   list_addtail(&gpu->link, &registry);
   return gpu;
}

static struct oa_gpu *
find_gpu(const struct oa_kernel *kernel)
{
   list_for_each_entry(struct oa_gpu, gpu, &registry, link) {
      if (kernel->card >= 0 && gpu->kernel.card == kernel->card)
         return gpu;
   }
   return NULL;
}

enum oa_status
oa_gpu_get(int drm_fd, const struct intel_device_info *info,
           struct oa_gpu **gpu)
{
   /* The struct oa_gpu can outlive the screen that created it, so it needs its
    * own copy of drm_fd. We make the copy before oa_kernel_init() opens the
    * GPU's sysfs folder, in case the process is running out of descriptors. If
    * that open succeeds after the copy, a descriptor is still free for reading
    * the folder's files later.
    */
   const int own_fd = os_dupfd_cloexec(drm_fd);
   struct oa_kernel kernel;

   *gpu = NULL;
   if (own_fd < 0)
      return OA_STATUS_NO_DESCRIPTORS;
   oa_kernel_init(&kernel, own_fd);
   if (kernel.card < 0 && oa_ran_out_of_descriptors()) {
      close(own_fd);
      return OA_STATUS_NO_DESCRIPTORS;
   }

   static util_once_flag once = UTIL_ONCE_FLAG_INIT;
   util_call_once(&once, follow_forks);

   simple_mtx_lock(&registry_lock);
   *gpu = find_gpu(&kernel);
   if (*gpu)
      close(own_fd);
   else
      *gpu = create_gpu(&kernel, info);
   if (*gpu)
      (*gpu)->references++;
   simple_mtx_unlock(&registry_lock);
   return *gpu ? OA_STATUS_EXACT : OA_STATUS_NO_MEMORY;
}

void
oa_gpu_put(struct oa_gpu *gpu)
{
   simple_mtx_lock(&registry_lock);
   if (--gpu->references == 0) {
      list_del(&gpu->link);
      destroy_gpu(gpu);
   }
   simple_mtx_unlock(&registry_lock);
}

void
oa_log_status(enum oa_status status)
{
   static uint32_t logged;
   const uint32_t bit = BITFIELD_BIT(status);

   if (status != OA_STATUS_EXACT &&
       !(__atomic_fetch_or(&logged, bit, __ATOMIC_RELAXED) & bit))
      mesa_log(MESA_LOG_WARN, "crocus-perf", "%s",
               oa_status_explanation(status));
}

/* SPDX-License-Identifier: MIT */

#include "oa_config.h"

#include <errno.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/i915/intel_gem.h"

/* The kernel clears a workaround bit in the values that a metric set writes to
 * these two registers, so they read back changed.
 */
#define HALF_SLICE_CHICKEN2 0xe180
#define WAIT_FOR_RC6_EXIT   0x20cc

/* Reads a metric set back from the kernel. A set consists of three lists of
 * register writes, and this stores their lengths in *config. It also fills each
 * list for which the caller has already set a length and a pointer.
 */
static bool
query_config(int drm_fd, uint64_t id, struct drm_i915_perf_oa_config *config)
{
   /* The query's buffer is "head" followed by *config. The kernel looks for
    * *config at the offset sizeof(head), which includes the struct's trailing
    * padding. So do not put it at the struct's member "data", which starts
    * earlier.
    */
   const struct drm_i915_query_perf_config head = {.config = id};
   alignas(uint64_t) uint8_t query[sizeof(head) + sizeof(*config)];
   int32_t size_B = sizeof(query);

   memcpy(query, &head, sizeof(head));
   memcpy(query + sizeof(head), config, sizeof(*config));
   if (intel_i915_query_flags(drm_fd, DRM_I915_QUERY_PERF_CONFIG,
                              DRM_I915_QUERY_PERF_CONFIG_DATA_FOR_ID, query,
                              &size_B) != 0)
      return false;
   memcpy(config, query + sizeof(head), sizeof(*config));
   return true;
}

static bool
same_writes(const struct oa_write_list *list,
            const struct oa_register_write *stored, uint32_t count)
{
   if (count != list->count)
      return false;

   for (uint32_t i = 0; i < count; i++) {
      const struct oa_register_write *ours =
         &oa_register_writes[list->first + i];
      const bool edited_by_kernel = ours->address == HALF_SLICE_CHICKEN2 ||
                                    ours->address == WAIT_FOR_RC6_EXIT;
      if (stored[i].address != ours->address ||
          (stored[i].value != ours->value && !edited_by_kernel))
         return false;
   }
   return true;
}

/* Checks that the kernel's metric set with this id has the registers of "set",
 * since anyone can upload anything under a GUID. Returns OA_STATUS_REFUSED if
 * they differ. If the kernel is too old to show them, we assume that they
 * match.
 */
static enum oa_status
check_registers(int drm_fd, uint64_t id, const struct oa_set *set)
{
   /* Read the kernel's metric set with this id. Another process may just have
    * replaced it, so that the id belongs to a set with a different GUID. Return
    * success (OA_STATUS_EXACT) in that case too, because oa_perf_open() detects
    * the change and retries.
    */
   struct drm_i915_perf_oa_config config = {0};
   if (!query_config(drm_fd, id, &config) ||
       memcmp(config.uuid, oa_string(set->guid), sizeof(config.uuid)) != 0)
      return OA_STATUS_EXACT;

   const size_t count =
      (size_t)config.n_mux_regs + config.n_boolean_regs + config.n_flex_regs;
   if (count == 0)
      return OA_STATUS_EXACT;
   struct oa_register_write *mux = calloc(count, sizeof(*mux));
   if (!mux)
      return OA_STATUS_NO_MEMORY;
   struct oa_register_write *boolean = mux + config.n_mux_regs;
   struct oa_register_write *flex = boolean + config.n_boolean_regs;
   config.mux_regs_ptr = (uintptr_t)mux;
   config.boolean_regs_ptr = (uintptr_t)boolean;
   config.flex_regs_ptr = (uintptr_t)flex;

   bool same =
      query_config(drm_fd, id, &config) &&
      same_writes(&set->boolean_writes, boolean, config.n_boolean_regs) &&
      same_writes(&set->flex_writes, flex, config.n_flex_regs);

   /* A set can have several alternative lists of mux register writes, which
    * route signals to the counters. Accept any of them, since stock Mesa or IGT
    * may have uploaded a different one than we would.
    */
   bool same_mux = set->mux_count == 0 && config.n_mux_regs == 0;
   for (unsigned i = 0; i < set->mux_count && !same_mux; i++) {
      same_mux = same_writes(&oa_mux_configs[set->first_mux + i].writes, mux,
                             config.n_mux_regs);
   }
   free(mux);
   return same && same_mux ? OA_STATUS_EXACT : OA_STATUS_REFUSED;
}

/* Removes a metric set from the kernel. Returns true if it was removed, or did
 * not exist.
 */
static bool
remove_config(const struct oa_kernel *kernel, uint64_t id)
{
   const int result =
      intel_ioctl(kernel->drm_fd, DRM_IOCTL_I915_PERF_REMOVE_CONFIG, &id);
   return result == 0 || errno == ENOENT;
}

enum oa_status
oa_config_privilege(const struct oa_kernel *kernel)
{
   /* Try to remove a set that cannot exist. The kernel checks permission before
    * it looks the id up, so the error tells us whether we have privilege.
    */
   if (remove_config(kernel, UINT64_MAX))
      return OA_STATUS_EXACT;
   return errno == EACCES ? OA_STATUS_DENIED : OA_STATUS_REFUSED;
}

uint64_t
oa_config_id(const struct oa_kernel *kernel, const char *guid)
{
   char file[sizeof("metrics//id") + OA_GUID_LENGTH];
   snprintf(file, sizeof(file), "metrics/%s/id", guid);
   return oa_kernel_read_number(kernel, file);
}

static uintptr_t
writes_pointer(const struct oa_write_list *list)
{
   return list->count ? (uintptr_t)&oa_register_writes[list->first] : 0;
}

enum oa_status
oa_config_upload(const struct oa_kernel *kernel,
                 const struct oa_metrics *metrics, int set)
{
   const struct oa_set *entry = &metrics->platform->sets[set];
   const struct oa_write_list *mux_writes = oa_set_mux_writes(metrics, set);
   if (!mux_writes)
      return OA_STATUS_REFUSED;

   const uint64_t id = oa_config_id(kernel, oa_string(entry->guid));
   if (id == 0 && oa_ran_out_of_descriptors())
      return OA_STATUS_NO_DESCRIPTORS;
   if (id) {
      const enum oa_status status = check_registers(kernel->drm_fd, id, entry);
      if (status != OA_STATUS_REFUSED)
         return status;
      if (!remove_config(kernel, id))
         return oa_status_of_errno(errno);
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
      return oa_status_of_errno(errno);
   return OA_STATUS_EXACT;
}

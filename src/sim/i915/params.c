/* SPDX-License-Identifier: MIT */

#include "i915/params.h"
#include "common/clock.h"
#include "gpu/registers.h"
#include "i915/configs.h"
#include "i915/scheduler.h"

#include <unistd.h>

static void
copy_string(const char *text, char *out, __kernel_size_t *length)
{
   if (out)
      strncpy(out, text, *length);
   *length = strlen(text);
}

int
params_version(struct file *file, void *data)
{
   struct drm_version *args = data;

   args->version_major = 1;
   args->version_minor = 6;
   args->version_patchlevel = 0;
   copy_string(device_kernel_driver(sim.device), args->name, &args->name_len);
   copy_string("20201103", args->date, &args->date_len);
   copy_string("Intel Graphics (simulated)", args->desc, &args->desc_len);
   return 0;
}

int
params_get_cap(struct file *file, void *data)
{
   struct drm_get_cap *args = data;

   switch (args->capability) {
   case DRM_CAP_PRIME:
      args->value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
      return 0;
   case DRM_CAP_SYNCOBJ:
   case DRM_CAP_TIMESTAMP_MONOTONIC:
      args->value = 1;
      return 0;
   case DRM_CAP_SYNCOBJ_TIMELINE:
      args->value = 0;
      return 0;
   default:
      return -EOPNOTSUPP;
   }
}

static int
topology_param(int param)
{
   if (sim.device->verx10 < 75)
      return -ENODEV;

   switch (param) {
   case I915_PARAM_SUBSLICE_TOTAL:
      return sim.subslices;
   case I915_PARAM_EU_TOTAL:
      return sim.eus;
   case I915_PARAM_SLICE_MASK:
      return BIT(sim.device->slices) - 1;
   default:
      return device_subslice_mask(sim.device);
   }
}

static int
scheduler_capabilities(void)
{
   if (sim.device->verx10 < 80)
      return 0;
   return I915_SCHEDULER_CAP_ENABLED | I915_SCHEDULER_CAP_PRIORITY |
          (sim.device->verx10 >= 90 ? I915_SCHEDULER_CAP_PREEMPTION : 0);
}

static int
param_value(int param)
{
   const struct device *device = sim.device;

   switch (param) {
   case I915_PARAM_CHIPSET_ID:
      return device->pci_id;
   case I915_PARAM_HAS_LLC:
      return (device->flags & DEVICE_LLC) != 0;
   case I915_PARAM_NUM_FENCES_AVAIL:
      return 16;
   case I915_PARAM_HAS_ALIASING_PPGTT:
      return device->verx10 >= 80 ? 2 : device->verx10 >= 60;
   case I915_PARAM_CMD_PARSER_VERSION:
      return device->verx10 / 10 == 7 ? 10 : 0;
   case I915_PARAM_MMAP_GTT_VERSION:
      return 4;
   case I915_PARAM_CS_TIMESTAMP_FREQUENCY:
      return device_timestamp_hz(device);
   case I915_PARAM_OA_TIMESTAMP_FREQUENCY:
      if (options.revision < 6)
         return -EINVAL;
      return device_timestamp_hz(device) * (device->verx10 > 120 ? 2 : 1);
   case I915_PARAM_REVISION:
      return device->revision;
   case I915_PARAM_HAS_BLT:
      return device_has_copy_engine(device);
   case I915_PARAM_HAS_SCHEDULER:
      return scheduler_capabilities();
   case I915_PARAM_HAS_CONTEXT_ISOLATION:
      return BIT(1 + device_has_copy_engine(device)) - 1;
   case I915_PARAM_PERF_REVISION:
      sim.tally.perf_ioctls++;
      return options.revision;
   case I915_PARAM_SUBSLICE_TOTAL:
   case I915_PARAM_EU_TOTAL:
   case I915_PARAM_SLICE_MASK:
   case I915_PARAM_SUBSLICE_MASK:
      return topology_param(param);
   case I915_PARAM_HAS_GEM:
   case I915_PARAM_HAS_EXECBUF2:
   case I915_PARAM_HAS_RELAXED_FENCING:
   case I915_PARAM_HAS_COHERENT_RINGS:
   case I915_PARAM_HAS_RELAXED_DELTA:
   case I915_PARAM_HAS_GEN7_SOL_RESET:
   case I915_PARAM_HAS_WAIT_TIMEOUT:
   case I915_PARAM_HAS_EXEC_NO_RELOC:
   case I915_PARAM_HAS_EXEC_HANDLE_LUT:
   case I915_PARAM_HAS_EXEC_SOFTPIN:
   case I915_PARAM_HAS_EXEC_ASYNC:
   case I915_PARAM_HAS_EXEC_FENCE:
   case I915_PARAM_HAS_EXEC_CAPTURE:
   case I915_PARAM_HAS_EXEC_BATCH_FIRST:
   case I915_PARAM_HAS_EXEC_FENCE_ARRAY:
   case I915_PARAM_HAS_GPU_RESET:
   case I915_PARAM_HAS_USERPTR_PROBE:
   case I915_PARAM_MMAP_VERSION:
      return 1;
   case I915_PARAM_HAS_BSD:
   case I915_PARAM_HAS_VEBOX:
   case I915_PARAM_HAS_RESOURCE_STREAMER:
   case I915_PARAM_HAS_EXEC_TIMELINE_FENCES:
      return 0;
   default:
      return -EINVAL;
   }
}

int
params_get(struct file *file, void *data)
{
   const struct drm_i915_getparam *args = data;
   int value = param_value(args->param);
   if (value < 0)
      return value;
   if (!user_memory_ok((uintptr_t)args->value, sizeof(value)))
      return -EFAULT;

   *args->value = value;
   return 0;
}

static int
answer(const struct drm_i915_query_item *item, const void *bytes, int size_B)
{
   if (item->length && item->length < size_B)
      return -EINVAL;
   if (item->length)
      memcpy(user_pointer(item->data_ptr), bytes, size_B);
   return size_B;
}

/* Fills in the maximum numbers of shader cores (EUs) and of their groups
 * (subslices and slices). The kernel reports those of the largest chip in the
 * family, even if this chip has fewer.
 */
static void
describe_largest_topology(struct drm_i915_query_topology_info *info)
{
   const struct device *device = sim.device;
   bool big_core = device->flags & DEVICE_LLC;

   info->max_slices = device->slices;
   info->max_subslices = device_max_subslices(device);
   info->max_eus_per_subslice = MAX(device->eus_per_subslice, 8);
   if (device->verx10 == 80 || device->verx10 == 90)
      info->max_slices = big_core ? 3 : 1;
}

static int
query_topology(const struct drm_i915_query_item *item)
{
   const struct device *device = sim.device;
   if (item->flags)
      return -EINVAL;
   if (device->verx10 < 75)
      return -ENODEV;

   struct drm_i915_query_topology_info head = {0};
   describe_largest_topology(&head);
   head.subslice_offset = head.subslice_stride = 1;
   head.eu_offset = 1 + head.max_slices;
   head.eu_stride = howmany(head.max_eus_per_subslice, 8);

   uint8_t bytes[64] = {0}, *masks = bytes + sizeof(head);
   uint64_t eu_mask = BIT(device->eus_per_subslice) - 1;
   memcpy(bytes, &head, sizeof(head));
   masks[0] = BIT(device->slices) - 1;
   memset(masks + 1, device_subslice_mask(device), device->slices);
   for (unsigned i = 0; i < sim.subslices; i++) {
      unsigned position = i / device->subslices_per_slice * head.max_subslices +
                          device_first_subslice(device) +
                          i % device->subslices_per_slice;
      memcpy(masks + head.eu_offset + position * head.eu_stride, &eu_mask,
             head.eu_stride);
   }

   return answer(item, bytes,
                 sizeof(head) + head.eu_offset +
                    head.max_slices * head.max_subslices * head.eu_stride);
}

static int
query_engines(const struct drm_i915_query_item *item)
{
   const struct drm_i915_query_engine_info head = {
      .num_engines = 1 + device_has_copy_engine(sim.device)};
   const struct drm_i915_engine_info engines[] = {
      {.engine.engine_class = I915_ENGINE_CLASS_RENDER},
      {.engine.engine_class = I915_ENGINE_CLASS_COPY},
   };
   uint8_t bytes[sizeof(head) + sizeof(engines)];

   memcpy(bytes, &head, sizeof(head));
   memcpy(bytes + sizeof(head), engines, sizeof(engines));
   return answer(item, bytes,
                 sizeof(head) + head.num_engines * sizeof(engines[0]));
}

static int
query_memory(const struct drm_i915_query_item *item)
{
   const struct drm_i915_query_memory_regions head = {.num_regions = 1};
   struct drm_i915_memory_region_info system = {0};
   uint8_t bytes[sizeof(head) + sizeof(system)];

   system.probed_size = system.unallocated_size =
      (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
   memcpy(bytes, &head, sizeof(head));
   memcpy(bytes + sizeof(head), &system, sizeof(system));
   return answer(item, bytes, sizeof(bytes));
}

static int
query_item(struct drm_i915_query_item *item)
{
   if (item->length < 0)
      return -EINVAL;
   if (!user_memory_ok(item->data_ptr, item->length))
      return -EFAULT;

   switch (item->query_id) {
   case DRM_I915_QUERY_TOPOLOGY_INFO:
      return query_topology(item);
   case DRM_I915_QUERY_GEOMETRY_SUBSLICES:
      return sim.device->verx10 > 120 ? query_topology(item) : -ENODEV;
   case DRM_I915_QUERY_HWCONFIG_BLOB:
      return -ENODEV;
   case DRM_I915_QUERY_ENGINE_INFO:
      return query_engines(item);
   case DRM_I915_QUERY_PERF_CONFIG:
      return options.revision >= 2 ? config_query(item) : -EINVAL;
   case DRM_I915_QUERY_MEMORY_REGIONS:
      return query_memory(item);
   default:
      return -EINVAL;
   }
}

int
params_query(struct file *file, void *data)
{
   const struct drm_i915_query *args = data;
   struct drm_i915_query_item *items = user_pointer(args->items_ptr);
   if (args->flags)
      return -EINVAL;
   if (!user_memory_ok(args->items_ptr, args->num_items * sizeof(*items)))
      return -EFAULT;

   for (uint32_t i = 0; i < args->num_items; i++) {
      if (items[i].query_id == 0)
         return -EINVAL;
      items[i].length = query_item(&items[i]);
   }
   return 0;
}

int
params_aperture(struct file *file, void *data)
{
   struct drm_i915_gem_get_aperture *args = data;
   args->aper_size = args->aper_available_size =
      MIN(device_address_space_B(sim.device), BIT(32));
   return 0;
}

int
params_read_register(struct file *file, void *data)
{
   struct drm_i915_reg_read *args = data;
   if ((args->offset & ~(uint64_t)I915_REG_READ_8B_WA) != REG_TIMESTAMP)
      return -EINVAL;

   scheduler_catch_up();
   args->val = clock_timestamp_register(gpu.now_ns);
   return 0;
}

/* SPDX-License-Identifier: MIT */

#include "features.h"

#include <stdio.h>
#include <string.h>

#include "capture/hash.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

struct request {
   struct device *device;
   const struct instance *instance;
   VkPhysicalDevice physical;
   VkDeviceCreateInfo *info;
   struct copies *copies;

   /* The highest Vulkan version that both the program and the device support.
    */
   uint32_t api_version;

   VkExtensionProperties *extensions;
   uint32_t extension_count;
   VkDriverId driver;
};

static bool
wants(const struct spool_session *session, const char *symbol)
{
   for (uint32_t i = 0; i < session->metric_count; i++) {
      if (strcmp(session->metrics[i].symbol, symbol) == 0)
         return true;
   }
   return false;
}

static void
list_extensions(struct request *request)
{
   const PFN_vkEnumerateDeviceExtensionProperties list =
      request->instance->next.vkEnumerateDeviceExtensionProperties;
   uint32_t count = 0;
   if (request->instance->has_properties2 &&
       list(request->physical, NULL, &count, NULL) == VK_SUCCESS &&
       (request->extensions = copies_alloc(request->copies, count,
                                           sizeof(VkExtensionProperties))) &&
       list(request->physical, NULL, &count, request->extensions) >= VK_SUCCESS)
      request->extension_count = count;
}

static bool
has_extension(const struct request *request, const char *name)
{
   for (uint32_t i = 0; i < request->extension_count; i++) {
      if (strcmp(request->extensions[i].extensionName, name) == 0)
         return true;
   }
   return false;
}

static bool
enable_extension(const struct request *request, const char *name)
{
   return has_extension(request, name) &&
          names_add(request->copies, &request->info->ppEnabledExtensionNames,
                    &request->info->enabledExtensionCount, name);
}

static bool
is_tiler(const VkPhysicalDeviceProperties *properties)
{
   /* These are the vendor ids of the makers of tile-based GPUs: Imagination,
    * Apple, Arm, Broadcom and Qualcomm. VK_VENDOR_ID_MESA is listed because
    * Mesa's driver for Apple's GPUs reports it. Mesa's software driver lavapipe
    * reports it too, so CPU devices are excluded below.
    */
   static const uint32_t vendors[] = {0x1010, 0x106b, 0x13b5,
                                      0x14e4, 0x5143, VK_VENDOR_ID_MESA};
   bool is_listed = false;
   for (size_t i = 0; i < COUNT(vendors); i++)
      is_listed |= properties->vendorID == vendors[i];
   return is_listed && properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
}

static void
identify(struct request *request)
{
   const struct instance_functions *next = &request->instance->next;
   struct device *device = request->device;
   VkPhysicalDeviceDriverProperties driver = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
   VkPhysicalDeviceIDProperties ids = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
   VkPhysicalDeviceProperties2 all = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};

   if (has_extension(request, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
      all.pNext = &driver;
   if (request->api_version >= VK_API_VERSION_1_1) {
      ids.pNext = all.pNext;
      all.pNext = &ids;
   }
   const PFN_vkGetPhysicalDeviceProperties2 get =
      request->instance->api_version >= VK_API_VERSION_1_1
         ? next->vkGetPhysicalDeviceProperties2
         : next->vkGetPhysicalDeviceProperties2KHR;
   if (all.pNext && get)
      get(request->physical, &all);

   const uint32_t version = device->properties.apiVersion;
   snprintf(device->driver, sizeof(device->driver), "Vulkan %u.%u.%u%s%.80s",
            VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
            VK_API_VERSION_PATCH(version), driver.driverInfo[0] ? " " : "",
            driver.driverInfo);
   device->key = hash_bytes(0, ids.deviceUUID, sizeof(ids.deviceUUID));
   device->is_software =
      device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
   device->is_tiler = is_tiler(&device->properties);
   request->driver = driver.driverID;
}

static void
list_families(const struct request *request)
{
   const PFN_vkGetPhysicalDeviceQueueFamilyProperties list =
      request->instance->next.vkGetPhysicalDeviceQueueFamilyProperties;
   const VkDeviceCreateInfo *info = request->info;
   uint32_t count = 0;
   list(request->physical, &count, NULL);
   VkQueueFamilyProperties *all =
      copies_alloc(request->copies, count, sizeof(*all));
   if (!all)
      return;
   list(request->physical, &count, all);

   /* A device made of several GPUs gets no queries, because a query has no
    * single result on it.
    */
   const VkDeviceGroupDeviceCreateInfo *group = chain_find(
      info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
   const bool is_one_gpu = !group || group->physicalDeviceCount <= 1;

   for (uint32_t i = 0; i < count; i++) {
      const uint32_t bits = is_one_gpu ? all[i].timestampValidBits : 0;
      struct family *family = array_push(&request->device->families);
      if (!family)
         return;
      *family = (struct family){
         .timestamp_mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX,
         .can_copy_queries =
            all[i].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT),
      };
      for (uint32_t j = 0; j < info->queueCreateInfoCount; j++) {
         if (info->pQueueCreateInfos[j].queueFamilyIndex == i)
            family->queue_count += info->pQueueCreateInfos[j].queueCount;
      }
   }
}

/* Adds a feature to the request to create a device. The feature is the VkBool32
 * at `offset_B` in the structure of the given type, in the pNext chain of
 * request->info. A chain may hold each feature only once
 * (VUID-VkDeviceCreateInfo-pNext-02830), so if the program has passed that
 * structure, a changed copy replaces it. Returns false on failure.
 */
static bool
enable_feature(const struct request *request, VkStructureType type,
               size_t offset_B)
{
   const char *given = chain_find(request->info->pNext, type);
   if (given && *(const VkBool32 *)(given + offset_B))
      return true;
   char *copy = chain_edit(request->copies, &request->info->pNext, type);
   if (copy)
      *(VkBool32 *)(copy + offset_B) = VK_TRUE;
   return copy;
}

static bool
enable_statistics(const struct request *request)
{
   VkDeviceCreateInfo *info = request->info;
   VkPhysicalDeviceFeatures supported;
   request->instance->next.vkGetPhysicalDeviceFeatures(request->physical,
                                                       &supported);
   if (!supported.pipelineStatisticsQuery)
      return false;
   if (chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2))
      return enable_feature(
         request, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
         offsetof(VkPhysicalDeviceFeatures2, features.pipelineStatisticsQuery));

   VkPhysicalDeviceFeatures *copy =
      copies_alloc(request->copies, 1, sizeof(*copy));
   if (!copy)
      return false;
   if (info->pEnabledFeatures)
      *copy = *info->pEnabledFeatures;
   copy->pipelineStatisticsQuery = VK_TRUE;
   info->pEnabledFeatures = copy;
   return true;
}

static bool
enable_host_reset(const struct request *request)
{
   const VkStructureType of_1_2 =
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
   if (request->api_version < VK_API_VERSION_1_2 &&
       !enable_extension(request, VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME))
      return false;
   if (chain_find(request->info->pNext, of_1_2))
      return enable_feature(
         request, of_1_2,
         offsetof(VkPhysicalDeviceVulkan12Features, hostQueryReset));
   return enable_feature(
      request, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES,
      offsetof(VkPhysicalDeviceHostQueryResetFeatures, hostQueryReset));
}

static bool
enable_calibration(const struct request *request)
{
   const PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT list =
      request->instance->next.vkGetPhysicalDeviceCalibrateableTimeDomainsEXT;
   const char *name = VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME;
   VkTimeDomainEXT domains[16];
   uint32_t count = COUNT(domains);
   if (!list || !has_extension(request, name) ||
       list(request->physical, &count, domains) < VK_SUCCESS)
      return false;

   unsigned found = 0;
   for (uint32_t i = 0; i < count; i++)
      found += domains[i] == VK_TIME_DOMAIN_DEVICE_EXT ||
               domains[i] == VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT;
   return found == 2 && enable_extension(request, name);
}

/* Enables the extension that gives the compiler's statistics for each shader,
 * but only on drivers where that is known to be harmless. Vulkan lets a driver
 * bypass its pipeline cache when statistics are requested, and the extra
 * compiles would slow frames down. In Mesa 25.0, the drivers radv and v3dv
 * change their behaviour on such a request, while Intel's anv and hasvk do not.
 * NVIDIA's driver 580 was seen to keep using its cache.
 */
static bool
enable_shader_statistics(const struct request *request)
{
   return (request->driver == VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA ||
           request->driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY) &&
          enable_extension(
             request, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME) &&
          enable_feature(
             request,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
             offsetof(VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR,
                      pipelineExecutableInfo));
}

struct features
features_request(struct device *device, const struct instance *instance,
                 VkPhysicalDevice physical, VkDeviceCreateInfo *info,
                 struct copies *copies)
{
   const struct spool_session *session = device->session;
   instance->next.vkGetPhysicalDeviceProperties(physical, &device->properties);
   instance->next.vkGetPhysicalDeviceMemoryProperties(physical,
                                                      &device->memory);
   device->wants_counts = wants(session, "vertices") ||
                          wants(session, "primitives") ||
                          wants(session, "fragments");

   const uint32_t version = device->properties.apiVersion;
   struct request request = {
      .device = device,
      .instance = instance,
      .physical = physical,
      .info = info,
      .copies = copies,
      .api_version =
         version < instance->api_version ? version : instance->api_version,
   };
   list_extensions(&request);
   identify(&request);
   list_families(&request);

   struct features features = {.host_reset_is_core =
                                  request.api_version >= VK_API_VERSION_1_2};
   features.statistics = device->wants_counts && enable_statistics(&request);
   features.host_reset = enable_host_reset(&request);
   features.calibration = enable_calibration(&request);
   features.shader_statistics = session->options.level != SPOOL_FRAME &&
                                enable_shader_statistics(&request);
   return features;
}

void
features_apply(struct device *device, const struct features *features)
{
   const struct spool_session *session = device->session;
   const struct device_functions *next = &device->next;
   device->counts_fragments =
      features->statistics && wants(session, "fragments");
   device->counts_geometry =
      features->statistics &&
      (wants(session, "vertices") || wants(session, "primitives"));
   device->has_shader_statistics =
      features->shader_statistics && next->vkGetPipelineExecutableStatisticsKHR;
   if (features->calibration)
      device->read_clocks = next->vkGetCalibratedTimestampsEXT;
   if (features->host_reset)
      device->reset_queries = features->host_reset_is_core
                                 ? next->vkResetQueryPool
                                 : next->vkResetQueryPoolEXT;

   /* A transfer or video queue has no command to reset a query. Unless the CPU
    * can reset queries instead, clear timestamp_mask, which makes the layer add
    * no queries on that queue family.
    */
   ARRAY_FOR_EACH(family, &device->families) {
      if (!family->can_copy_queries && !device->reset_queries)
         family->timestamp_mask = 0;
   }
}

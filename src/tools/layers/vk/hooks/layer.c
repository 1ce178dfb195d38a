/* SPDX-License-Identifier: MIT */

/* The loader's entry point, and the making and destroying of instances. */

#include <link.h>
#include <string.h>

#include "layers/apis.h"
#include "layers/vk/state/chain.h"
#include "devices.h"
#include "hook.h"

extern const struct hook *const __start_vk_hooks[], *const __stop_vk_hooks[];

static PFN_vkVoidFunction
find_hook(const char *name)
{
   for (const struct hook *const *hook = __start_vk_hooks;
        hook != __stop_vk_hooks; hook++) {
      if (strcmp((*hook)->name, name) == 0)
         return (*hook)->function;
   }
   return NULL;
}

/* Chooses the address to give the program for the Vulkan function `name`.
 * `next` is the next layer's or the driver's version. The result is our own
 * version (hook) if we have one and `is_measured` is true, and otherwise
 * `next`. If `next` is NULL the result is always NULL, because programs take a
 * non-NULL address as proof that the function is supported.
 */
static PFN_vkVoidFunction
wrap(const char *name, PFN_vkVoidFunction next, bool is_measured)
{
   const PFN_vkVoidFunction hook = next && is_measured ? find_hook(name) : NULL;
   return hook ? hook : next;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL
get_device_function(VkDevice handle, const char *name)
{
   if (strcmp(name, "vkGetDeviceProcAddr") == 0)
      return (PFN_vkVoidFunction)get_device_function;
   if (strcmp(name, "vkDestroyDevice") == 0)
      return (PFN_vkVoidFunction)devices_destroy;

   const struct device *device = device_of(handle);
   return wrap(name, device->next.vkGetDeviceProcAddr(handle, name),
               device->is_measured);
}

static int
is_preloaded_layer(struct dl_phdr_info *library, size_t size_B, void *unused)
{
   return strstr(library->dlpi_name, SPOOL_PRELOADED_LIBRARY) != NULL;
}

/* Whether to profile a Vulkan instance. An instance created by zink, Mesa's GL
 * driver on top of Vulkan, is not profiled if our library that intercepts GL
 * calls is loaded, because that library already measures the same work.
 */
static bool
is_measured(const VkApplicationInfo *program)
{
   const bool is_zink = program && program->pEngineName &&
                        strcmp(program->pEngineName, "mesa zink") == 0;
   return session_get() &&
          !(is_zink && dl_iterate_phdr(is_preloaded_layer, NULL));
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_instance(const VkInstanceCreateInfo *info,
                const VkAllocationCallbacks *allocator, VkInstance *handle)
{
   VkLayerInstanceCreateInfo *link = (void *)info;
   do
      link = (void *)chain_find(link->pNext,
                                VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
   while (link && link->function != VK_LAYER_LINK_INFO);
   struct instance *instance = link ? instance_new() : NULL;
   if (!instance)
      return link ? VK_ERROR_OUT_OF_HOST_MEMORY
                  : VK_ERROR_INITIALIZATION_FAILED;

   const PFN_vkGetInstanceProcAddr get =
      link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
   link->u.pLayerInfo = link->u.pLayerInfo->pNext;
   instance->is_measured = is_measured(info->pApplicationInfo);
   instance->api_version =
      info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;

   /* Enable VK_KHR_get_physical_device_properties2, on which all device
    * extensions that the layer uses depend. It is part of Vulkan 1.1, and the
    * loader provides it for any driver.
    */
   struct copies copies = {0};
   VkInstanceCreateInfo changed = *info;
   instance->has_properties2 =
      instance->api_version >= VK_API_VERSION_1_1 ||
      (instance->is_measured &&
       names_add(&copies, &changed.ppEnabledExtensionNames,
                 &changed.enabledExtensionCount,
                 VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME));
   const VkResult result =
      ((PFN_vkCreateInstance)get(NULL, "vkCreateInstance"))(&changed, allocator,
                                                            handle);
   copies_free(&copies);
   if (result != VK_SUCCESS) {
      registration_withdraw(&instance->registration);
      return result;
   }

#define LOAD(name)                                                             \
   instance->next.name = (__typeof__(instance->next.name))get(*handle, #name)
   LOAD(vkDestroyInstance);
   LOAD(vkEnumerateDeviceExtensionProperties);
   LOAD(vkGetPhysicalDeviceCalibrateableTimeDomainsEXT);
   LOAD(vkGetPhysicalDeviceFeatures);
   LOAD(vkGetPhysicalDeviceMemoryProperties);
   LOAD(vkGetPhysicalDeviceProperties);
   LOAD(vkGetPhysicalDeviceProperties2);
   LOAD(vkGetPhysicalDeviceProperties2KHR);
   LOAD(vkGetPhysicalDeviceQueueFamilyProperties);
   instance->next.vkGetInstanceProcAddr = get;
   instance->handle = *handle;
   registration_publish(&instance->registration, *handle);
   return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL
destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
   if (!handle)
      return;
   struct instance *instance = instance_of(handle);
   const PFN_vkDestroyInstance destroy = instance->next.vkDestroyInstance;
   devices_abandon(instance);
   registration_withdraw(&instance->registration);
   destroy(handle, allocator);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL
get_instance_function(VkInstance handle, const char *name)
{
   static const struct hook always[] = {
      {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)get_instance_function},
      {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_function},
      {"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
      {"vkDestroyInstance", (PFN_vkVoidFunction)destroy_instance},
      {"vkCreateDevice", (PFN_vkVoidFunction)devices_create},
      {"vkDestroyDevice", (PFN_vkVoidFunction)devices_destroy},
   };
   for (size_t i = 0; i < sizeof(always) / sizeof(always[0]); i++) {
      if (strcmp(always[i].name, name) == 0)
         return always[i].function;
   }

   /* Offer our versions of the device functions here too, because older Vulkan
    * loaders look up those of VK_EXT_debug_utils through
    * vkGetInstanceProcAddr().
    */
   const struct instance *instance = handle ? instance_of(handle) : NULL;
   return instance
             ? wrap(name, instance->next.vkGetInstanceProcAddr(handle, name),
                    instance->is_measured)
             : NULL;
}

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface)
{
   if (interface->loaderLayerInterfaceVersion < 2)
      return VK_ERROR_INITIALIZATION_FAILED;
   interface->loaderLayerInterfaceVersion = 2;
   interface->pfnGetInstanceProcAddr = get_instance_function;
   interface->pfnGetDeviceProcAddr = get_device_function;
   interface->pfnGetPhysicalDeviceProcAddr = NULL;
   if (session_get())
      session_get()->has_layer[LAYER_API_VULKAN] = true;
   return VK_SUCCESS;
}

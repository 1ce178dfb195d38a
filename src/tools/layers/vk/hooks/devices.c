/* SPDX-License-Identifier: MIT */

#include "devices.h"

#include <unistd.h>

#include "layers/vk/providers/frames.h"
#include "layers/vk/providers/own_objects.h"
#include "layers/vk/providers/rows.h"
#include "layers/vk/providers/submission.h"
#include "layers/vk/state/features.h"
#include "hook.h"

static VkLayerDeviceCreateInfo *
find_link(const VkDeviceCreateInfo *info, VkLayerFunction function)
{
   const VkLayerDeviceCreateInfo *link = (const void *)info;
   do
      link =
         chain_find(link->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
   while (link && link->function != function);
   return (VkLayerDeviceCreateInfo *)link;
}

static PFN_vkVoidFunction
load(const struct instance *instance, PFN_vkGetDeviceProcAddr get,
     VkDevice handle, const char *name)
{
   /* VK_EXT_debug_utils is an instance extension that has device functions. If
    * vkGetDeviceProcAddr() (`get`) does not find one of those, ask
    * vkGetInstanceProcAddr() for it.
    */
   const PFN_vkVoidFunction function = get(handle, name);
   return !function && strstr(name, "DebugUtils")
             ? instance->next.vkGetInstanceProcAddr(instance->handle, name)
             : function;
}

static void
load_functions(struct device *device, const struct instance *instance,
               PFN_vkGetDeviceProcAddr get)
{
#define NAME_AND_PLACE(name, ...)                                              \
   {#name, offsetof(struct device_functions, name)},
   static const struct {
      const char *name;
      size_t offset_B;
   } all[] = {EACH_DEVICE_COMMAND(NAME_AND_PLACE)};

   for (size_t i = 0; i < sizeof(all) / sizeof(all[0]); i++) {
      const PFN_vkVoidFunction function =
         load(instance, get, device->handle, all[i].name);
      memcpy((char *)&device->next + all[i].offset_B, &function,
             sizeof(function));
   }
   device->next.vkGetDeviceProcAddr = get;
}

static void
finish_with_main_thread(void *unused)
{
   frames_finish_process();
}

static void
finish_at_exit(void)
{
   atexit(frames_finish_process);
}

/* Arranges for the last measurements to be written in exit(), since many
 * programs never destroy their device. The driver must still be working then.
 * So on the main thread this also registers a thread-local destructor, which
 * exit() runs before any of the driver's atexit() handlers.
 */
static void
watch_for_the_end(void)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;
   static bool watches_main_thread;
   pthread_once(&once, finish_at_exit);
   if (gettid() == getpid() && !watches_main_thread) {
      watches_main_thread = true;
      __cxa_thread_atexit_impl(finish_with_main_thread, NULL, &once);
   }
}

VKAPI_ATTR VkResult VKAPI_CALL
devices_create(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
               const VkAllocationCallbacks *allocator, VkDevice *handle)
{
   const struct instance *instance = instance_of(physical);
   VkLayerDeviceCreateInfo *link = find_link(info, VK_LAYER_LINK_INFO);
   const VkLayerDeviceCreateInfo *callback =
      find_link(info, VK_LOADER_DATA_CALLBACK);
   if (!instance || !link || !callback)
      return VK_ERROR_INITIALIZATION_FAILED;
   struct device *device = device_new();
   if (!device)
      return VK_ERROR_OUT_OF_HOST_MEMORY;

   const VkLayerDeviceLink *next = link->u.pLayerInfo;
   const PFN_vkCreateDevice create =
      (PFN_vkCreateDevice)next->pfnNextGetInstanceProcAddr(instance->handle,
                                                           "vkCreateDevice");
   link->u.pLayerInfo = next->pNext;
   device->instance = instance;
   device->is_measured = instance->is_measured;
   device->session = session_get();
   device->set_loader_data = callback->u.pfnSetDeviceLoaderData;

   struct copies copies = {0};
   VkDeviceCreateInfo changed = *info;
   struct features features = {0};
   if (device->is_measured)
      features =
         features_request(device, instance, physical, &changed, &copies);
   VkResult result = create(physical, &changed, allocator, handle);
   copies_free(&copies);

   /* If a feature or extension was refused, it may be one that the layer added,
    * so try again with the program's own request.
    */
   if (device->is_measured && (result == VK_ERROR_FEATURE_NOT_PRESENT ||
                               result == VK_ERROR_EXTENSION_NOT_PRESENT)) {
      features = (struct features){0};
      link->u.pLayerInfo = next->pNext;
      result = create(physical, info, allocator, handle);
   }
   if (result != VK_SUCCESS) {
      free(device->families.items);
      registration_withdraw(&device->registration);
      return result;
   }

   device->handle = *handle;
   load_functions(device, instance, next->pfnNextGetDeviceProcAddr);
   if (device->is_measured) {
      features_apply(device, &features);
      watch_for_the_end();
   }
   registration_publish(&device->registration, *handle);
   return VK_SUCCESS;
}

static void
clear(struct device *device)
{
   for (struct queue *queue = device->queues, *next; queue; queue = next) {
      next = queue->next;
      rows_clear(queue);
      submissions_free_spares(queue);
      own_objects_destroy(queue);
      free(queue);
   }
   device->queues = NULL;
   command_pools_clear(device);
   recordings_free_spares(device);
   query_blocks_destroy_all(device);
   pipelines_clear(device);
   for (unsigned table = 0; table < TABLE_COUNT; table++)
      id_map_clear(&device->tables[table]);
   id_map_clear(&device->fences);
   id_map_clear(&device->semaphores);
   free(device->unreported_builds.items);
   free(device->families.items);
}

VKAPI_ATTR void VKAPI_CALL
devices_destroy(VkDevice handle, const VkAllocationCallbacks *allocator)
{
   if (!handle)
      return;
   struct device *device = device_of(handle);
   const PFN_vkDestroyDevice destroy = device->next.vkDestroyDevice;
   if (device->is_measured)
      frames_finish_device(device);

   queues_lock();
   if (device->is_measured)
      clear(device);
   registration_withdraw(&device->registration);
   queues_unlock();
   destroy(handle, allocator);
}

void
devices_abandon(const struct instance *instance)
{
   for (struct device *device = NULL; (device = device_next(device));) {
      if (device->instance != instance)
         continue;
      frames_finish_device(device);
      queues_lock();
      device->is_measured = false;
      queues_unlock();
   }
}

static void
add_queue(struct device *device, VkQueue handle, uint32_t family,
          uint32_t index)
{
   queues_lock();
   queue_add(device, handle, family, index);
   queues_unlock();
}

AFTER_HOOK(vkGetDeviceQueue,
           add_queue(owner, *pQueue, queueFamilyIndex, queueIndex))
AFTER_HOOK(vkGetDeviceQueue2,
           add_queue(owner, *pQueue, pQueueInfo->queueFamilyIndex,
                     pQueueInfo->queueIndex))

/* SPDX-License-Identifier: MIT */

/* The hooks for vkCreateDevice() and vkDestroyDevice(). */

#pragma once

#include "layers/vk/state/device.h"

VKAPI_ATTR VkResult VKAPI_CALL
devices_create(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
               const VkAllocationCallbacks *allocator, VkDevice *handle);

VKAPI_ATTR void VKAPI_CALL
devices_destroy(VkDevice handle, const VkAllocationCallbacks *allocator);

/* Writes the last measurements of the devices that the program has failed to
 * destroy before their instance. At exit it would be too late, because the
 * loader unloads the driver with the instance.
 */
void devices_abandon(const struct instance *instance);

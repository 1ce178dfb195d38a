/* SPDX-License-Identifier: MIT */

/* vkCreateDevice() and vkDestroyDevice(). */

#pragma once

#include "layers/vk/state/dispatch.h"

VKAPI_ATTR VkResult VKAPI_CALL
devices_create(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
               const VkAllocationCallbacks *allocator, VkDevice *handle);

VKAPI_ATTR void VKAPI_CALL
devices_destroy(VkDevice handle, const VkAllocationCallbacks *allocator);

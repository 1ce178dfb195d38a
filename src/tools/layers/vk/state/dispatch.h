/* SPDX-License-Identifier: MIT */

/* Tables of pointers to the Vulkan functions to which our layer forwards calls:
 * those of the next layer, or of the driver if there is none. gen_dispatch.py
 * generates the members from Khronos's API registry, vk.xml. A pointer is NULL
 * if its extension is not enabled.
 */

#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "vk_dispatch.inc"

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a member. */
#define DECLARE_FUNCTION(name, type, parameters, ...)                          \
   type(VKAPI_PTR *name) parameters;
/* NOLINTEND(bugprone-macro-parentheses) */

struct instance_functions {
   EACH_INSTANCE_COMMAND(DECLARE_FUNCTION)
};

struct device_functions {
   EACH_DEVICE_COMMAND(DECLARE_FUNCTION)
};

/* Converts a non-dispatchable Vulkan handle, such as a VkBuffer, to an integer.
 * The cast is needed because these handles are pointers in a 64-bit program,
 * and 64-bit integers in a 32-bit one.
 */
#define HANDLE_ID(handle) ((uint64_t)(handle))

/* Returns a key that identifies the instance or device to which a dispatchable
 * Vulkan handle belongs. The key is the first word of the object, which is the
 * address of the loader's dispatch table. An instance shares that address with
 * its physical devices, and a device with its queues and command buffers.
 */
static inline void *
dispatch_key(const void *handle)
{
   return *(void *const *)handle;
}

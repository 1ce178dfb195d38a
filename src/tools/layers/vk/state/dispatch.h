/* SPDX-License-Identifier: MIT */

/* The functions of the next layer, or of the driver. gen_dispatch.py lists them
 * from vk.xml. A function is NULL if its extension is not enabled.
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

/* Converts a non-dispatchable handle to an integer. Such a handle is a pointer
 * in a 64-bit program, and a 64-bit integer in a 32-bit one.
 */
#define HANDLE_ID(handle) ((uint64_t)(handle))

/* Returns the address of the loader's dispatch table, with which each
 * dispatchable object starts. An instance shares that address with its physical
 * devices, and a device with its queues and command buffers.
 */
static inline void *
dispatch_key(const void *handle)
{
   return *(void *const *)handle;
}

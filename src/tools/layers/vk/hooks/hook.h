/* SPDX-License-Identifier: MIT */

/*
 * Macros that define the layer's hooks, the functions that intercept Vulkan
 * commands. Each defines a hook for a command and for each of its aliases, with
 * the parameters that vk.xml gives it, and lists them for layer.c to hand to
 * the loader. A command without a hook goes straight to the next layer, at no
 * cost.
 *
 * The statements that are passed to a macro can use the command's parameters,
 * `call` (its name), and `owner` (its struct device).
 */

#pragma once

#include "layers/vk/state/command_buffers.h"

struct hook {
   const char *name;
   PFN_vkVoidFunction function;
};

/* Starts the definition of a hook, the layer's replacement for the Vulkan
 * function `name`. It also lists the hook in the linker section vk_hooks, where
 * layer.c looks hooks up by name. The hook is exported with a symbol such as
 * "vkCmdDraw.layer", so that a sampled call stack shows which Vulkan function
 * the program called even if this library is stripped.
 */
#define DEFINE_HOOK(name, type, parameters)                                    \
   EXPORTED VKAPI_ATTR type VKAPI_CALL layer_##name parameters __asm__(        \
      #name ".layer");                                                         \
   static const struct hook hook_##name = {#name,                              \
                                           (PFN_vkVoidFunction)layer_##name};  \
   __attribute__((                                                             \
      used,                                                                    \
      section("vk_hooks"))) static const struct hook *const entry_##name =     \
      &hook_##name;                                                            \
   VKAPI_ATTR type VKAPI_CALL layer_##name parameters

#define FIRST_OF(first, ...) first
#define FIRST(...)           FIRST_OF(__VA_ARGS__, )
#define UNPACK(...)          __VA_ARGS__

#define START_HOOK(name, of_call)                                              \
   __attribute__((unused)) const char *const call = #name;                     \
   struct device *const owner = (of_call)

/* Hooks a Vulkan command, and runs the given statements before calling the next
 * layer.
 */
#define BEFORE_HOOK(command, ...) EACH_##command(BEFORE_ONE, __VA_ARGS__)
#define BEFORE_ONE(name, type, parameters, arguments, ...)                     \
   DEFINE_HOOK(name, type, parameters)                                         \
   {                                                                           \
      START_HOOK(name, device_of(FIRST arguments));                            \
      __VA_ARGS__;                                                             \
      return owner->next.name arguments;                                       \
   }

/* Hooks a Vulkan command that returns nothing, and runs the given statements
 * after calling the next layer.
 */
#define AFTER_HOOK(command, ...) EACH_##command(AFTER_ONE, __VA_ARGS__)
#define AFTER_ONE(name, type, parameters, arguments, ...)                      \
   DEFINE_HOOK(name, type, parameters)                                         \
   {                                                                           \
      START_HOOK(name, device_of(FIRST arguments));                            \
      owner->next.name arguments;                                              \
      __VA_ARGS__;                                                             \
   }

/* Hooks a Vulkan command that returns a VkResult. `before` runs before the next
 * layer is called. The remaining statements run afterwards, and find the
 * VkResult in `result`.
 */
#define RESULT_HOOK(command, before, ...)                                      \
   EACH_##command(RESULT_ONE, before, __VA_ARGS__)
#define RESULT_ONE(name, type, parameters, arguments, before, ...)             \
   DEFINE_HOOK(name, type, parameters)                                         \
   {                                                                           \
      START_HOOK(name, device_of(FIRST arguments));                            \
      before;                                                                  \
      VkResult result = owner->next.name arguments;                            \
      __VA_ARGS__;                                                             \
      return result;                                                           \
   }

/* Hooks a Vulkan command, and runs the given statements after it has returned
 * VK_SUCCESS.
 */
#define SUCCESS_HOOK(command, ...)                                             \
   EACH_##command(                                                             \
      RESULT_ONE, , if (result == VK_SUCCESS) { __VA_ARGS__; })

/* Hooks a Vulkan command with `function`, which must call the next layer
 * itself. It gets the struct device, the command's name, the next layer's
 * function, and the command's arguments.
 */
#define FUNCTION_HOOK(command, function) EACH_##command(FUNCTION_ONE, function)
#define FUNCTION_ONE(name, type, parameters, arguments, function)              \
   DEFINE_HOOK(name, type, parameters)                                         \
   {                                                                           \
      START_HOOK(name, device_of(FIRST arguments));                            \
      const VkResult result =                                                  \
         function(owner, call, owner->next.name, UNPACK arguments);            \
      __asm__ volatile(""); /* No tail call: stack samples need this frame. */ \
      return result;                                                           \
   }

/* Hooks a vkCmd command, and runs the statements `before` and `after` around
 * the call of the next layer. They find the struct command_buffer in
 * `recorded`. They are skipped if the layer had no memory to track that
 * buffer's commands.
 */
#define RECORD_HOOK(command, before, after)                                    \
   EACH_##command(RECORD_ONE, before, after)
#define RECORD_ONE(name, type, parameters, arguments, before, after)           \
   DEFINE_HOOK(name, type, parameters)                                         \
   {                                                                           \
      struct command_buffer *const recorded =                                  \
         command_buffer_of(commandBuffer);                                     \
      START_HOOK(name, recorded->device);                                      \
      if (recorded->recording) {                                               \
         before;                                                               \
      }                                                                        \
      owner->next.name arguments;                                              \
      if (recorded->recording) {                                               \
         after;                                                                \
      }                                                                        \
   }

/* SPDX-License-Identifier: MIT */

/*
 * Hooks for extension functions. These have no entry in the loader's dispatch
 * table. A program gets them from clGetExtensionFunctionAddress*(), so the
 * layer intercepts that and returns the address of its hook.
 */

#include <CL/cl_ext.h>
#include <string.h>

#include "layers/cl/state/devices.h"
#include "hooks.h"
#include "memory_hook.h"

#define FOR_EACH_EXTENSION(X)                                                  \
   X(clCreateCommandQueueWithPropertiesKHR)                                    \
   X(clEnqueueCommandBufferKHR)                                                \
   X(clEnqueueMemcpyINTEL)                                                     \
   X(clEnqueueMemFillINTEL)                                                    \
   X(clEnqueueMemsetINTEL)                                                     \
   X(clEnqueueMigrateMemINTEL)

enum extension {
#define NUMBER(call) EXTENSION_##call,
   FOR_EACH_EXTENSION(NUMBER)
#undef NUMBER
   EXTENSION_COUNT
};

struct platform {
   void *functions[EXTENSION_COUNT];
};

static struct id_map platforms;

/* The runtime's implementation of each extension function, from the program's
 * latest lookup on any platform. A hook forwards to it if it cannot tell which
 * platform its call is for.
 */
static void *latest_functions[EXTENSION_COUNT];

static void *
function_of_platform(cl_platform_id handle, enum extension extension)
{
   layer_lock();
   const struct platform *platform = id_map_find(&platforms, (uintptr_t)handle);
   void *function = platform && platform->functions[extension]
                       ? platform->functions[extension]
                       : latest_functions[extension];
   layer_unlock();
   return function;
}

static void *
function_of_queue(cl_command_queue handle, enum extension extension)
{
   layer_lock();
   const struct queue *queue = queue_find(handle);
   cl_platform_id platform = queue ? queue->platform : NULL;
   layer_unlock();
   return function_of_platform(platform, extension);
}

#define REAL(call, queue)                                                      \
   ((call##_fn)function_of_queue(queue, EXTENSION_##call))
#define HOOK(call, ...) DEFINE_MEMORY_HOOK(call, REAL(call, queue), __VA_ARGS__)

HOOK(clEnqueueMemcpyINTEL,
     (cl_bool blocking, void *to, const void *from, size_t size_B),
     (blocking, to, from, size_B), OPENCL_SHARED_MEMORY, size_B,
     enqueue_host_flags(blocking))

HOOK(clEnqueueMemFillINTEL,
     (void *to, const void *pattern, size_t pattern_B, size_t size_B),
     (to, pattern, pattern_B, size_B), OPENCL_FILL, size_B, 0)

HOOK(clEnqueueMemsetINTEL, (void *to, cl_int value, size_t size_B),
     (to, value, size_B), OPENCL_FILL, size_B, 0)

HOOK(clEnqueueMigrateMemINTEL,
     (const void *pointer, size_t size_B, cl_mem_migration_flags flags),
     (pointer, size_B, flags), migration_kind(flags), OPENCL_UNKNOWN, 0)

static cl_command_queue
hook_clCreateCommandQueueWithPropertiesKHR(
   cl_context context, cl_device_id device,
   const cl_queue_properties *properties, cl_int *error)
{
   return queue_create_with_list(
      function_of_platform(device_platform(device),
                           EXTENSION_clCreateCommandQueueWithPropertiesKHR),
      context, device, properties, error);
}

/* Whether the runtime's timestamps for a command buffer are useless. PoCL
 * returns the event of a marker that follows the buffer's commands, so its
 * times do not cover them.
 */
static bool
times_buffers_wrongly(cl_device_id device)
{
   char name[64] = "";
   next.clGetPlatformInfo(device_platform(device), CL_PLATFORM_NAME,
                          sizeof(name) - 1, name, NULL);
   return strcmp(name, "Portable Computing Language") == 0;
}

static cl_int
hook_clEnqueueCommandBufferKHR(cl_uint queue_count, cl_command_queue *queues,
                               cl_command_buffer_khr buffer, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event)
{
   cl_command_queue queue = queue_count && queues ? queues[0] : NULL;
   struct enqueue enqueue;
   event = enqueue_begin(&enqueue, "clEnqueueCommandBufferKHR", queue, event);
   const cl_int result = REAL(clEnqueueCommandBufferKHR, queue)(
      queue_count, queues, buffer, wait_count, wait_list, event);
   if (enqueue_end(&enqueue, result)) {
      enqueue.command.has_false_times = times_buffers_wrongly(enqueue.device);
      enqueue_commit_opaque(&enqueue, "command buffer");
   }
   return result;
}

/* Call this when the program has looked up the extension function "name", and
 * the runtime has returned "function". If the layer has a hook for it, this
 * saves "function" for the hook to call, and returns the hook's address.
 * Otherwise it returns "function".
 */
static void *
interpose(cl_platform_id handle, const char *name, void *function)
{
   static const struct {
      const char *name;
      void *hook;
   } hooks[EXTENSION_COUNT] = {
#define ENTRY(call) {#call, hook_##call},
      FOR_EACH_EXTENSION(ENTRY)
#undef ENTRY
   };

   for (unsigned i = 0; function && i < EXTENSION_COUNT; i++) {
      if (strcmp(name, hooks[i].name) != 0 || function == hooks[i].hook)
         continue;

      layer_lock();
      struct platform *platform =
         id_map_get(&platforms, (uintptr_t)handle, sizeof(*platform));
      if (platform)
         platform->functions[i] = function;
      latest_functions[i] = function;
      layer_unlock();
      return hooks[i].hook;
   }
   return function;
}

static void *
get_address(const char *name)
{
   return interpose(NULL, name, next.clGetExtensionFunctionAddress(name));
}

static void *
get_address_for_platform(cl_platform_id platform, const char *name)
{
   return interpose(
      platform, name,
      next.clGetExtensionFunctionAddressForPlatform(platform, name));
}

void
extensions_hook(cl_icd_dispatch *hooks)
{
   hooks->clGetExtensionFunctionAddress = get_address;
   hooks->clGetExtensionFunctionAddressForPlatform = get_address_for_platform;
}

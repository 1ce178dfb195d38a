/* SPDX-License-Identifier: MIT */

#include "devices.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

#include "stream.h"

#define MAX_DEVICES 256
#define MAX_TEXT_B  256

static struct id_map devices; /* maps a cl_device_id to the layer's id */

#define ASK(device, name, value)                                               \
   next.clGetDeviceInfo(device, name, sizeof(*(value)), value, NULL)

cl_platform_id
device_platform(cl_device_id device)
{
   cl_platform_id platform = NULL;
   next.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                        &platform, NULL);
   return platform;
}

static cl_device_id
root_of(cl_device_id device)
{
   cl_device_id parent = NULL;
   next.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id),
                        &parent, NULL);
   return parent && parent != device ? root_of(parent) : device;
}

static bool
has_extension(cl_device_id device, const char *name)
{
   size_t size_B = 0;
   next.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size_B);
   char *names = calloc(1, size_B + 1);
   if (!names)
      return false;

   next.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size_B, names, NULL);
   const bool found = strstr(names, name) != NULL;
   free(names);
   return found;
}

static void
describe(cl_device_id handle, unsigned index)
{
   static const cl_uint questions[OPENCL_DEVICE_TEXT_COUNT] = {
      [OPENCL_PLATFORM_NAME] = CL_PLATFORM_NAME,
      [OPENCL_PLATFORM_VENDOR] = CL_PLATFORM_VENDOR,
      [OPENCL_PLATFORM_VERSION] = CL_PLATFORM_VERSION,
      [OPENCL_DEVICE_NAME] = CL_DEVICE_NAME,
      [OPENCL_DEVICE_VENDOR] = CL_DEVICE_VENDOR,
      [OPENCL_DEVICE_VERSION] = CL_DEVICE_VERSION,
      [OPENCL_DRIVER_VERSION] = CL_DRIVER_VERSION,
   };
   char answers[OPENCL_DEVICE_TEXT_COUNT][MAX_TEXT_B] = {0};
   struct opencl_device record = {.index = index};
   struct record_parts parts = {OPENCL_RECORD_DEVICE, &record,
                                .fixed_B = sizeof(record)};
   cl_platform_id platform = device_platform(handle);
   for (unsigned i = 0; i < OPENCL_DEVICE_TEXT_COUNT; i++) {
      if (i < OPENCL_DEVICE_NAME)
         next.clGetPlatformInfo(platform, questions[i], MAX_TEXT_B - 1,
                                answers[i], NULL);
      else
         next.clGetDeviceInfo(handle, questions[i], MAX_TEXT_B - 1, answers[i],
                              NULL);
      parts.texts[i] = answers[i];
   }

   size_t max_work_group = 0;
   ASK(handle, CL_DEVICE_TYPE, &record.type);
   ASK(handle, CL_DEVICE_GLOBAL_MEM_SIZE, &record.global_memory_B);
   ASK(handle, CL_DEVICE_LOCAL_MEM_SIZE, &record.local_memory_B);
   ASK(handle, CL_DEVICE_ADDRESS_BITS, &record.address_bits);
   ASK(handle, CL_DEVICE_MAX_COMPUTE_UNITS, &record.compute_units);
   ASK(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE, &max_work_group);
   record.max_work_group = max_work_group;
   if (has_extension(handle, "cl_khr_device_uuid"))
      ASK(handle, CL_DEVICE_UUID_KHR, &record.uuid);

   layer_lock();
   uint64_t *id = id_map_get(&devices, (uintptr_t)handle, sizeof(*id));
   if (id && !*id) {
      record.id = *id = stream_new_id();
      stream_append(&parts);
   }
   layer_unlock();
}

static uint64_t
known_id(cl_device_id handle)
{
   layer_lock();
   const uint64_t *known = id_map_find(&devices, (uintptr_t)handle);
   const uint64_t id = known ? *known : 0;
   layer_unlock();
   return id;
}

uint64_t
device_id(cl_device_id device)
{
   cl_device_id root = root_of(device);
   if (known_id(root))
      return known_id(root);

   cl_device_id listed[MAX_DEVICES];
   cl_uint count = 0;
   next.clGetDeviceIDs(device_platform(root), CL_DEVICE_TYPE_ALL, MAX_DEVICES,
                       listed, &count);
   for (unsigned i = 0; i < count && i < MAX_DEVICES; i++)
      describe(listed[i], i);

   /* The device may still be unknown, because CL_DEVICE_TYPE_ALL does not
    * include custom devices.
    */
   if (!known_id(root))
      describe(root, count);
   return known_id(root);
}

/* SPDX-License-Identifier: MIT */

/* Hooks for the transfers, maps and fills of core OpenCL. */

#include "hooks.h"
#include "memory_hook.h"

static uint64_t
volume(const size_t *region)
{
   return (uint64_t)region[0] * region[1] * region[2];
}

static uint64_t
image_bytes(cl_mem image, const size_t *region)
{
   size_t element_B;
   return next.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof(element_B),
                              &element_B, NULL) == CL_SUCCESS
             ? element_B * volume(region)
             : OPENCL_UNKNOWN;
}

#define HOOK(call, ...) DEFINE_MEMORY_HOOK(call, next.call, __VA_ARGS__)

HOOK(clEnqueueReadBuffer,
     (cl_mem buffer, cl_bool blocking, size_t offset, size_t size_B, void *to),
     (buffer, blocking, offset, size_B, to), OPENCL_FROM_DEVICE, size_B,
     enqueue_host_flags(blocking))

HOOK(clEnqueueWriteBuffer,
     (cl_mem buffer, cl_bool blocking, size_t offset, size_t size_B,
      const void *from),
     (buffer, blocking, offset, size_B, from), OPENCL_TO_DEVICE, size_B,
     enqueue_host_flags(blocking))

HOOK(clEnqueueCopyBuffer,
     (cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
      size_t size_B),
     (from, to, from_offset, to_offset, size_B), OPENCL_ON_DEVICE, size_B, 0)

HOOK(clEnqueueFillBuffer,
     (cl_mem buffer, const void *pattern, size_t pattern_B, size_t offset,
      size_t size_B),
     (buffer, pattern, pattern_B, offset, size_B), OPENCL_FILL, size_B, 0)

HOOK(clEnqueueReadBufferRect,
     (cl_mem buffer, cl_bool blocking, const size_t *origin,
      const size_t *host_origin, const size_t *region, size_t row_B,
      size_t slice_B, size_t host_row_B, size_t host_slice_B, void *to),
     (buffer, blocking, origin, host_origin, region, row_B, slice_B, host_row_B,
      host_slice_B, to),
     OPENCL_FROM_DEVICE, volume(region), enqueue_host_flags(blocking))

HOOK(clEnqueueWriteBufferRect,
     (cl_mem buffer, cl_bool blocking, const size_t *origin,
      const size_t *host_origin, const size_t *region, size_t row_B,
      size_t slice_B, size_t host_row_B, size_t host_slice_B, const void *from),
     (buffer, blocking, origin, host_origin, region, row_B, slice_B, host_row_B,
      host_slice_B, from),
     OPENCL_TO_DEVICE, volume(region), enqueue_host_flags(blocking))

HOOK(clEnqueueCopyBufferRect,
     (cl_mem from, cl_mem to, const size_t *from_origin,
      const size_t *to_origin, const size_t *region, size_t from_row_B,
      size_t from_slice_B, size_t to_row_B, size_t to_slice_B),
     (from, to, from_origin, to_origin, region, from_row_B, from_slice_B,
      to_row_B, to_slice_B),
     OPENCL_ON_DEVICE, volume(region), 0)

HOOK(clEnqueueReadImage,
     (cl_mem image, cl_bool blocking, const size_t *origin,
      const size_t *region, size_t row_B, size_t slice_B, void *to),
     (image, blocking, origin, region, row_B, slice_B, to), OPENCL_FROM_DEVICE,
     image_bytes(image, region), enqueue_host_flags(blocking))

HOOK(clEnqueueWriteImage,
     (cl_mem image, cl_bool blocking, const size_t *origin,
      const size_t *region, size_t row_B, size_t slice_B, const void *from),
     (image, blocking, origin, region, row_B, slice_B, from), OPENCL_TO_DEVICE,
     image_bytes(image, region), enqueue_host_flags(blocking))

HOOK(clEnqueueCopyImage,
     (cl_mem from, cl_mem to, const size_t *from_origin,
      const size_t *to_origin, const size_t *region),
     (from, to, from_origin, to_origin, region), OPENCL_ON_DEVICE,
     image_bytes(from, region), 0)

HOOK(clEnqueueCopyImageToBuffer,
     (cl_mem image, cl_mem buffer, const size_t *origin, const size_t *region,
      size_t offset),
     (image, buffer, origin, region, offset), OPENCL_ON_DEVICE,
     image_bytes(image, region), 0)

HOOK(clEnqueueCopyBufferToImage,
     (cl_mem buffer, cl_mem image, size_t offset, const size_t *origin,
      const size_t *region),
     (buffer, image, offset, origin, region), OPENCL_ON_DEVICE,
     image_bytes(image, region), 0)

HOOK(clEnqueueFillImage,
     (cl_mem image, const void *color, const size_t *origin,
      const size_t *region),
     (image, color, origin, region), OPENCL_FILL, image_bytes(image, region), 0)

HOOK(clEnqueueUnmapMemObject, (cl_mem memory, void *mapped), (memory, mapped),
     OPENCL_MAP, OPENCL_UNKNOWN, 0)

/* The size of a migration is unknown: the runtime moves only the data that is
 * not already at the destination, and does not report how much that was.
 */
HOOK(clEnqueueMigrateMemObjects,
     (cl_uint count, const cl_mem *memories, cl_mem_migration_flags flags),
     (count, memories, flags), migration_kind(flags), OPENCL_UNKNOWN, 0)

HOOK(clEnqueueSVMMigrateMem,
     (cl_uint count, const void **pointers, const size_t *sizes,
      cl_mem_migration_flags flags),
     (count, pointers, sizes, flags), migration_kind(flags), OPENCL_UNKNOWN, 0)

HOOK(clEnqueueSVMMemcpy,
     (cl_bool blocking, void *to, const void *from, size_t size_B),
     (blocking, to, from, size_B), OPENCL_SHARED_MEMORY, size_B,
     enqueue_host_flags(blocking))

HOOK(clEnqueueSVMMemFill,
     (void *to, const void *pattern, size_t pattern_B, size_t size_B),
     (to, pattern, pattern_B, size_B), OPENCL_FILL, size_B, 0)

HOOK(clEnqueueSVMMap,
     (cl_bool blocking, cl_map_flags flags, void *pointer, size_t size_B),
     (blocking, flags, pointer, size_B), OPENCL_MAP, size_B,
     blocking ? ENQUEUE_BLOCKING : 0)

HOOK(clEnqueueSVMUnmap, (void *pointer), (pointer), OPENCL_MAP, OPENCL_UNKNOWN,
     0)

HOOK(clEnqueueAcquireGLObjects, (cl_uint count, const cl_mem *memories),
     (count, memories), OPENCL_MAP, OPENCL_UNKNOWN, 0)

HOOK(clEnqueueReleaseGLObjects, (cl_uint count, const cl_mem *memories),
     (count, memories), OPENCL_MAP, OPENCL_UNKNOWN, 0)

static void *
hook_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                        cl_map_flags flags, size_t offset, size_t size_B,
                        cl_uint wait_count, const cl_event *wait_list,
                        cl_event *event, cl_int *error)
{
   struct enqueue enqueue;
   event = enqueue_begin(&enqueue, "clEnqueueMapBuffer", queue, event);
   void *mapped =
      next.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size_B,
                              wait_count, wait_list, event, error);
   if (enqueue_end(&enqueue, mapped ? CL_SUCCESS : CL_MAP_FAILURE))
      enqueue_commit_memory(&enqueue, OPENCL_MAP, size_B,
                            blocking ? ENQUEUE_BLOCKING : 0);
   return mapped;
}

static void *
hook_clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                       cl_map_flags flags, const size_t *origin,
                       const size_t *region, size_t *row_B, size_t *slice_B,
                       cl_uint wait_count, const cl_event *wait_list,
                       cl_event *event, cl_int *error)
{
   struct enqueue enqueue;
   event = enqueue_begin(&enqueue, "clEnqueueMapImage", queue, event);
   void *mapped = next.clEnqueueMapImage(queue, image, blocking, flags, origin,
                                         region, row_B, slice_B, wait_count,
                                         wait_list, event, error);
   if (enqueue_end(&enqueue, mapped ? CL_SUCCESS : CL_MAP_FAILURE))
      enqueue_commit_memory(&enqueue, OPENCL_MAP, image_bytes(image, region),
                            blocking ? ENQUEUE_BLOCKING : 0);
   return mapped;
}

void
transfers_hook(cl_icd_dispatch *hooks)
{
#define INSTALL(call) hooks->call = hook_##call
   INSTALL(clEnqueueReadBuffer);
   INSTALL(clEnqueueWriteBuffer);
   INSTALL(clEnqueueCopyBuffer);
   INSTALL(clEnqueueFillBuffer);
   INSTALL(clEnqueueReadBufferRect);
   INSTALL(clEnqueueWriteBufferRect);
   INSTALL(clEnqueueCopyBufferRect);
   INSTALL(clEnqueueReadImage);
   INSTALL(clEnqueueWriteImage);
   INSTALL(clEnqueueCopyImage);
   INSTALL(clEnqueueCopyImageToBuffer);
   INSTALL(clEnqueueCopyBufferToImage);
   INSTALL(clEnqueueFillImage);
   INSTALL(clEnqueueMapBuffer);
   INSTALL(clEnqueueMapImage);
   INSTALL(clEnqueueUnmapMemObject);
   INSTALL(clEnqueueMigrateMemObjects);
   INSTALL(clEnqueueSVMMigrateMem);
   INSTALL(clEnqueueSVMMemcpy);
   INSTALL(clEnqueueSVMMemFill);
   INSTALL(clEnqueueSVMMap);
   INSTALL(clEnqueueSVMUnmap);
   INSTALL(clEnqueueAcquireGLObjects);
   INSTALL(clEnqueueReleaseGLObjects);
#undef INSTALL
}

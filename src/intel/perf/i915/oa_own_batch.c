/* SPDX-License-Identifier: MIT */

#include "oa_own_batch.h"

#include <errno.h>
#include <string.h>

#include "common/intel_gem.h"
#include "drm-uapi/i915_drm.h"
#include "util/os_mman.h"
#include "util/os_time.h"
#include "util/u_math.h"

#define MI_BATCH_BUFFER_END (0x0au << 23)

/* Room for MI_BATCH_BUFFER_END and an MI_NOOP, since a batch's length must be a
 * multiple of 8 bytes.
 */
#define BATCH_END_B 8

#define PAGE_B 4096

/* The GPU address at which we pin the buffer for the clock readings. Any
 * address would do, because a new context has its own empty address space.
 */
#define READINGS_ADDRESS 0x1000000

struct buffer {
   uint32_t handle;
   uint32_t size_B;
   void *map;
};

static int
call(int drm_fd, unsigned long request, void *arguments)
{
   return intel_ioctl(drm_fd, request, arguments) ? errno : 0;
}

/* Creates and maps a GEM buffer. Returns 0 or an errno. The caller must call
 * destroy_buffer() even after a failure.
 */
static int
create_buffer(int drm_fd, uint32_t size_B, struct buffer *buffer)
{
   struct drm_i915_gem_create create = {.size = align(size_B, PAGE_B)};
   int error = call(drm_fd, DRM_IOCTL_I915_GEM_CREATE, &create);
   if (error)
      return error;
   *buffer = (struct buffer){create.handle, create.size};

   struct drm_i915_gem_mmap_offset place = {
      .handle = create.handle,
      .flags = I915_MMAP_OFFSET_WC,
   };
   error = call(drm_fd, DRM_IOCTL_I915_GEM_MMAP_OFFSET, &place);
   if (error)
      return error;

   void *map = os_mmap(NULL, buffer->size_B, PROT_READ | PROT_WRITE, MAP_SHARED,
                       drm_fd, place.offset);
   if (map == MAP_FAILED)
      return errno;
   buffer->map = map;
   return 0;
}

static void
destroy_buffer(int drm_fd, const struct buffer *buffer)
{
   if (buffer->map)
      os_munmap(buffer->map, buffer->size_B);
   if (buffer->handle)
      call(drm_fd, DRM_IOCTL_GEM_CLOSE,
           &(struct drm_gem_close){buffer->handle});
}

/* Appends MI_BATCH_BUFFER_END after the first commands_B bytes of the batch,
 * submits it, and waits for it. "readings" is the buffer that the batch writes
 * to, or NULL. Returns 0 or an errno.
 */
static int
run(int drm_fd, uint32_t context_id, const struct buffer *batch,
    uint32_t commands_B, const struct buffer *readings, int64_t deadline_ns)
{
   struct drm_i915_gem_exec_object2 objects[] = {
      {
         .handle = readings ? readings->handle : 0,
         .offset = READINGS_ADDRESS,
         .flags = EXEC_OBJECT_PINNED | EXEC_OBJECT_WRITE,
      },
      {.handle = batch->handle},
   };
   struct drm_i915_gem_execbuffer2 execbuffer = {
      .buffers_ptr = (uintptr_t)&objects[readings ? 0 : 1],
      .buffer_count = readings ? 2 : 1,
      .batch_len = align(commands_B + 4, BATCH_END_B),
      .flags = I915_EXEC_DEFAULT,
      .rsvd1 = context_id,
   };

   ((uint32_t *)batch->map)[commands_B / 4] = MI_BATCH_BUFFER_END;
   const int error = call(drm_fd, DRM_IOCTL_I915_GEM_EXECBUFFER2, &execbuffer);
   if (error)
      return error;

   const int64_t left_ns = deadline_ns - os_time_get_nano();
   return call(drm_fd, DRM_IOCTL_I915_GEM_WAIT,
               &(struct drm_i915_gem_wait){.bo_handle = batch->handle,
                                           .timeout_ns = MAX2(left_ns, 0)});
}

int
oa_wait_for_context(int drm_fd, uint32_t context_id, int64_t deadline_ns)
{
   struct buffer batch = {0};

   int error = create_buffer(drm_fd, BATCH_END_B, &batch);
   if (batch.map)
      error = run(drm_fd, context_id, &batch, 0, NULL, deadline_ns);
   destroy_buffer(drm_fd, &batch);
   return error;
}

static uint64_t
reading_address(void *readings, const uint32_t *field, const void *target)
{
   return READINGS_ADDRESS + ((const char *)target - (const char *)readings);
}

int
oa_read_clocks(const struct oa_kernel *kernel, const struct oa_device *device,
               int64_t deadline_ns,
               struct oa_clocks readings[OA_CLOCK_READINGS])
{
   const int drm_fd = kernel->drm_fd;
   const uint32_t readings_B = OA_CLOCK_READINGS * sizeof(*readings);
   const uint32_t commands_B =
      oa_clock_readings_commands_B(device, OA_CLOCK_READINGS);
   struct drm_i915_gem_context_create context = {0};
   struct buffer batch = {0}, stored = {0};

   int error = call(drm_fd, DRM_IOCTL_I915_GEM_CONTEXT_CREATE, &context);
   if (error)
      return error;

   error = create_buffer(drm_fd, commands_B + BATCH_END_B, &batch);
   if (!error)
      error = create_buffer(drm_fd, readings_B, &stored);
   if (batch.map && stored.map) {
      oa_clock_readings_emit(device, stored.map, OA_CLOCK_READINGS, batch.map,
                             reading_address, stored.map);
      error =
         run(drm_fd, context.ctx_id, &batch, commands_B, &stored, deadline_ns);
      if (!error)
         memcpy(readings, stored.map, readings_B);
   }

   destroy_buffer(drm_fd, &stored);
   destroy_buffer(drm_fd, &batch);
   call(drm_fd, DRM_IOCTL_I915_GEM_CONTEXT_DESTROY,
        &(struct drm_i915_gem_context_destroy){context.ctx_id});
   return error;
}

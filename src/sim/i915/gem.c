/* SPDX-License-Identifier: MIT */

#include "i915/gem.h"
#include "common/clock.h"
#include "i915/memory.h"
#include "i915/user.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define DMA_BUF_NAME "crocus-sim-dma-buf"

#define LARGEST_BO_B (UINT64_C(1) << 32)
/* The offset that a program passes to mmap() to map a buffer is the buffer's
 * handle, shifted left by this many bits.
 */
#define MMAP_HANDLE_SHIFT 32

int
gem_create(struct file *file, void *data)
{
   struct drm_i915_gem_create *args = data;
   if (args->size == 0)
      return -EINVAL;
   if (args->size > LARGEST_BO_B)
      return -E2BIG;

   struct bo *bo = bo_create(roundup(args->size, PAGE_B));
   if (!bo)
      return -ENOMEM;

   args->size = bo->size_B;
   args->handle = handles_add(&file->bos, bo);
   return 0;
}

static int
check_create_extension(uint64_t address, void *unused)
{
   const struct drm_i915_gem_create_ext_memory_regions *list =
      user_pointer(address);

   switch (list->base.name) {
   case I915_GEM_CREATE_EXT_MEMORY_REGIONS: {
      if (!user_memory_ok(address, sizeof(*list)))
         return -EFAULT;

      /* An integrated GPU has only one memory region, system memory, so the
       * list must name exactly that one.
       */
      const struct drm_i915_gem_memory_class_instance *region =
         user_pointer(list->regions);
      if (list->pad || list->num_regions != 1)
         return -EINVAL;
      if (!user_memory_ok(list->regions, sizeof(*region)))
         return -EFAULT;
      return region->memory_class || region->memory_instance ? -EINVAL : 0;
   }
   case I915_GEM_CREATE_EXT_PROTECTED_CONTENT:
      return -ENODEV;
   case I915_GEM_CREATE_EXT_SET_PAT:
      return sim.device->verx10 > 120 ? 0 : -ENODEV;
   default:
      return -EINVAL;
   }
}

int
gem_create_ext(struct file *file, void *data)
{
   /* This struct starts with the same members as struct drm_i915_gem_create, so
    * gem_create() can handle it after the extensions are checked.
    */
   const struct drm_i915_gem_create_ext *args = data;
   if (args->flags)
      return -EINVAL;

   int result = user_extensions(args->extensions, check_create_extension, NULL);
   return result ? result : gem_create(file, data);
}

int
gem_userptr(struct file *file, void *data)
{
   struct drm_i915_gem_userptr *args = data;
   if (!args->user_size || (args->user_ptr | args->user_size) % PAGE_B)
      return -EINVAL;
   if (args->flags & I915_USERPTR_UNSYNCHRONIZED)
      return -ENODEV;
   if (!user_memory_ok(args->user_ptr, args->user_size))
      return -EFAULT;

   args->handle = handles_add(
      &file->bos, bo_wrap(user_pointer(args->user_ptr), args->user_size));
   return 0;
}

int
gem_close(struct file *file, void *data)
{
   const struct drm_gem_close *args = data;
   struct bo *bo = handles_remove(&file->bos, args->handle);
   if (!bo)
      return -EINVAL;

   /* bo->chunk is NULL if the buffer's memory was not allocated by the
    * simulator but belongs to the program (a userptr buffer). The real kernel
    * keeps those pages alive while the GPU uses them. The simulator cannot, so
    * it waits for the GPU here, before the program can free them.
    */
   if (!bo->chunk)
      bo_wait(bo, true, NEVER);
   bo_unref(bo);
   return 0;
}

int
gem_mmap(struct file *file, void *data)
{
   struct drm_i915_gem_mmap *args = data;
   struct bo *bo = handles_get(&file->bos, args->handle);
   if (sim.device->verx10 > 120)
      return -EOPNOTSUPP;
   if (!bo)
      return -ENOENT;

   void *address = NULL;
   int result = bo_map(bo, args->offset, args->size, PROT_READ | PROT_WRITE,
                       MAP_SHARED, &address);
   args->addr_ptr = (uintptr_t)address;
   return result;
}

int
gem_mmap_offset(struct file *file, void *data)
{
   struct drm_i915_gem_mmap_offset *args = data;
   if (args->extensions || args->flags > I915_MMAP_OFFSET_UC)
      return -EINVAL;
   if (!handles_get(&file->bos, args->handle))
      return -ENOENT;

   args->offset = (uint64_t)args->handle << MMAP_HANDLE_SHIFT;
   return 0;
}

int
gem_map_file(struct file *file, uint64_t offset, size_t size_B, int protection,
             int flags, void **address)
{
   if (file->kind == FILE_DMA_BUF)
      return bo_map(file->bo, offset, size_B, protection, flags, address);
   if (file->kind != FILE_DRM)
      return -ENODEV;

   struct bo *bo = handles_get(&file->bos, offset >> MMAP_HANDLE_SHIFT);
   if (!bo || (uint32_t)offset)
      return -EINVAL;
   return bo_map(bo, 0, size_B, protection, flags, address);
}

static int
copy_when_idle(struct file *file, const struct drm_i915_gem_pwrite *args,
               bool to_bo)
{
   struct bo *bo = handles_get(&file->bos, args->handle);
   if (sim.device->flags & DEVICE_SOFTPIN_ONLY)
      return -EOPNOTSUPP;
   if (!bo)
      return -ENOENT;
   if (args->offset > bo->size_B || args->size > bo->size_B - args->offset)
      return -EINVAL;
   if (!user_memory_ok(args->data_ptr, args->size))
      return -EFAULT;

   bo->refs++;
   bo_wait(bo, to_bo, NEVER);
   void *ours = bo->memory + args->offset,
        *theirs = user_pointer(args->data_ptr);
   memmove(to_bo ? ours : theirs, to_bo ? theirs : ours, args->size);
   bo_unref(bo);
   return 0;
}

int
gem_pread(struct file *file, void *data)
{
   return copy_when_idle(file, data, false);
}

int
gem_pwrite(struct file *file, void *data)
{
   return copy_when_idle(file, data, true);
}

int
gem_set_domain(struct file *file, void *data)
{
   const struct drm_i915_gem_set_domain *args = data;
   struct bo *bo = handles_get(&file->bos, args->handle);
   if (!bo)
      return -ENOENT;

   bo_wait(bo, args->write_domain, NEVER);
   return 0;
}

int
gem_sw_finish(struct file *file, void *data)
{
   const struct drm_i915_gem_sw_finish *args = data;
   return handles_get(&file->bos, args->handle) ? 0 : -ENOENT;
}

int
gem_busy(struct file *file, void *data)
{
   struct drm_i915_gem_busy *args = data;
   const struct bo *bo = handles_get(&file->bos, args->handle);
   if (!bo)
      return -ENOENT;

   /* Build the result in the kernel's format. Its upper 16 bits have one bit
    * for each class of engine (render, copy) that is still using the buffer.
    * Its lower 16 bits are 0 if no engine is writing the buffer, and otherwise
    * that engine's class number plus 1.
    */
   uint32_t readers = 0, writer = 0;
   for (unsigned i = 0; i < bo->use_count; i++) {
      const struct bo_use *use = &bo->uses[i];
      readers |= !fence_is_signalled(use->use) << use->engine_class;
      if (!fence_is_signalled(use->write))
         writer = use->engine_class + 1;
   }
   args->busy = readers << 16 | writer;
   return 0;
}

int
gem_wait(struct file *file, void *data)
{
   struct drm_i915_gem_wait *args = data;
   struct bo *bo = handles_get(&file->bos, args->bo_handle);
   if (args->flags)
      return -EINVAL;
   if (!bo)
      return -ENOENT;

   uint64_t deadline_ns =
      args->timeout_ns < 0 ? NEVER : monotonic_ns() + args->timeout_ns;
   bool idle = bo_wait(bo, true, deadline_ns);
   if (args->timeout_ns > 0) {
      uint64_t now_ns = monotonic_ns();
      args->timeout_ns = deadline_ns - MIN(deadline_ns, now_ns);
   }
   return idle ? 0 : -ETIME;
}

int
gem_set_tiling(struct file *file, void *data)
{
   struct drm_i915_gem_set_tiling *args = data;
   struct bo *bo = handles_get(&file->bos, args->handle);
   if (!bo)
      return -ENOENT;
   if (args->tiling_mode > I915_TILING_Y)
      return -EINVAL;

   bo->tiling = args->tiling_mode;
   args->swizzle_mode = I915_BIT_6_SWIZZLE_NONE;
   return 0;
}

int
gem_get_tiling(struct file *file, void *data)
{
   struct drm_i915_gem_get_tiling *args = data;
   const struct bo *bo = handles_get(&file->bos, args->handle);
   if (!bo)
      return -ENOENT;

   args->tiling_mode = bo->tiling;
   args->swizzle_mode = args->phys_swizzle_mode = I915_BIT_6_SWIZZLE_NONE;
   return 0;
}

int
gem_set_caching(struct file *file, void *data)
{
   const struct drm_i915_gem_caching *args = data;
   struct bo *bo = handles_get(&file->bos, args->handle);
   if (args->caching > I915_CACHING_DISPLAY)
      return -EINVAL;
   if (!bo)
      return -ENOENT;

   bo->caching = args->caching;
   return 0;
}

int
gem_get_caching(struct file *file, void *data)
{
   struct drm_i915_gem_caching *args = data;
   const struct bo *bo = handles_get(&file->bos, args->handle);
   if (!bo)
      return -ENOENT;

   args->caching = bo->caching;
   return 0;
}

int
gem_madvise(struct file *file, void *data)
{
   struct drm_i915_gem_madvise *args = data;
   args->retained = 1;
   return handles_get(&file->bos, args->handle) ? 0 : -ENOENT;
}

static void
release_dma_buf(struct file *file)
{
   bo_unref(file->bo);
}

int
gem_export(struct file *file, void *data)
{
   struct drm_prime_handle *args = data;
   struct bo *bo = handles_get(&file->bos, args->handle);
   if (!bo)
      return -ENOENT;

   /* The dma-buf is an empty memfd of the buffer's size, because a process that
    * imports it finds the size by seeking to the end.
    */
   int fd =
      memfd_create(DMA_BUF_NAME, args->flags & DRM_CLOEXEC ? MFD_CLOEXEC : 0);
   if (fd >= 0 && ftruncate64(fd, bo->size_B) != 0) {
      close(fd);
      return -ENOMEM;
   }

   struct file *exported = file_create(FILE_DMA_BUF, release_dma_buf);
   exported->bo = bo;
   bo->refs++;
   args->fd = file_install(fd, exported);
   return MIN(args->fd, 0);
}

/* Imports a dma-buf that another process's simulator exported, by creating an
 * empty buffer of the same size. The contents cannot be shared, because each
 * process simulates its own device. A compositor that imports a client's buffer
 * loses nothing by that, since the simulator draws no images anyway.
 */
static int
import_from_other_process(struct file *file, struct drm_prime_handle *args)
{
   char path[32], name[sizeof("/memfd:" DMA_BUF_NAME)] = "";
   snprintf(path, sizeof(path), "/proc/self/fd/%d", args->fd);
   if (readlinkat(AT_FDCWD, path, name, sizeof(name) - 1) < 0 ||
       strcmp(name, "/memfd:" DMA_BUF_NAME) != 0)
      return -EINVAL;

   struct drm_i915_gem_create create = {.size = lseek64(args->fd, 0, SEEK_END)};
   const int result = gem_create(file, &create);
   args->handle = create.handle;
   return result;
}

int
gem_import(struct file *file, void *data)
{
   struct drm_prime_handle *args = data;
   const struct file *exported = file_get(args->fd);
   if (!exported)
      return import_from_other_process(file, args);
   if (exported->kind != FILE_DMA_BUF)
      return -EINVAL;

   for (args->handle = 1; args->handle < file->bos.capacity; args->handle++) {
      if (file->bos.objects[args->handle] == exported->bo)
         return 0;
   }
   exported->bo->refs++;
   args->handle = handles_add(&file->bos, exported->bo);
   return 0;
}

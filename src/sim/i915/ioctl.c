/* SPDX-License-Identifier: MIT */

#include "i915/ioctl.h"
#include "i915/configs.h"
#include "i915/execbuf.h"
#include "i915/gem.h"
#include "i915/kernel.h"
#include "i915/memory.h"
#include "i915/params.h"
#include "i915/stream.h"
#include "i915/syncobj.h"

#include <inttypes.h>

struct handler {
   const char *name;
   int (*run)(struct file *file, void *data);
   bool is_perf;
};

static int
accept_quietly(struct file *file, void *data)
{
   return 0;
}

static int
get_magic(struct file *file, void *data)
{
   ((struct drm_auth *)data)->magic = 1;
   return file->is_render_node ? -EACCES : 0;
}

#define DRM(name, run)  [_IOC_NR(DRM_IOCTL_##name)] = {#name, run, false}
#define I915(name, run) [_IOC_NR(DRM_IOCTL_I915_##name)] = {#name, run, false}
#define PERF(name, run) [_IOC_NR(DRM_IOCTL_I915_##name)] = {#name, run, true}

static const struct handler handlers[COUNT_OF(kernel.ioctl_counts)] = {
   DRM(VERSION, params_version),
   DRM(GET_CAP, params_get_cap),
   DRM(GET_MAGIC, get_magic),
   DRM(GEM_CLOSE, gem_close),
   DRM(PRIME_HANDLE_TO_FD, gem_export),
   DRM(PRIME_FD_TO_HANDLE, gem_import),
   DRM(SYNCOBJ_CREATE, syncobj_create),
   DRM(SYNCOBJ_DESTROY, syncobj_destroy),
   DRM(SYNCOBJ_WAIT, syncobj_wait),
   DRM(SYNCOBJ_TIMELINE_WAIT, syncobj_timeline_wait),
   DRM(SYNCOBJ_RESET, syncobj_reset),
   DRM(SYNCOBJ_SIGNAL, syncobj_signal),
   DRM(SYNCOBJ_HANDLE_TO_FD, syncobj_export),
   DRM(SYNCOBJ_FD_TO_HANDLE, syncobj_import),
   I915(GETPARAM, params_get),
   I915(QUERY, params_query),
   I915(REG_READ, params_read_register),
   I915(GEM_GET_APERTURE, params_aperture),
   I915(GEM_CREATE, gem_create),
   I915(GEM_CREATE_EXT, gem_create_ext),
   I915(GEM_USERPTR, gem_userptr),
   I915(GEM_MMAP, gem_mmap),
   I915(GEM_MMAP_OFFSET, gem_mmap_offset),
   I915(GEM_PREAD, gem_pread),
   I915(GEM_PWRITE, gem_pwrite),
   I915(GEM_SET_DOMAIN, gem_set_domain),
   I915(GEM_SW_FINISH, gem_sw_finish),
   I915(GEM_BUSY, gem_busy),
   I915(GEM_WAIT, gem_wait),
   I915(GEM_THROTTLE, accept_quietly),
   I915(GEM_SET_TILING, gem_set_tiling),
   I915(GEM_GET_TILING, gem_get_tiling),
   I915(GEM_SET_CACHING, gem_set_caching),
   I915(GEM_GET_CACHING, gem_get_caching),
   I915(GEM_MADVISE, gem_madvise),
   I915(GEM_EXECBUFFER2, execbuf),
   I915(GEM_CONTEXT_CREATE, context_create),
   I915(GEM_CONTEXT_DESTROY, context_destroy),
   I915(GEM_CONTEXT_GETPARAM, context_get_param),
   I915(GEM_CONTEXT_SETPARAM, context_set_param),
   I915(GEM_VM_CREATE, address_space_create),
   I915(GEM_VM_DESTROY, address_space_destroy),
   I915(GET_RESET_STATS, context_reset_stats),
   PERF(PERF_OPEN, stream_open),
   PERF(PERF_ADD_CONFIG, config_add),
   PERF(PERF_REMOVE_CONFIG, config_remove),
};

int
ioctl_drm(struct file *file, unsigned long request, void *argument)
{
   const struct handler *handler = &handlers[_IOC_NR(request)];
   size_t size_B = _IOC_SIZE(request);
   if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
      return -ENOTTY;
   bool is_drivers = _IOC_NR(request) >= DRM_COMMAND_BASE &&
                     _IOC_NR(request) < DRM_COMMAND_END;
   if (!handler->run || (is_drivers && (sim.device->flags & DEVICE_XE)))
      return -EINVAL;

   kernel.ioctl_counts[_IOC_NR(request)]++;
   sim.tally.perf_ioctls += handler->is_perf;
   if (size_B && (uintptr_t)argument < PAGE_B)
      return -EFAULT;
   if (call_is_interrupted(&options.eintr_ioctls))
      return -EINTR;

   /* Handlers work on a zero-padded copy of the argument, as in the kernel. A
    * program that was built with an older, shorter version of the struct
    * therefore still works.
    */
   uint64_t data[16] = {0};
   size_B = MIN(size_B, sizeof(data));
   if (size_B && (_IOC_DIR(request) & _IOC_WRITE))
      memcpy(data, argument, size_B);

   int result = handler->run(file, data);
   if (size_B && (_IOC_DIR(request) & _IOC_READ))
      memcpy(argument, data, size_B);
   return result;
}

void
ioctl_print_counts(FILE *out)
{
   static const char *const stream_names[COUNT_OF(kernel.stream_ioctl_counts)] =
      {"PERF_ENABLE", "PERF_DISABLE", "PERF_CONFIG"};
   const char *separator = "";
   uint64_t total = 0;

   fputs(",\"ioctls\":{", out);
   for (unsigned i = 0; i < COUNT_OF(handlers) + COUNT_OF(stream_names); i++) {
      bool drm = i < COUNT_OF(handlers);
      unsigned at = drm ? i : i - COUNT_OF(handlers);
      uint64_t count =
         drm ? kernel.ioctl_counts[at] : kernel.stream_ioctl_counts[at];
      if (count) {
         fprintf(out, "%s\"%s\":%" PRIu64, separator,
                 drm ? handlers[at].name : stream_names[at], count);
         separator = ",";
         total += count;
      }
   }
   fprintf(out, "},\"ioctl_total\":%" PRIu64, total);
}

static void
release_drm_objects(struct file *file)
{
   for (uint32_t id = 0; id < file->bos.capacity; id++)
      bo_unref(file->bos.objects[id]);
   for (uint32_t id = 0; id < file->contexts.capacity; id++)
      context_unref(file->contexts.objects[id]);
   for (uint32_t id = 0; id < file->syncobjs.capacity; id++)
      syncobj_free(file->syncobjs.objects[id]);

   context_unref(file->default_context);
   free(file->bos.objects);
   free(file->contexts.objects);
   free(file->syncobjs.objects);
}

struct file *
drm_file_create(bool is_render_node)
{
   struct file *file = file_create(FILE_DRM, release_drm_objects);
   file->is_render_node = is_render_node;
   file->default_context = context_new();
   return file;
}

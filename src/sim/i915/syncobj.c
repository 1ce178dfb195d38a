/* SPDX-License-Identifier: MIT */

#include "i915/syncobj.h"
#include "common/lock.h"
#include "i915/user.h"

#include <sys/eventfd.h>
#include <fcntl.h>
#include <unistd.h>

#define WAIT_FLAGS                                                             \
   (DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL | DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT)

static void
release_sync_file(struct file *file)
{
   fence_unref(file->fence);
}

/* A sync file is implemented as an eventfd that becomes readable when the fence
 * signals, so that the real poll() can wait on it.
 */
int
sync_file_create(struct fence *fence)
{
   int fd;
   if (fence_is_signalled(fence)) {
      fd = eventfd(1, EFD_CLOEXEC);
   } else {
      if (fence->fd < 0)
         fence->fd = eventfd(0, EFD_CLOEXEC);
      fd = fcntl(fence->fd, F_DUPFD_CLOEXEC, 0);
   }

   struct file *file = file_create(FILE_FENCE, release_sync_file);
   file->fence = fence_ref(fence);
   return file_install(fd, file);
}

void
syncobj_set(struct syncobj *syncobj, bool has_fence, struct fence *fence)
{
   syncobj->has_fence = has_fence;
   fence_assign(&syncobj->fence, fence);
   pthread_cond_broadcast(&sim.progress);
}

void
syncobj_free(struct syncobj *syncobj)
{
   if (syncobj)
      fence_unref(syncobj->fence);
   free(syncobj);
}

int
syncobj_create(struct file *file, void *data)
{
   struct drm_syncobj_create *args = data;
   if (args->flags & ~DRM_SYNCOBJ_CREATE_SIGNALED)
      return -EINVAL;

   struct syncobj *syncobj = sim_alloc(sizeof(*syncobj));
   syncobj->has_fence = args->flags & DRM_SYNCOBJ_CREATE_SIGNALED;
   args->handle = handles_add(&file->syncobjs, syncobj);
   return 0;
}

int
syncobj_destroy(struct file *file, void *data)
{
   const struct drm_syncobj_destroy *args = data;
   struct syncobj *syncobj = handles_remove(&file->syncobjs, args->handle);
   int result = syncobj ? 0 : -EINVAL;
   syncobj_free(syncobj);
   return result;
}

/* Checks the sync objects once, without blocking. Returns 1 if the condition
 * that the caller waits for is met, 0 if it is not, or a negative errno.
 */
static int
poll_syncobjs(struct file *file, struct drm_syncobj_wait *args)
{
   const uint32_t *handles = user_pointer(args->handles);
   uint32_t signalled = 0;

   for (uint32_t i = 0; i < args->count_handles; i++) {
      const struct syncobj *syncobj = handles_get(&file->syncobjs, handles[i]);
      if (!syncobj)
         return -ENOENT;
      if (!syncobj->has_fence &&
          !(args->flags & (DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT |
                           DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE)))
         return -EINVAL;
      if (syncobj->has_fence &&
          ((args->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE) ||
           fence_is_signalled(syncobj->fence)) &&
          !signalled++)
         args->first_signaled = i;
   }
   return args->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL
             ? signalled == args->count_handles
             : signalled > 0;
}

static int
wait_for_syncobjs(struct file *file, struct drm_syncobj_wait *args)
{
   if (!args->count_handles)
      return 0;
   if (!args->handles)
      return -EFAULT;

   for (bool in_time = true;;) {
      int result = poll_syncobjs(file, args);
      if (result)
         return MIN(result, 0);
      if (!in_time)
         return -ETIME;
      in_time = sim_wait(&sim.progress, MAX(args->timeout_nsec, 0));
   }
}

int
syncobj_wait(struct file *file, void *data)
{
   struct drm_syncobj_wait *args = data;
   return args->flags & ~WAIT_FLAGS ? -EINVAL : wait_for_syncobjs(file, args);
}

/* Timeline sync objects are not simulated. This accepts only waits for point 0,
 * which mean the same as a wait on an ordinary sync object.
 */
int
syncobj_timeline_wait(struct file *file, void *data)
{
   struct drm_syncobj_timeline_wait *args = data;
   const uint64_t *points = user_pointer(args->points);
   if (args->flags & ~(WAIT_FLAGS | DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE))
      return -EINVAL;
   if (points &&
       !user_memory_ok(args->points, args->count_handles * sizeof(*points)))
      return -EFAULT;
   for (uint32_t i = 0; points && i < args->count_handles; i++) {
      if (points[i])
         return -EINVAL;
   }

   struct drm_syncobj_wait plain = {
      .handles = args->handles,
      .timeout_nsec = args->timeout_nsec,
      .count_handles = args->count_handles,
      .flags = args->flags,
   };
   int result = wait_for_syncobjs(file, &plain);
   args->first_signaled = plain.first_signaled;
   return result;
}

static int
set_syncobjs(struct file *file, const struct drm_syncobj_array *args,
             bool signalled)
{
   const uint32_t *handles = user_pointer(args->handles);
   if (!args->count_handles)
      return -EINVAL;
   if (!user_memory_ok(args->handles, args->count_handles * sizeof(*handles)))
      return -EFAULT;

   for (uint32_t i = 0; i < args->count_handles; i++) {
      struct syncobj *syncobj = handles_get(&file->syncobjs, handles[i]);
      if (!syncobj)
         return -ENOENT;
      syncobj_set(syncobj, signalled, NULL);
   }
   return 0;
}

int
syncobj_reset(struct file *file, void *data)
{
   return set_syncobjs(file, data, false);
}

int
syncobj_signal(struct file *file, void *data)
{
   return set_syncobjs(file, data, true);
}

int
syncobj_export(struct file *file, void *data)
{
   struct drm_syncobj_handle *args = data;
   const struct syncobj *syncobj = handles_get(&file->syncobjs, args->handle);
   if (args->flags != DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE)
      return -EOPNOTSUPP;
   if (!syncobj)
      return -ENOENT;
   if (!syncobj->has_fence)
      return -EINVAL;

   args->fd = sync_file_create(syncobj->fence);
   return MIN(args->fd, 0);
}

int
syncobj_import(struct file *file, void *data)
{
   const struct drm_syncobj_handle *args = data;
   const struct file *source = file_get(args->fd);
   struct syncobj *syncobj = handles_get(&file->syncobjs, args->handle);
   if (args->flags != DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE)
      return -EOPNOTSUPP;
   if (!source || source->kind != FILE_FENCE)
      return -EINVAL;
   if (!syncobj)
      return -ENOENT;

   syncobj_set(syncobj, true, source->fence);
   return 0;
}

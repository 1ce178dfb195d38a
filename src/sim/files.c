/* SPDX-License-Identifier: MIT */

/* Which file descriptors are the simulator's, and tables of handles. */

#include "shim.h"

#include <unistd.h>

#define MOST_FDS 65536

struct kernel kernel;

static _Atomic(struct file *) files[MOST_FDS];

uint32_t
handles_add(struct handles *handles, void *object)
{
   uint32_t id = MAX(handles->first_free, 1);
   while (id < handles->capacity && handles->objects[id])
      id++;

   if (id >= handles->capacity) {
      uint32_t capacity = MAX(64, 2 * handles->capacity);
      void **objects = sim_alloc(capacity * sizeof(*objects));
      for (uint32_t i = 0; i < handles->capacity; i++)
         objects[i] = handles->objects[i];
      free(handles->objects);
      handles->objects = objects;
      handles->capacity = capacity;
   }

   handles->objects[id] = object;
   handles->first_free = id + 1;
   return id;
}

void *
handles_get(const struct handles *handles, uint64_t id)
{
   return id < handles->capacity ? handles->objects[id] : NULL;
}

void *
handles_remove(struct handles *handles, uint32_t id)
{
   void *object = handles_get(handles, id);
   if (object) {
      handles->objects[id] = NULL;
      handles->first_free = MIN(handles->first_free, id);
   }
   return object;
}

struct file *
file_get(int fd)
{
   return fd >= 0 && fd < MOST_FDS ? files[fd] : NULL;
}

bool
file_is_ours(int fd)
{
   return file_get(fd) != NULL;
}

struct file *
file_create(enum file_kind kind)
{
   struct file *file = sim_alloc(sizeof(*file));
   file->kind = kind;
   file->refs = 1;
   if (kind == FILE_DRM)
      file->default_context = context_new();
   return file;
}

int
file_install(int fd, struct file *file)
{
   if (fd < 0 || fd >= MOST_FDS) {
      if (fd >= 0)
         NEXT(close)(fd);
      file_unref(file);
      return -EMFILE;
   }

   struct file *replaced = atomic_exchange(&files[fd], file);
   if (replaced)
      file_unref(replaced);
   return fd;
}

void
file_uninstall(int fd)
{
   struct file *file = file_get(fd);
   if (file) {
      files[fd] = NULL;
      file_unref(file);
   }
}

static void
release_drm_objects(struct file *file)
{
   for (uint32_t id = 0; id < file->bos.capacity; id++)
      bo_unref(file->bos.objects[id]);
   for (uint32_t id = 0; id < file->contexts.capacity; id++)
      context_unref(file->contexts.objects[id]);
   for (uint32_t id = 0; id < file->syncobjs.capacity; id++)
      free(file->syncobjs.objects[id]);

   context_unref(file->default_context);
   free(file->bos.objects);
   free(file->contexts.objects);
   free(file->syncobjs.objects);
}

void
file_unref(struct file *file)
{
   if (--file->refs)
      return;

   if (file->kind == FILE_DRM)
      release_drm_objects(file);
   else if (file->kind == FILE_STREAM)
      stream_release();
   bo_unref(file->bo);
   free(file);
}

void
files_forget(void)
{
   for (int fd = 0; fd < MOST_FDS; fd++) {
      if (files[fd])
         sim_abandon(&files[fd], sizeof(files[fd]));
   }
}

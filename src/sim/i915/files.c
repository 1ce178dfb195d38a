/* SPDX-License-Identifier: MIT */

#include "i915/files.h"
#include "common/libc.h"

#include <unistd.h>

#define MAX_FDS 65536

static _Atomic(struct file *) files[MAX_FDS];

struct file *
file_get(int fd)
{
   return fd >= 0 && fd < MAX_FDS ? files[fd] : NULL;
}

bool
file_is_ours(int fd)
{
   return file_get(fd) != NULL;
}

struct file *
file_create(enum file_kind kind, void (*release)(struct file *file))
{
   struct file *file = sim_alloc(sizeof(*file));
   file->kind = kind;
   file->refs = 1;
   file->release = release;
   return file;
}

int
file_install(int fd, struct file *file)
{
   if (fd < 0 || fd >= MAX_FDS) {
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

void
file_unref(struct file *file)
{
   if (--file->refs)
      return;

   file->release(file);
   free(file);
}

void
files_forget(void)
{
   for (int fd = 0; fd < MAX_FDS; fd++) {
      if (files[fd])
         sim_abandon(&files[fd], sizeof(files[fd]));
   }
}

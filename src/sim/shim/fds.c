/* SPDX-License-Identifier: MIT */

/* Replaces libc's functions that take a file descriptor. A call on a descriptor
 * that is not the simulator's goes straight to libc, without taking the
 * simulator's global lock.
 */

#include "common/libc.h"
#include "common/lock.h"
#include "i915/gem.h"
#include "i915/ioctl.h"
#include "i915/memory.h"
#include "i915/stream.h"

#include <fcntl.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

ssize_t __read_chk(int fd, void *bytes, size_t size_B, size_t capacity_B);

/* If the descriptor is the simulator's, takes the simulator's lock and returns
 * the descriptor's file; otherwise returns NULL. It also takes a reference, so
 * that the file survives if another thread closes it while the call sleeps.
 * leave() releases the lock and the reference.
 */
static struct file *
enter(int fd)
{
   if (!file_is_ours(fd))
      return NULL;

   sim_lock();
   struct file *file = file_get(fd);
   if (file)
      file->refs++;
   else
      sim_unlock();
   return file;
}

static long
leave(struct file *file, long result)
{
   file_unref(file);
   sim_unlock();
   return libc_result(result);
}

/* Returns true if a close() or dup() of this descriptor must update the
 * simulator's table of descriptors: it is one of the simulator's, and this
 * process owns the simulated device. The second test excludes a vfork() child,
 * which shares its parent's memory but has its own descriptors.
 */
static bool
is_tracked(int fd)
{
   return file_is_ours(fd) && getpid() == sim.pid;
}

EXPORT int
ioctl(int fd, unsigned long request, ...)
{
   va_list args;
   va_start(args, request);
   void *argument = va_arg(args, void *);
   va_end(args);

   struct file *file =
      _IOC_TYPE(request) == _IOC_TYPE(FIONBIO) ? NULL : enter(fd);
   if (!file)
      return NEXT(ioctl)(fd, request, argument);

   /* The real kernel uses only the low 32 bits of the request. A caller that
    * keeps it in an int may have sign-extended it.
    */
   request = (uint32_t)request;
   if (file->kind == FILE_DRM)
      return leave(file, ioctl_drm(file, request, argument));
   if (file->kind == FILE_STREAM)
      return leave(file, stream_ioctl(request, (uintptr_t)argument));
   return leave(file, -ENOTTY);
}

EXPORT ssize_t
read(int fd, void *bytes, size_t size_B)
{
   struct file *file = enter(fd);
   if (!file)
      return NEXT(read)(fd, bytes, size_B);

   return leave(file, file->kind == FILE_STREAM ? stream_read(bytes, size_B)
                                                : -EINVAL);
}

EXPORT ssize_t
__read_chk(int fd, void *bytes, size_t size_B, size_t capacity_B)
{
   if (file_is_ours(fd) && size_B <= capacity_B)
      return read(fd, bytes, size_B);
   return NEXT(__read_chk)(fd, bytes, size_B, capacity_B);
}

EXPORT int
close(int fd)
{
   if (!is_tracked(fd))
      return NEXT(close)(fd);

   sim_lock();
   file_uninstall(fd);
   int result = NEXT(close)(fd) ? -errno : 0;
   stream_is_kept_by_child();
   sim_unlock();
   return libc_result(result);
}

static int
note_duplicate(int original, int copy)
{
   if (copy < 0 || copy == original ||
       !(is_tracked(original) || is_tracked(copy)))
      return copy;

   sim_lock();
   struct file *file = file_get(original);
   if (file) {
      file->refs++;
      copy = file_install(copy, file);
   } else {
      file_uninstall(copy);
   }
   sim_unlock();
   return libc_result(copy);
}

EXPORT int
dup(int fd)
{
   return note_duplicate(fd, NEXT(dup)(fd));
}

EXPORT int
dup2(int fd, int copy)
{
   return note_duplicate(fd, NEXT(dup2)(fd, copy));
}

EXPORT int
dup3(int fd, int copy, int flags)
{
   return note_duplicate(fd, NEXT(dup3)(fd, copy, flags));
}

#define DEFINE_FCNTL(name)                                                     \
   EXPORT int name(int fd, int command, ...)                                   \
   {                                                                           \
      va_list args;                                                            \
      va_start(args, command);                                                 \
      void *argument = va_arg(args, void *);                                   \
      va_end(args);                                                            \
                                                                               \
      int result = NEXT(name)(fd, command, argument);                          \
      bool copies = command == F_DUPFD || command == F_DUPFD_CLOEXEC;          \
      return copies ? note_duplicate(fd, result) : result;                     \
   }

DEFINE_FCNTL(fcntl)
DEFINE_FCNTL(fcntl64)

#define DEFINE_MMAP(name, offset_type)                                         \
   EXPORT void *name(void *address, size_t size_B, int protection, int flags,  \
                     int fd, offset_type offset)                               \
   {                                                                           \
      struct file *file = flags & MAP_ANONYMOUS ? NULL : enter(fd);            \
      if (!file)                                                               \
         return NEXT(name)(address, size_B, protection, flags, fd, offset);    \
                                                                               \
      int result =                                                             \
         gem_map_file(file, offset, size_B, protection, flags, &address);      \
      return leave(file, result) < 0 ? MAP_FAILED : address;                   \
   }

DEFINE_MMAP(mmap, off_t)
DEFINE_MMAP(mmap64, off64_t)

EXPORT int
munmap(void *address, size_t size_B)
{
   if (memory_has_mappings()) {
      sim_lock();
      memory_note_unmap(address);
      sim_unlock();
   }
   return NEXT(munmap)(address, size_B);
}

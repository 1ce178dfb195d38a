/* SPDX-License-Identifier: MIT */

/* Replaces libc's functions that take a path. The device's paths in /dev, /sys
 * and /proc are redirected to real files in a folder that the simulator
 * creates, so listing those directories, and opening files relative to them,
 * need no code of their own. The two device nodes, card0 and renderD128, are
 * regular files there too, and the stat() functions report them as character
 * devices.
 */

#include "common/libc.h"
#include "common/lock.h"
#include "i915/ioctl.h"
#include "i915/root.h"
#include "shim/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* Programs that were built with _FORTIFY_SOURCE call these variants instead of
 * open() and realpath(), so they must be replaced too.
 */
int __open_2(const char *path, int flags);
int __open64_2(const char *path, int flags);
int __openat_2(int dir, const char *path, int flags);
int __openat64_2(int dir, const char *path, int flags);
char *__realpath_chk(const char *path, char *resolved, size_t size_B);

static bool
is_under(const char *path, const char *prefix)
{
   size_t length = strlen(prefix);
   return !strncmp(path, prefix, length) &&
          (!path[length] || path[length] == '/' || prefix[length - 1] == ':');
}

static const char *
redirect(const char *path, char moved[PATH_MAX])
{
   static const char *const prefixes[] = {
      "/dev/dri",       "/sys/dev/char/226:",
      "/sys/class/drm", ("/sys/bus/pci/devices/" PCI_SLOT),
      (PCI_DIR),        SYSCTL_DIR,
   };

   /* A NULL path must reach the real call, which fails with EFAULT. libc
    * declares paths as non-null, so without `volatile` the compiler would
    * remove the NULL check.
    */
   const char *volatile checked = path;
   for (unsigned i = 0; checked && i < COUNT_OF(prefixes); i++) {
      if (is_under(path, prefixes[i])) {
         device_lock();
         sim_unlock();
         return root_path(moved, "%s", path);
      }
   }
   return path;
}

#define REDIRECTED(path) redirect(path, (char[PATH_MAX]){""})

static const char *
redirect_open(const char *path, char moved[PATH_MAX])
{
   if (redirect(path, moved) != moved)
      return path;

   if (!is_under(path, "/dev/dri"))
      sim.tally.sysfs_opens++;
   if (is_under(path, SYSCTL_DIR) || strstr(path, "/metrics") ||
       strstr(path, "/gt_"))
      sim.tally.perf_file_opens++;
   return moved;
}

/* If the file is one of the two simulated device nodes, returns its minor
 * device number. Otherwise returns -1.
 */
static int
node_minor(dev_t device, ino_t inode)
{
   if (!kernel.card_inode || device != kernel.node_device)
      return -1;
   if (inode == kernel.card_inode)
      return 0;
   return inode == kernel.render_inode ? RENDER_MINOR : -1;
}

static int
open_at(int dir, const char *path, int flags, mode_t mode)
{
   char moved[PATH_MAX];
   path = redirect_open(path, moved);
   int fd = NEXT(openat64)(dir, path, flags, mode);

   struct stat64 status;
   if (fd < 0 || (path != moved && dir == AT_FDCWD) || (flags & O_PATH) ||
       NEXT(fstat64)(fd, &status) != 0)
      return fd;

   int minor = node_minor(status.st_dev, status.st_ino);
   if (minor < 0)
      return fd;

   sim_lock();
   fd = file_install(fd, drm_file_create(minor == RENDER_MINOR));
   sim_unlock();
   return libc_result(fd);
}

#define DEFINE_OPEN(name, dir, ...)                                            \
   EXPORT int name(__VA_ARGS__, int flags, ...)                                \
   {                                                                           \
      va_list args;                                                            \
      va_start(args, flags);                                                   \
      mode_t mode = __OPEN_NEEDS_MODE(flags) ? va_arg(args, mode_t) : 0;       \
      va_end(args);                                                            \
      return open_at(dir, path, flags, mode);                                  \
   }                                                                           \
   EXPORT int __##name##_2(__VA_ARGS__, int flags)                             \
   {                                                                           \
      return open_at(dir, path, flags, 0);                                     \
   }

DEFINE_OPEN(open, AT_FDCWD, const char *path)
DEFINE_OPEN(open64, AT_FDCWD, const char *path)
DEFINE_OPEN(openat, dir, int dir, const char *path)
DEFINE_OPEN(openat64, dir, int dir, const char *path)

EXPORT FILE *
fopen(const char *path, const char *mode)
{
   char moved[PATH_MAX];
   return NEXT(fopen)(redirect_open(path, moved), mode);
}

EXPORT FILE *
fopen64(const char *path, const char *mode)
{
   char moved[PATH_MAX];
   return NEXT(fopen64)(redirect_open(path, moved), mode);
}

EXPORT DIR *
opendir(const char *path)
{
   char moved[PATH_MAX];
   return NEXT(opendir)(redirect_open(path, moved));
}

EXPORT int
scandir(const char *path, struct dirent ***list,
        int (*filter)(const struct dirent *),
        int (*compare)(const struct dirent **, const struct dirent **))
{
   char moved[PATH_MAX];
   return NEXT(scandir)(redirect_open(path, moved), list, filter, compare);
}

EXPORT int
scandir64(const char *path, struct dirent64 ***list,
          int (*filter)(const struct dirent64 *),
          int (*compare)(const struct dirent64 **, const struct dirent64 **))
{
   char moved[PATH_MAX];
   return NEXT(scandir64)(redirect_open(path, moved), list, filter, compare);
}

#define DEFINE_STAT(name, parameters, ...)                                     \
   EXPORT int name parameters                                                  \
   {                                                                           \
      int result = NEXT(name)(__VA_ARGS__);                                    \
      int minor = result ? -1 : node_minor(status->st_dev, status->st_ino);    \
      if (minor >= 0) {                                                        \
         status->st_mode = S_IFCHR | 0666;                                     \
         status->st_rdev = makedev(DRM_MAJOR, minor);                          \
      }                                                                        \
      return result;                                                           \
   }

#define DEFINE_STATS(suffix)                                                   \
   DEFINE_STAT(stat##suffix, (const char *path, struct stat##suffix *status),  \
               REDIRECTED(path), status)                                       \
   DEFINE_STAT(lstat##suffix, (const char *path, struct stat##suffix *status), \
               REDIRECTED(path), status)                                       \
   DEFINE_STAT(fstat##suffix, (int fd, struct stat##suffix *status), fd,       \
               status)                                                         \
   DEFINE_STAT(                                                                \
      fstatat##suffix,                                                         \
      (int dir, const char *path, struct stat##suffix *status, int flags),     \
      dir, REDIRECTED(path), status, flags)

DEFINE_STATS()
DEFINE_STATS(64)

EXPORT int
statx(int dir, const char *path, int flags, unsigned mask, struct statx *status)
{
   int result = NEXT(statx)(dir, REDIRECTED(path), flags, mask, status);
   if (result != 0)
      return result;

   int minor = node_minor(makedev(status->stx_dev_major, status->stx_dev_minor),
                          status->stx_ino);
   if (minor >= 0) {
      status->stx_mode = S_IFCHR | 0666;
      status->stx_rdev_major = DRM_MAJOR;
      status->stx_rdev_minor = minor;
   }
   return 0;
}

EXPORT int
access(const char *path, int mode)
{
   return NEXT(access)(REDIRECTED(path), mode);
}

EXPORT int
faccessat(int dir, const char *path, int mode, int flags)
{
   return NEXT(faccessat)(dir, REDIRECTED(path), mode, flags);
}

EXPORT ssize_t
readlink(const char *path, char *target, size_t size_B)
{
   return NEXT(readlink)(REDIRECTED(path), target, size_B);
}

EXPORT ssize_t
readlinkat(int dir, const char *path, char *target, size_t size_B)
{
   return NEXT(readlinkat)(dir, REDIRECTED(path), target, size_B);
}

static char *
strip_root(char *path)
{
   if (path && is_under(path, kernel.root)) {
      const char *rest = path + strlen(kernel.root);
      memmove(path, rest, strlen(rest) + 1);
   }
   return path;
}

EXPORT char *
realpath(const char *path, char *resolved)
{
   char moved[PATH_MAX];
   path = redirect(path, moved);
   char *result = NEXT(realpath)(path, resolved);
   return path == moved ? strip_root(result) : result;
}

EXPORT char *
__realpath_chk(const char *path, char *resolved, size_t size_B)
{
   char moved[PATH_MAX];
   path = redirect(path, moved);
   char *result = NEXT(__realpath_chk)(path, resolved, size_B);
   return path == moved ? strip_root(result) : result;
}

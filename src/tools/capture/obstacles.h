/* SPDX-License-Identifier: MIT */

/*
 * Finds "obstacles": anything that would keep a process from loading the
 * "layer", the profiler's preloaded library, or from reaching the "spool", the
 * temporary folder to which the layer writes its measurements. They let
 * crocus-perf tell the user why a process was not measured. The layer looks for
 * them whenever a process starts another program, and crocus-perf looks for
 * them when it finds a process that uses a GPU without the layer.
 *
 * This code can run in a child of vfork(), so it must not lock or allocate.
 */

#pragma once

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "spool.h"

enum obstacle {
   OBSTACLE_PRELOAD_CLEARED = 1 << 0, /* LD_PRELOAD is unset or empty */

   /* LD_PRELOAD names only other libraries. */
   OBSTACLE_PRELOAD_OVERWRITTEN = 1 << 1,

   /* The process cannot see the profiler's library at the path that LD_PRELOAD
    * gives.
    */
   OBSTACLE_LAYER_HIDDEN = 1 << 2,

   OBSTACLE_SPOOL_UNNAMED = 1 << 3, /* SPOOL_VARIABLE is unset */

   /* The folder that SPOOL_VARIABLE names is absent, or mounted read-only. */
   OBSTACLE_SPOOL_HIDDEN = 1 << 4,

   /* The process may not write to the folder that SPOOL_VARIABLE names. */
   OBSTACLE_SPOOL_FORBIDDEN = 1 << 5,
};

/* Returns the value of a variable in "environment", or "" if it is unset.
 * "start" is the variable's name followed by "=", such as "LD_PRELOAD=".
 */
static inline const char *
obstacles_value(char *const *environment, const char *start)
{
   for (; environment && *environment; environment++) {
      if (strncmp(*environment, start, strlen(start)) == 0)
         return *environment + strlen(start);
   }
   return "";
}

/* Like access(), within the root folder that the descriptor "root" refers to.
 * Returns 0 or an errno. A relative path is not checked, and gives 0.
 */
static inline int
obstacles_access(int root, const char *path, int mode)
{
   if (path[0] != '/')
      return 0;
   return faccessat(root, path + (root != AT_FDCWD), mode, 0) ? errno : 0;
}

static inline uint32_t
obstacles_of_preload(const char *list, int root)
{
   const char *name = strstr(list, SPOOL_PRELOADED_LIBRARY);
   if (!name)
      return list[0] ? OBSTACLE_PRELOAD_OVERWRITTEN : OBSTACLE_PRELOAD_CLEARED;

   const char *entry = name;
   while (entry > list && entry[-1] != ':' && entry[-1] != ' ')
      entry--;

   /* Check that the library's file exists. If its path has a token such as
    * $LIB, which only the dynamic linker can expand, check just the part before
    * the token. That folder can exist and yet be empty, if a container has
    * mounted something on top of it. So for $LIB, look for the entry "lib" in
    * the folder.
    */
   char path[512] = "";
   const size_t length = strcspn(entry, "$: ");
   if (length + sizeof("lib") > sizeof(path))
      return 0;
   memcpy(path, entry, length);
   if (strncmp(entry + length, "$LIB/", strlen("$LIB/")) == 0)
      memcpy(path + length, "lib", sizeof("lib"));
   return obstacles_access(root, path, F_OK) == ENOENT ? OBSTACLE_LAYER_HIDDEN
                                                       : 0;
}

static inline uint32_t
obstacles_of_spool(const char *folder, int root)
{
   if (!folder[0])
      return OBSTACLE_SPOOL_UNNAMED;

   const int error = obstacles_access(root, folder, W_OK);
   if (error == ENOENT || error == EROFS)
      return OBSTACLE_SPOOL_HIDDEN;
   return error == EACCES ? OBSTACLE_SPOOL_FORBIDDEN : 0;
}

/* Returns what would keep a process with that environment from loading the
 * profiler's preloaded library or writing its measurements, as bits of enum
 * obstacle. `root` is a descriptor of the process's root folder, or AT_FDCWD
 * for the caller's own.
 */
static inline uint32_t
obstacles_find(char *const *environment, int root)
{
   const int saved_errno = errno;
   const uint32_t obstacles =
      obstacles_of_preload(obstacles_value(environment, "LD_PRELOAD="), root) |
      obstacles_of_spool(obstacles_value(environment, SPOOL_VARIABLE "="),
                         root);
   errno = saved_errno;
   return obstacles;
}

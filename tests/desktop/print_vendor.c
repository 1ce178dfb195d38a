/* SPDX-License-Identifier: MIT */

/*
 * Prints each drirc file that the driver asks for, and then GL_VENDOR. With any
 * argument, the driver finds none of those files.
 */

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene.h"

static bool hide_files;

int open64(const char *path, int flags, ...);

int
open64(const char *path, int flags, ...)
{
   va_list args;
   va_start(args, flags);
   const unsigned mode = va_arg(args, unsigned);
   va_end(args);

   if (strstr(path, "drirc")) {
      puts(path);
      if (hide_files) {
         errno = ENOENT;
         return -1;
      }
   }

   int (*next)(const char *, int, ...) = dlsym(RTLD_NEXT, "open64");
   return next(path, flags, mode);
}

int
main(int argc, char **argv)
{
   hide_files = argc > 1;
   if (!scene_create())
      return EXIT_FAILURE;

   puts((const char *)glGetString(GL_VENDOR));
   scene_destroy();
   return EXIT_SUCCESS;
}

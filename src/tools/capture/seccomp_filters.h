/* SPDX-License-Identifier: MIT */

#pragma once

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How many seccomp filters this process has; 0 if the kernel does not say. */
static inline unsigned
seccomp_filter_count(void)
{
   static const char name[] = "\nSeccomp_filters:";
   char text[4096];
   const int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
   if (fd < 0)
      return 0;
   const ssize_t size_B = read(fd, text, sizeof(text) - 1);
   close(fd);

   text[size_B > 0 ? size_B : 0] = '\0';
   const char *line = strstr(text, name);
   return line ? strtoul(line + strlen(name), NULL, 10) : 0;
}

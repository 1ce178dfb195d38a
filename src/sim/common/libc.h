/* SPDX-License-Identifier: MIT */

/* Helpers for the code that replaces libc's functions, such as open() and
 * ioctl().
 */

#pragma once

#include "common/base.h"

#include <dlfcn.h>

/* NEXT(open) is the open() that the program would have called without the
 * simulator, usually libc's. The address is looked up at first use and not in a
 * constructor, because other libraries' constructors may call the function
 * before ours has run.
 */
#define NEXT(name)                                                             \
   __extension__({                                                             \
      static _Atomic(void *) next;                                             \
      if (!next)                                                               \
         next = dlsym(RTLD_NEXT, #name);                                       \
      (__typeof__(&(name)))(void *)next;                                       \
   })

/* Converts a result from the kernel's convention (a negative errno on failure)
 * to libc's (-1, with errno set).
 */
static inline long
libc_result(long result)
{
   if (result >= 0)
      return result;
   errno = (int)-result;
   return -1;
}

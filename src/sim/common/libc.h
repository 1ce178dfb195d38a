/* SPDX-License-Identifier: MIT */

/* Reaching libc's own functions behind those that the shim replaces. */

#pragma once

#include "common/base.h"

#include <dlfcn.h>

/* The next definition of a function after ours. It is looked up at first use,
 * as other libraries' constructors may run before ours.
 */
#define NEXT(name)                                                             \
   __extension__({                                                             \
      static _Atomic(void *) next;                                             \
      if (!next)                                                               \
         next = dlsym(RTLD_NEXT, #name);                                       \
      (__typeof__(&(name)))(void *)next;                                       \
   })

/* Turns the kernel's negative errno into libc's -1. */
static inline long
libc_result(long result)
{
   if (result >= 0)
      return result;
   errno = (int)-result;
   return -1;
}

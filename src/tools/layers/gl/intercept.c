/* SPDX-License-Identifier: MIT */

#include "intercept.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef void *dlsym_function(void *handle, const char *name);

extern struct hook *const __start_layer_hooks[];
extern struct hook *const __stop_layer_hooks[];

static dlsym_function *
system_dlsym(void)
{
   static dlsym_function *_Atomic found;
   if (!found)
      found = (dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
   return found;
}

static struct hook *
find_hook(const char *name)
{
   for (struct hook *const *hook = __start_layer_hooks;
        hook != __stop_layer_hooks; hook++) {
      if (strcmp((*hook)->name, name) == 0)
         return *hook;
   }
   return NULL;
}

/* Keeps a library loaded for as long as we may call into it. */
static any_function
pin(any_function function)
{
   Dl_info info;
   if (function && dladdr((void *)function, &info))
      dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
   return function;
}

/* Never finds one of ours. */
static any_function
find_in_system(const char *name)
{
   /* RTLD_NEXT misses what was loaded with RTLD_LOCAL, as by a plug-in. */
   static const char *const libraries[] = {
      "libGL.so.1",  "libGLX.so.0",    "libOpenGL.so.0",
      "libEGL.so.1", "libGLESv2.so.2", "libGLESv1_CM.so.1",
      "libX11.so.6", "libgbm.so.1",    "libwayland-client.so.0",
      NULL,
   };

   void *found = system_dlsym()(RTLD_NEXT, name);
   for (const char *const *library = libraries; !found && *library; library++) {
      void *handle = dlopen(*library, RTLD_LAZY | RTLD_NOLOAD);
      if (handle) {
         found = system_dlsym()(handle, name);
         dlclose(handle);
      }
   }
   return pin((any_function)found);
}

any_function
intercept_real(struct hook *hook)
{
   any_function real = atomic_load_explicit(&hook->real, memory_order_acquire);
   if (real)
      return real;

   real = find_in_system(hook->name);
   if (!real) {
      /* The dynamic linker would have ended the program in the same way. */
      fprintf(stderr, "crocus-perf: undefined symbol: %s\n", hook->name);
      _exit(127);
   }
   hook->real = real;
   return real;
}

any_function
intercept_wrap(const char *name, any_function real)
{
   struct hook *hook = real ? find_hook(name) : NULL;
   if (!hook)
      return real;

   if (!hook->real && real != hook->wrapper)
      hook->real = pin(real);
   return hook->wrapper;
}

/* Whether anyone but us has the function. If not, dlerror() says so. */
static __attribute__((noinline)) bool
exists_without_us(const char *name)
{
   return find_in_system(name) || system_dlsym()(RTLD_NEXT, name);
}

static __attribute__((noinline)) void *
find_wrapped(void *handle, const struct hook *hook)
{
   const any_function real = (any_function)system_dlsym()(handle, hook->name);
   if (!real || (real == hook->wrapper && !exists_without_us(hook->name)))
      return NULL;

   const any_function wrapper = intercept_wrap(hook->name, real);
   dlerror(); /* Our own searches must not show there. */
   return (void *)wrapper;
}

/* RTLD_NEXT and RTLD_DEFAULT depend on who calls, which the C library reads
 * from the return address. So the last call must be compiled as a jump.
 */
EXPORTED void *
dlsym(void *restrict handle, const char *restrict name)
{
   const struct hook *hook = find_hook(name);
   if (hook && handle != RTLD_NEXT && handle != RTLD_DEFAULT)
      return find_wrapped(handle, hook);
   if (hook && !exists_without_us(name))
      return NULL;
   return system_dlsym()(handle, name);
}

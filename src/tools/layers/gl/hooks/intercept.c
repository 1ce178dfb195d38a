/* SPDX-License-Identifier: MIT */

#include "intercept.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>
#include <string.h>

#include "other_apis.h"

typedef void *dlsym_function(void *handle, const char *name);
typedef void *dlopen_function(const char *file, int flags);

extern struct hook *const __start_layer_hooks[];
extern struct hook *const __stop_layer_hooks[];
extern const struct hook_table __start_layer_hook_table[];

_Thread_local enum route current_route;

/* Returns the C library's own dlsym(). Asking for a symbol version skips other
 * preloaded libraries, whose symbols are unversioned.
 */
static dlsym_function *
libc_dlsym(void)
{
   static dlsym_function *_Atomic found;
   if (!found)
      found = (dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
   return found;
}

static void *
open_if_loaded(const char *file)
{
   static dlopen_function *_Atomic found;
   if (!found)
      found = (dlopen_function *)dlvsym(RTLD_NEXT, "dlopen", "GLIBC_2.34");
   return found(file, RTLD_LAZY | RTLD_NOLOAD);
}

/* Returns the next dlsym() in the search order, which may belong to another
 * preloaded library that intercepts lookups too.
 */
static dlsym_function *
next_dlsym(void)
{
   static dlsym_function *_Atomic found;
   if (!found)
      found = (dlsym_function *)libc_dlsym()(RTLD_NEXT, "dlsym");
   return found;
}

/* Compares like strcmp(), which our dlsym() cannot use: a sanitizer replaces
 * strcmp(), and calls dlsym() while it is still looking for the real one.
 */
static int
compare_names(const char *a, const char *b)
{
   while (*a && *a == *b)
      a++, b++;
   return (unsigned char)*a - (unsigned char)*b;
}

static bool
is_same(const char *a, const char *b)
{
   return compare_names(a, b) == 0;
}

static struct hook *
find_in_table(const struct hook_table *table, const char *name)
{
   size_t low = 0, high = table->count;
   while (low < high) {
      const size_t middle = (low + high) / 2;
      const int order = compare_names(table->hooks[middle].name, name);
      if (order == 0)
         return &table->hooks[middle];
      if (order < 0)
         low = middle + 1;
      else
         high = middle;
   }
   return NULL;
}

struct hook *
intercept_find(const char *name)
{
   for (struct hook *const *hook = __start_layer_hooks;
        hook != __stop_layer_hooks; hook++) {
      if (is_same((*hook)->name, name))
         return *hook;
   }
   return find_in_table(__start_layer_hook_table, name);
}

/* Takes a permanent reference to the library that contains the function, so
 * that the program cannot unload it while the layer may still call it.
 */
static any_function
pin(any_function function)
{
   Dl_info info;
   if (function && dladdr((void *)function, &info))
      open_if_loaded(info.dli_fname);
   return function;
}

/* Looks a function up in those of the system's graphics libraries that are
 * loaded. Several may export the name. If one of them has it at the address
 * "preferred", that is returned, and otherwise the first match or NULL.
 * RTLD_NEXT is not enough, because it misses libraries that were loaded with
 * dlopen().
 */
static any_function
find_in_system(const char *name, any_function preferred)
{
   static const char *const libraries[] = {
      "libGL.so.1",  "libGLX.so.0",    "libOpenGL.so.0",
      "libEGL.so.1", "libGLESv2.so.2", "libGLESv1_CM.so.1",
      "libX11.so.6", "libgbm.so.1",    "libwayland-client.so.0",
      NULL,
   };

   any_function first = NULL;
   for (const char *const *library = libraries; *library; library++) {
      void *handle = open_if_loaded(*library);
      if (!handle)
         continue;
      const any_function found = (any_function)libc_dlsym()(handle, name);
      dlclose(handle);
      if (found && (found == preferred || !preferred))
         return found;
      first = first ? first : found;
   }
   return first;
}

static any_function
find_next(const char *name)
{
   return (any_function)libc_dlsym()(RTLD_NEXT, name);
}

bool
intercept_is_exported(const struct hook *hook)
{
   return find_next(hook->name) != NULL;
}

/* The layer's hook for a GL function calls this stub if no other loaded library
 * has that function. That can happen when the program has a weak reference to
 * the function, and the dynamic linker resolved it to the hook.
 */
static long
absent_function(void)
{
   return 0;
}

any_function
intercept_resolve(struct hook *hook, enum route route)
{
   const any_function next = find_next(hook->name);
   const any_function system =
      route == ROUTE_LINKER && next ? NULL : find_in_system(hook->name, next);
   const any_function found = system ? system : next;
   if (found)
      hook->successors[route] = pin(found);
   dlerror(); /* hide our failed lookups from the program's dlerror() */
   return found ? found : (any_function)absent_function;
}

any_function
intercept_wrap(const char *name, any_function found, any_function system)
{
   struct hook *hook = found && name ? intercept_find(name) : NULL;
   if (!hook || found == hook->entries[ROUTE_LINKER] ||
       found == hook->entries[ROUTE_LOOKUP])
      return found;

   if (found == system) {
      if (!hook->successors[ROUTE_LOOKUP])
         hook->successors[ROUTE_LOOKUP] = pin(system);
      return hook->entries[ROUTE_LOOKUP];
   }

   /* The program's lookup returned something other than the system's function.
    * If it is the function of the next library after ours in the search order,
    * return the hook's ROUTE_LINKER entry point, which forwards to that
    * library. Otherwise it belongs to a preloaded library that precedes ours,
    * or to a GL built on top of the system's, such as ANGLE. Return it
    * unchanged: the layer will intercept the GL calls that it makes in turn.
    */
   const bool is_next = found == find_next(name);
   dlerror();
   return is_next ? hook->entries[ROUTE_LINKER] : found;
}

/* Whether any loaded library besides the layer has a function of this name. If
 * none has, our dlsym() must return NULL instead of the hook, and the failed
 * lookup here leaves the error that the program expects from dlerror().
 */
static bool
exists_without_us(const char *name)
{
   return find_in_system(name, NULL) || find_next(name);
}

static __attribute__((noinline)) bool
would_find_only_us(void *handle, const struct hook *hook)
{
   return (handle == RTLD_NEXT || libc_dlsym()(handle, hook->name) ==
                                     (void *)hook->entries[ROUTE_LINKER]) &&
          !exists_without_us(hook->name);
}

static __attribute__((noinline)) void *
find_wrapped(void *handle, const struct hook *hook)
{
   const any_function found = (any_function)next_dlsym()(handle, hook->name);
   if (!found ||
       (found == hook->entries[ROUTE_LINKER] && !exists_without_us(hook->name)))
      return NULL;

   const any_function wrapped =
      intercept_wrap(hook->name, found, find_in_system(hook->name, found));
   dlerror();
   return (void *)wrapped;
}

static struct link_map *
object_at(const void *address)
{
   Dl_info info;
   struct link_map *object = NULL;
   return address && dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP)
             ? object
             : NULL;
}

/* The last of the shared objects that were loaded at startup, in the dynamic
 * linker's list. The objects after it were loaded with dlopen(). The layer
 * needs to tell the two apart, because dlsym(RTLD_NEXT) searches different
 * libraries depending on how its caller was loaded.
 */
static const struct link_map *last_at_start;

__attribute__((constructor)) static void
note_last_at_start(void)
{
   for (const struct link_map *object = object_at(&last_at_start); object;
        object = object->l_next)
      last_at_start = object;
}

/* Looks a name up in a shared object and its dependencies. */
static void *
find_from(const struct link_map *object, const char *name)
{
   void *handle = open_if_loaded(object->l_name);
   void *found = handle ? libc_dlsym()(handle, name) : NULL;
   if (handle)
      dlclose(handle);
   return found;
}

/* Returns what dlsym(RTLD_NEXT, name) would return if the shared object
 * "caller" called it. Returns NULL if that search would reach the layer, which
 * needs no special handling, or would find nothing. The C library cannot search
 * on behalf of another object, so its rules are repeated here. An object loaded
 * at startup searches the objects that were loaded after it at startup. An
 * object loaded with dlopen() (a "plug-in") searches its own dependencies.
 */
static void *
find_next_for(const struct link_map *caller, const char *name)
{
   const struct link_map *ours = object_at(&last_at_start);
   bool is_behind_us = false, is_plug_in = true;
   for (const struct link_map *object = last_at_start; object;
        object = object->l_prev) {
      is_plug_in &= object != caller;
      if (object == ours)
         is_behind_us = !is_plug_in;
   }

   if (is_plug_in) {
      void *found = last_at_start ? find_from(caller, name) : NULL;
      return object_at(found) == caller ? NULL : found;
   }
   for (const struct link_map *object = caller;
        is_behind_us && object != last_at_start;) {
      object = object->l_next;
      void *found = find_from(object, name);
      if (object_at(found) == object)
         return found;
   }
   return NULL;
}

/* Handles a dlsym(RTLD_NEXT) of a hooked function by the code at
 * return_address. If that lookup would find the system's function, and so
 * bypass the layer, returns the hook's address to use instead. Otherwise
 * returns NULL.
 */
static __attribute__((noinline)) void *
find_next_wrapped(const void *return_address, const struct hook *hook)
{
   const struct link_map *caller = object_at(return_address);
   const any_function found =
      caller ? (any_function)find_next_for(caller, hook->name) : NULL;
   const bool is_system = found && found == find_in_system(hook->name, found);
   const any_function wrapped =
      is_system ? intercept_wrap(hook->name, found, found) : NULL;
   dlerror();
   return (void *)wrapped;
}

/* Replaces the C library's dlsym(), so that looking up a GL function gives the
 * layer's hook. The results for RTLD_NEXT and RTLD_DEFAULT depend on the
 * caller, which the C library identifies by the return address. So the final
 * calls to the real dlsym() must be compiled as tail calls.
 */
EXPORTED void *
dlsym(void *restrict handle, const char *restrict name)
{
   const struct hook *hook = intercept_find(name);
   if (handle == RTLD_NEXT || handle == RTLD_DEFAULT) {
      if (hook && would_find_only_us(handle, hook))
         return NULL;
      void *wrapped = hook && handle == RTLD_NEXT
                         ? find_next_wrapped(__builtin_return_address(0), hook)
                         : NULL;
      if (wrapped)
         return wrapped;
      return libc_dlsym()(handle, name);
   }

   if (hook)
      return find_wrapped(handle, hook);
   if (is_same(name, "vkCreateDevice") ||
       is_same(name, "vkGetInstanceProcAddr") ||
       is_same(name, "vk_icdGetInstanceProcAddr"))
      other_apis_note_use(LAYER_API_VULKAN);
   if (is_same(name, "clIcdGetPlatformIDsKHR") ||
       is_same(name, "clGetExtensionFunctionAddress"))
      other_apis_note_use(LAYER_API_OPENCL);
   return next_dlsym()(handle, name);
}

static __attribute__((noinline)) dlopen_function *
note_opening(const char *file, int flags)
{
   struct spool_session *session =
      file && (flags & RTLD_DEEPBIND) ? session_get() : NULL;
   if (session)
      strncpy(session->deep_bound, file, sizeof(session->deep_bound) - 1);

   static dlopen_function *_Atomic next;
   if (!next)
      next = (dlopen_function *)libc_dlsym()(RTLD_NEXT, "dlopen");
   return next;
}

/* Notes any library that is opened with RTLD_DEEPBIND, so that crocus-perf can
 * warn about it. Such a library calls the system's functions directly and
 * bypasses the layer. The search path of dlopen() depends on the caller, so
 * this function must end in a tail call.
 */
EXPORTED void *
dlopen(const char *file, int flags)
{
   return note_opening(file, flags)(file, flags);
}

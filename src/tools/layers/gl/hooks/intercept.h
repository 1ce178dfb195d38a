/* SPDX-License-Identifier: MIT */

/*
 * Makes the program call the layer's hooks in place of the system's functions.
 * Each hook has two entry points:
 *
 * - The dynamic linker finds the first. It forwards to the next library that
 *   exports the name, which may be another preloaded tool.
 * - dlsym() and the GetProcAddress functions return the second. It forwards
 *   straight to the system's library.
 *
 * One entry point would not do. Another preloaded tool may look up "the real
 * function" with dlsym() and get our hook. If the hook then forwarded to that
 * tool again, the two would call each other forever.
 */

#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "capture/session.h"
#include "layers/gl/state/gl_api.h"

/* How the program obtained the address of one of the layer's hooks (its
 * replacements for GL, EGL and GLX functions). This decides which library's
 * function the hook forwards the call to.
 */
enum route {
   ROUTE_NONE,
   /* The dynamic linker resolved the program's call to the layer's hook. The
    * hook forwards to the next library that exports the function, which may be
    * another preloaded tool.
    */
   ROUTE_LINKER,
   /* The program got the hook's address from dlsym() or a GetProcAddress
    * function. The hook forwards straight to the system's library, skipping
    * other preloaded tools.
    */
   ROUTE_LOOKUP,
   ROUTE_COUNT,
};

struct hook {
   const char *name;
   any_function entries[ROUTE_COUNT];
   _Atomic(any_function) successors[ROUTE_COUNT];
};

/* An array of hooks, sorted by name so that intercept_find() can do a binary
 * search.
 */
struct hook_table {
   struct hook *hooks;
   size_t count;
};

/* Each hook has a second entry point, which the layer returns from dlsym() and
 * GetProcAddress. It is exported under the GL function's name plus this suffix.
 * The profiler needs that symbol to recognize the GL call in a sampled call
 * stack, since a stripped library keeps only its exported symbols. The dot
 * keeps the name from clashing with any C function of the program.
 */
#define LOOKUP_SYMBOL_SUFFIX ".lookup"

/* While this thread is inside one of the layer's hooks, this says how the
 * caller found that hook: through the dynamic linker, or through a lookup such
 * as dlsym(). That decides which library the hook forwards the call to. Outside
 * all hooks it is ROUTE_NONE. If a hook is entered while it has another value,
 * the call comes from a driver or another tool and not from the program, so the
 * hook forwards it without measuring it.
 */
extern _Thread_local enum route current_route;

any_function intercept_resolve(struct hook *hook, enum route route);

static inline any_function
intercept_successor(struct hook *hook, enum route route)
{
   const any_function known =
      atomic_load_explicit(&hook->successors[route], memory_order_acquire);
   return known ? known : intercept_resolve(hook, route);
}

static inline void
intercept_leave(const enum route *outer)
{
   current_route = *outer;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own */

#define SUCCESSOR(function, route)                                             \
   ((__typeof__(&body_##function))intercept_successor(&hook_##function, route))

#define ENTRY(type, function, parameters, arguments, which, name, sees_nested) \
   static type name parameters                                                 \
   {                                                                           \
      if (current_route && !(sees_nested))                                     \
         return SUCCESSOR(function, which) arguments;                          \
      __attribute__((cleanup(intercept_leave), unused))                        \
      const enum route outer = current_route;                                  \
      current_route = which;                                                   \
      return body_##function arguments;                                        \
   }

#define ANY_HOOK(type, function, parameters, arguments, sees_nested)           \
   static type body_##function parameters;                                     \
   static struct hook hook_##function;                                         \
   ENTRY(type, function, parameters, arguments, ROUTE_LINKER,                  \
         function##_linked, sees_nested)                                       \
   ENTRY(type, function, parameters, arguments, ROUTE_LOOKUP,                  \
         function##_looked_up, sees_nested)                                    \
   EXPORTED type function parameters                                           \
      __attribute__((alias(#function "_linked")));                             \
   EXPORTED type exported_##function parameters __asm__(                       \
      #function LOOKUP_SYMBOL_SUFFIX)                                          \
      __attribute__((alias(#function "_looked_up")));                          \
   static struct hook hook_##function = {                                      \
      .name = #function,                                                       \
      .entries = {[ROUTE_LINKER] = (any_function)function##_linked,            \
                  [ROUTE_LOOKUP] = (any_function)function##_looked_up}};       \
   static struct hook *const listed_##function                                 \
      __attribute__((section("layer_hooks"), used)) = &hook_##function;        \
   static type body_##function parameters

/* Defines a hook, which the program calls in place of the system's "function".
 * "parameters" and "arguments" are parenthesized lists, with and without the
 * types. The hook's body follows the macro, like the body of a function.
 */
#define HOOK(type, function, parameters, arguments)                            \
   ANY_HOOK(type, function, parameters, arguments, false)

/* Inside a hook, REAL() is the function that the program meant to call. */
#define REAL(function)               SUCCESSOR(function, current_route)
#define FORWARD(function, arguments) REAL(function) arguments

/* Evaluates to the function in the system's library, bypassing all hooks. The
 * layer uses this for its own calls, so that other preloaded libraries do not
 * see them.
 */
#define SYSTEM(function)                                                       \
   ({                                                                          \
      static struct hook hook = {.name = #function};                           \
      (__typeof__(&(function)))intercept_successor(&hook, ROUTE_LOOKUP);       \
   })

#define GET_PROC_ADDRESS_HOOK(function, character)                             \
   ANY_HOOK(any_function, function, (const character *name), (name), true)     \
   {                                                                           \
      const any_function system = SUCCESSOR(function, ROUTE_LOOKUP)(name);     \
      const bool is_direct =                                                   \
         REAL(function) == SUCCESSOR(function, ROUTE_LOOKUP);                  \
      return intercept_wrap((const char *)name,                                \
                            is_direct ? system : REAL(function)(name),         \
                            system);                                           \
   }

/* NOLINTEND(bugprone-macro-parentheses) */

/* Call this when the program has looked up the function "name" with dlsym() or
 * a GetProcAddress function. It returns the address to give to the program: the
 * layer's hook if the function is to be intercepted, or else "found". "found"
 * is what the lookup returned, and "system" is the function of that name in the
 * system's library.
 */
any_function intercept_wrap(const char *name, any_function found,
                            any_function system);

/* Returns the hook of the function with this name, or NULL if it has none. */
struct hook *intercept_find(const char *name);

/* Returns whether a library that follows the layer in the dynamic linker's
 * search order exports the function that "hook" intercepts.
 */
bool intercept_is_exported(const struct hook *hook);

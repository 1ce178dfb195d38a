/* SPDX-License-Identifier: MIT */

/*
 * Puts our functions in front of the system's, by whichever route the program
 * comes: the dynamic linker, dlsym() or a GetProcAddress.
 *
 * Other preloaded libraries do the same, and look up "the real function" by the
 * same routes. So each hook has two entries, and each entry has one successor
 * for good: then no call can come back to where it has been.
 */

#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "capture/session.h"
#include "layers/gl/state/gl_api.h"

enum route {
   ROUTE_NONE,
   ROUTE_LINKER, /* leads on to the next library that exports the name */
   ROUTE_LOOKUP, /* leads on to the system's library */
   ROUTE_COUNT,
};

struct hook {
   const char *name;
   any_function entries[ROUTE_COUNT];
   _Atomic(any_function) successors[ROUTE_COUNT];
};

/* Hooks in the order of their names. */
struct hook_table {
   struct hook *hooks;
   size_t count;
};

/* A stack sample names a GL call by the entry that is on the stack. A stripped
 * layer has only its exported names, so the entry for ROUTE_LOOKUP is exported
 * too, with this suffix. No C function of a program can have such a name.
 */
#define LOOKUP_SYMBOL_SUFFIX ".lookup"

/* How the thread came into the hook that it is in. The calls that a driver or
 * another layer makes from there are not the program's, and pass through.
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

/* Starts the definition of a hook's body, and enters it in the table. */
#define HOOK(type, function, parameters, arguments)                            \
   ANY_HOOK(type, function, parameters, arguments, false)

/* In a hook's body: the function that the program meant to call. */
#define REAL(function)               SUCCESSOR(function, current_route)
#define FORWARD(function, arguments) REAL(function) arguments

/* For our own calls, which other layers should not see. */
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

/* What to hand the program when its look-up of a name has found `found`, and
 * the system's own answer is `system`.
 */
any_function intercept_wrap(const char *name, any_function found,
                            any_function system);

/* NULL if the name is not hooked. */
struct hook *intercept_find(const char *name);

/* Whether a library other than ours exports the function. */
bool intercept_is_exported(const struct hook *hook);

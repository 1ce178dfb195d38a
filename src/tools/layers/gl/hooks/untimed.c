/* SPDX-License-Identifier: MIT */

/*
 * Wrappers for the GL functions that the layer has no other reason to
 * intercept.
 *
 * A wrapper's only job is to be on the call stack. libglvnd jumps into the
 * driver without leaving a stack frame, and distributions strip their drivers,
 * so without a wrapper a stack sample could not show which GL function the
 * program has called.
 *
 * The generated list of functions, untimed_calls.inc, includes some that have a
 * hook in another file. The wrappers are weak symbols and intercept_find()
 * searches them last, so that hook wins.
 */

#include "intercept.h"

/* An empty cleanup function. Because it runs after the wrapped GL call, the
 * compiler cannot turn that call into a jump, and the wrapper stays on the call
 * stack.
 */
static inline void
keep_stack_frame(const char *unused)
{
   __asm__ volatile("");
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own */

enum {
#define UNTIMED_HOOK(type, function, parameters, arguments) INDEX_##function,
#include "untimed_calls.inc"
#undef UNTIMED_HOOK
   HOOK_COUNT
};

static struct hook hooks[HOOK_COUNT];

#define WRAPPER(type, function, parameters, arguments, route, suffix, symbol)  \
   static type function##suffix parameters                                     \
   {                                                                           \
      __attribute__((cleanup(keep_stack_frame), unused)) const char guard = 0; \
      return ((type(*) parameters)intercept_successor(                         \
         &hooks[INDEX_##function], route))arguments;                           \
   }                                                                           \
   EXPORTED type exported_##function##suffix parameters __asm__(symbol)        \
      __attribute__((weak, alias(#function #suffix)));

#define UNTIMED_HOOK(type, function, parameters, arguments)                    \
   WRAPPER(type, function, parameters, arguments, ROUTE_LINKER, _linked,       \
           #function)                                                          \
   WRAPPER(type, function, parameters, arguments, ROUTE_LOOKUP, _looked_up,    \
           #function LOOKUP_SYMBOL_SUFFIX)
#include "untimed_calls.inc"
#undef UNTIMED_HOOK

/* intercept_find() does a binary search in this array, so gen_lists.py sorts
 * the included list by name.
 */
static struct hook hooks[HOOK_COUNT] = {
#define UNTIMED_HOOK(type, function, parameters, arguments)                    \
   {.name = #function,                                                         \
    .entries = {[ROUTE_LINKER] = (any_function)function##_linked,              \
                [ROUTE_LOOKUP] = (any_function)function##_looked_up}},
#include "untimed_calls.inc"
};

/* NOLINTEND(bugprone-macro-parentheses) */

/* Puts a description of the "hooks" array in a linker section of its own.
 * intercept_find(), in another file, finds it through the symbol
 * __start_layer_hook_table, which the linker defines for that section.
 */
static const struct hook_table table
   __attribute__((section("layer_hook_table"), used)) = {hooks, HOOK_COUNT};

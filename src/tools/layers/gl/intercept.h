/* SPDX-License-Identifier: MIT */

/* Puts our functions in front of the system's, by whichever road the program
 * comes: the dynamic linker, dlsym() or a GetProcAddress.
 */

#pragma once

#define EXPORTED __attribute__((visibility("default")))

typedef void (*any_function)(void);

struct hook {
   const char *name;
   any_function wrapper;
   _Atomic(any_function) real;
};

/* Starts the definition of a wrapper, and enters it in the table of hooks. */
#define HOOK(type, function, parameters)                                       \
   static type wrap_##function parameters;                                     \
   EXPORTED type function parameters                                           \
      __attribute__((alias("wrap_" #function)));                               \
   static struct hook hook_##function = {                                      \
      .name = #function, .wrapper = (any_function)wrap_##function};            \
   static struct hook *const entry_##function                                  \
      __attribute__((section("layer_hooks"), used)) = &hook_##function;        \
   static type wrap_##function parameters

/* The system's function behind a wrapper. */
#define REAL(function)                                                         \
   ((__typeof__(&wrap_##function))intercept_real(&hook_##function))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the list brings its own */
#define FORWARD(function, arguments) REAL(function) arguments

/* A function of the system that we call and do not wrap. */
#define UNHOOKED(function)                                                     \
   ({                                                                          \
      static struct hook hook = {.name = #function};                           \
      (__typeof__(&(function)))intercept_real(&hook);                          \
   })

any_function intercept_real(struct hook *hook);

/* What to hand the program when a look-up of name has found real. */
any_function intercept_wrap(const char *name, any_function real);

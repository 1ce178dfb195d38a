/* SPDX-License-Identifier: MIT */

#include "code_map.h"

#include <string.h>

/* Whose code a function is. Later entries are more useful to blame: a call
 * stack's time is charged to the innermost function of the program, or failing
 * that of a library. */
enum owner {
   /* The C and C++ libraries and generated code, to which time is never
    * charged. */
   OWNER_RUNTIME,

   /* Drivers and the profiler's own libraries, to which time is never
    * charged. */
   OWNER_DRIVER,

   /* A system library, or one of its templates compiled into the program. */
   OWNER_LIBRARY,

   OWNER_PROGRAM,
};

struct function_facts {
   enum owner owner;
   const char *call;
   enum call_class call_class;
   bool uses_file, reads_clock, polls, has_timeout;
   bool is_named_as_clock;
};

enum pattern {
   RUNTIME_MODULE,
   SYSTEM_FOLDER,
   START_UP_FUNCTION,
   STANDARD_FUNCTION,
   FILE_FUNCTION,
   CLOCK_FUNCTION,
   POLL_FUNCTION,
   TIMEOUT_FUNCTION,
   CLOCK_WRAPPER,
   PATTERN_COUNT,
};

/* glibc has several names for most functions, such as __GI___libc_read. */
#define LIBC_NAME(names)                                                       \
   "^_*(GI_+)?(libc_|vdso_|IO_|kernel_)?(" names ")(64)?(_nocancel|_chk|_2)?$"

static const char *const patterns[PATTERN_COUNT] = {
   [RUNTIME_MODULE] = "^(\\[|ld-|linux-(vdso|gate)|lib(c|m|mvec|dl|rt|pthread|"
                      "stdc\\+\\+|c\\+\\+(abi)?|gcc_s|atomic|g?omp|"
                      "(a|t|l|ub)san|clang_rt.*)[.-])",
   [SYSTEM_FOLDER] =
      "^(/run/host)?(/usr)?/lib(32|64)?(/[^/]+-linux-gnu)?/[^/]+$",
   [START_UP_FUNCTION] = "^(_start|__libc_.*)$|@plt$",
   [STANDARD_FUNCTION] = "^(std::|__gnu_cxx::|__gthread|_mm\\d*_|operator new|"
                         "operator delete|__interceptor_|__[at]san)",
   [FILE_FUNCTION] =
      LIBC_NAME("p?(read|write)v?2?|f(read|write|gets|open|close|"
                "flush|sync|datasync)|open(at)?|[fl]?stat(at|x)?|"
                "getdents|readdir|msync|sendfile|readahead"),
   [CLOCK_FUNCTION] = LIBC_NAME("clock_gettime|gettimeofday|clock|time|"
                                "timespec_get|rdtscp?") "|_clock::now$",
   [POLL_FUNCTION] = "(sched_yield|_mm_pause|pthread_spin_lock)$|"
                     "^std::.*atomic.*::(load|test_and_set)$",
   [TIMEOUT_FUNCTION] = "(timed|clock)wait",
   [CLOCK_WRAPPER] =
      "(?i)(^|::|^SDL_)(get|read|current|cpu|thread|wall|mono(tonic)?|_)*"
      "(now|time|clock|ticks|seconds|millis|nanos)_?([mnu]?s(ec)?)?$",
};

static bool
matches(enum pattern pattern, const char *text)
{
   static GRegex *compiled[PATTERN_COUNT];
   if (!compiled[pattern])
      compiled[pattern] = g_regex_new(patterns[pattern], 0, 0, NULL);
   return g_regex_match(compiled[pattern], text, 0, NULL);
}

static enum owner
owner_of_module(const struct driver_code *drivers, const struct module *module)
{
   if (module->is_executable)
      return OWNER_PROGRAM;
   if (module->is_profiler || drivers->is_driver_module(module->name))
      return OWNER_DRIVER;
   if (matches(RUNTIME_MODULE, module->name))
      return OWNER_RUNTIME;
   return matches(SYSTEM_FOLDER, module->path) ? OWNER_LIBRARY : OWNER_PROGRAM;
}

/* Returns whether the function is code of the program, a library, the driver or
 * the C runtime. `of_module` is the same classification for the whole
 * executable or library that contains the function. A system library with debug
 * information counts as the program: whoever installed that information wants
 * to see into the library, which may be a separately packaged game engine. */
static enum owner
owner_of_function(enum owner of_module, const struct function *function)
{
   if (of_module < OWNER_LIBRARY)
      return of_module;
   if (matches(START_UP_FUNCTION, function->name))
      return OWNER_RUNTIME;

   const bool is_from_system_header =
      function->file && (g_str_has_prefix(function->file, "/usr/include/") ||
                         g_str_has_prefix(function->file, "/usr/lib/"));
   if (is_from_system_header || matches(STANDARD_FUNCTION, function->name))
      return OWNER_LIBRARY;
   return function->file ? OWNER_PROGRAM : of_module;
}

static struct function_facts
study_function(const struct driver_code *drivers, enum owner of_module,
               const struct module *module, const struct function *function)
{
   struct function_facts facts = {owner_of_function(of_module, function)};
   if (facts.owner == OWNER_DRIVER) {
      facts.call = drivers->call_of(module->name, function->name);
      facts.call_class =
         facts.call ? drivers->class_of(facts.call) : CALL_UNTIMED;
   } else if (facts.owner == OWNER_PROGRAM) {
      facts.is_named_as_clock = matches(CLOCK_WRAPPER, function->name);
   } else {
      facts.uses_file = matches(FILE_FUNCTION, function->name);
      facts.reads_clock = matches(CLOCK_FUNCTION, function->name);
      facts.polls = matches(POLL_FUNCTION, function->name);
      facts.has_timeout = matches(TIMEOUT_FUNCTION, function->name);
   }
   return facts;
}

static const struct stack_facts no_stack = {NONE, .library_function = NONE};

const struct stack_facts *
code_map_facts(const struct code_map *map, int64_t stack)
{
   return stack == NONE ? &no_stack : &map->facts[stack];
}

int64_t
code_map_caller(const struct code_map *map, int64_t responsible)
{
   const struct stack_facts *outer =
      code_map_facts(map, stack_at(map->stacks, responsible)->caller);
   return map->facts[responsible].is_own && !outer->is_own ? NONE
                                                           : outer->responsible;
}

int64_t
code_map_function(const struct code_map *map, int64_t stack)
{
   const int64_t responsible = code_map_facts(map, stack)->responsible;
   return responsible == NONE ? NONE
                              : stack_at(map->stacks, responsible)->function;
}

/* Whether the stack's time is charged to its innermost function, and not to a
 * caller. Time is never charged to the driver or the C runtime. A function that
 * the driver has called qualifies only if it is in the executable, which makes
 * it a callback of the program. A library that the driver calls does not
 * qualify, because it may be a part of the driver that we do not recognise by
 * name. */
static bool
takes_responsibility(const struct code_map *map,
                     const struct function_facts *functions,
                     const struct stack *stack)
{
   const struct stack_facts *outer = code_map_facts(map, stack->caller);
   const struct function *function = stack_function(map->stacks, stack);
   const enum owner owner = functions[stack->function].owner;
   if (owner < OWNER_LIBRARY ||
       (outer->is_in_driver &&
        !function_module(map->stacks, function)->is_executable))
      return false;
   if (owner == OWNER_PROGRAM)
      return true;
   return outer->responsible == NONE ||
          functions[code_map_function(map, stack->caller)].owner <= owner;
}

static struct stack_facts
study_stack(const struct code_map *map, const struct function_facts *functions,
            int64_t index)
{
   const struct stack *stack = stack_at(map->stacks, index);
   const struct function *function = stack_function(map->stacks, stack);
   const struct function_facts *own = &functions[stack->function];
   struct stack_facts facts = *code_map_facts(map, stack->caller);

   if (takes_responsibility(map, functions, stack))
      return (struct stack_facts){index, own->owner == OWNER_PROGRAM,
                                  .library_function = NONE};

   /* The profiler's own libraries also appear on stacks outside any API call,
    * as when they wrap pthread_create() or dlsym(). That does not count as time
    * in the driver. */
   if (own->owner == OWNER_DRIVER) {
      facts.is_in_driver |=
         own->call || !function_module(map->stacks, function)->is_profiler;
      if (!facts.call) {
         facts.call = own->call;
         facts.call_class = own->call_class;
      }
   }
   if (facts.is_in_driver || facts.responsible == NONE)
      return facts;

   if (facts.library_function == NONE && function->has_symbol &&
       own->owner == OWNER_LIBRARY &&
       function->module !=
          stack_function(map->stacks, stack_at(map->stacks, facts.responsible))
             ->module)
      facts.library_function = stack->function;

   facts.uses_file |= own->uses_file;
   facts.reads_clock |= own->reads_clock;
   facts.polls |= own->polls;
   facts.has_timeout |= own->has_timeout;
   return facts;
}

/* Treats the program's wrappers of the clock, such as now_ms(), as part of the
 * C library, so that their time is charged to their callers. A wrapper is
 * recognised by its name and by a sample in which it reads the clock. */
static void
pass_over_clock_helpers(const struct stacks *stacks,
                        struct function_facts *functions)
{
   FOR_EACH(const struct stack, stack, stacks->tree) {
      const struct stack *at =
         functions[stack->function].reads_clock ? stack : NULL;
      while (at && functions[at->function].owner != OWNER_PROGRAM &&
             !functions[at->function].is_named_as_clock)
         at = stack_at(stacks, at->caller);
      if (at && functions[at->function].is_named_as_clock) {
         functions[at->function].owner = OWNER_RUNTIME;
         functions[at->function].reads_clock = true;
      }
   }
}

void
code_map_init(struct code_map *map, const struct profile *profile)
{
   const struct stacks *stacks = &profile->stacks;
   *map =
      (struct code_map){stacks, g_new(struct stack_facts, stacks->tree->len)};
   if (!stacks->tree->len)
      return;

   const struct driver_code *drivers = profile->columns.api->driver_code;
   enum owner *owners = g_new(enum owner, stacks->modules->len);
   FOR_EACH(const struct module, module, stacks->modules)
      owners[module_index] = owner_of_module(drivers, module);

   struct function_facts *functions =
      g_new(struct function_facts, stacks->functions->len);
   FOR_EACH(const struct function, function, stacks->functions)
      functions[function_index] =
         study_function(drivers, owners[function->module],
                        function_module(stacks, function), function);

   pass_over_clock_helpers(stacks, functions);
   for (unsigned i = 0; i < stacks->tree->len; i++)
      map->facts[i] = study_stack(map, functions, i);
   g_free(functions);
   g_free(owners);
}

void
code_map_clear(struct code_map *map)
{
   g_free(map->facts);
}

/* SPDX-License-Identifier: MIT */

/* Turns the table of struct made_up_sample into a profile's stacks. */

#include <string.h>

#include "made_up.h"

#define SYSTEM "/usr/lib/x86_64-linux-gnu/"

static const struct {
   const char *prefix;
   struct module module;
} modules[] = {
   {"libc:", {"libc.so.6", SYSTEM "libc.so.6"}},
   {"zlib:", {"libz.so.1", SYSTEM "libz.so.1"}},
   {"driver:", {"libgallium-25.so", "/opt/mesa/libgallium-25.so"}},
   {"layer:",
    {"libcrocus-perf-layer.so", "/opt/libcrocus-perf-layer.so",
     .is_profiler = true}},
   {"jit:", {"[anonymous]", "[anonymous]"}},
   {"engine:", {"libengine.so", "/opt/game/libengine.so"}},
   {"", {"game", "/opt/game/game", .is_executable = true}},
};

static int64_t
find_function(struct stacks *stacks, const char *text)
{
   int64_t module = 0;
   while (!g_str_has_prefix(text, modules[module].prefix))
      module++;
   const char *name = text_keep(text + strlen(modules[module].prefix));

   FOR_EACH(const struct function, function, stacks->functions) {
      if (function->name == name && function->module == module)
         return function_index;
   }
   list_add(stacks->functions,
            (struct function){name, true, .module = module, .line = NONE});
   return stacks->functions->len - 1;
}

static int64_t
find_callee(struct stacks *stacks, int64_t caller, int64_t function)
{
   FOR_EACH(const struct stack, stack, stacks->tree) {
      if (stack->function == function && stack->caller == caller)
         return stack_index;
   }
   list_add(stacks->tree, (struct stack){function, caller});
   return stacks->tree->len - 1;
}

static int64_t
find_stack(struct stacks *stacks, const char *text)
{
   g_auto(GStrv) names = g_strsplit(text, ";", -1);
   int64_t stack = NONE;
   for (char **name = names; *name; name++)
      stack = find_callee(stacks, stack, find_function(stacks, *name));
   return stack;
}

static void
add_sample(struct stacks *stacks, const struct made_up_sample *entry,
           double start_ns)
{
   stacks_add_sample(
      stacks, &(struct sample){entry->thread, start_ns, entry->ns, entry->state,
                               entry->wait, entry->waits_for ?: NONE,
                               find_stack(stacks, entry->stack),
                               (int64_t)(entry->ns / MS)});
}

void
add_made_up_samples(struct stacks *stacks, const struct made_up *tables,
                    int64_t frame, double from_ns, double to_ns)
{
   static const char *const names[MADE_UP_THREADS] = {"game", "worker",
                                                      "audio"};
   if (stacks->method == SAMPLING_NONE) {
      stacks->method = SAMPLING_TIMERS;
      for (unsigned i = 0; i < G_N_ELEMENTS(modules); i++)
         list_add_copy(stacks->modules, &modules[i].module,
                       sizeof(struct module));
      for (int i = 0; i < MADE_UP_THREADS; i++)
         list_add(stacks->threads,
                  (struct thread){THREAD_ID(i), THREAD_ID(0), names[i]});
   }

   for (int64_t thread = 0; thread < MADE_UP_THREADS; thread++) {
      double now_ns = from_ns;
      for (const struct made_up_sample *entry = tables->samples; entry->ns != 0;
           entry++) {
         if (entry->thread == thread && frame >= entry->first &&
             frame <= entry->last) {
            add_sample(stacks, entry, now_ns);
            now_ns += entry->ns;
         }
      }
      if (now_ns < to_ns)
         add_sample(stacks,
                    &(struct made_up_sample){
                       .thread = thread, to_ns - now_ns, "", THREAD_WAITING},
                    now_ns);
   }
}

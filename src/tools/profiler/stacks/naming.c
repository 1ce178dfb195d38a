/* SPDX-License-Identifier: MIT */

#include "naming.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "symbols.h"

#define LAYER_PREFIX "libcrocus-perf-"

/* With this variable set, libdw downloads debug information. It is unset while
 * function names are looked up, to prevent that.
 */
#define SERVERS_VARIABLE "DEBUGINFOD_URLS"

/* One code address can be in several functions: a real one, and those inlined
 * into it. This is the range of the array naming::chains that lists them.
 */
struct chain {
   unsigned first, count;
};

struct naming {
   const struct call_tree *raw_tree;
   struct stacks *stacks;

   /* The functions at each code location, indexed by location::number. */
   struct chain *of_location;

   /* The functions at all code locations, as int64_t indices into
    * stacks->functions. Each element of `of_location` selects a range of this
    * array, which lists the real function first and then those inlined into it.
    */
   GArray *chains;

   /* For each call stack of addresses in raw_tree->nodes, the index of the same
    * stack with function names in stacks->tree. It is NONE until that stack has
    * been converted, which happens when a sample first needs it.
    */
   int64_t *of_node;

   /* `functions` maps a struct function to its index in stacks->functions plus
    * one. `tree` does the same for a struct stack in stacks->tree.
    */
   GHashTable *functions, *tree;
};

static guint
hash_function(const void *item)
{
   const struct function *function = item;
   return g_direct_hash(function->name) + 31 * (guint)function->module;
}

/* Names and files come from text_keep(), which stores each distinct string
 * once, so comparing their pointers is enough.
 */
static gboolean
are_same_function(const void *first, const void *second)
{
   const struct function *a = first, *b = second;
   return a->name == b->name && a->module == b->module && a->file == b->file &&
          a->line == b->line && a->is_inlined == b->is_inlined;
}

static guint
hash_stack(const void *item)
{
   const struct stack *stack = item;
   return (guint)(stack->caller * 1000003 + stack->function);
}

static gboolean
are_same_stack(const void *first, const void *second)
{
   const struct stack *a = first, *b = second;
   return a->function == b->function && a->caller == b->caller &&
          a->is_cut_short == b->is_cut_short;
}

/* Returns the item's index in `list`, after appending a copy if the list has no
 * equal item. `indices` maps each item to its index plus one.
 */
static int64_t
index_of(GHashTable *indices, GPtrArray *list, const void *item, size_t size_B)
{
   unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(indices, item));
   if (!number) {
      void *copy = list_add_copy(list, item, size_B);
      number = list->len;
      g_hash_table_insert(indices, copy, GUINT_TO_POINTER(number));
   }
   return number - 1;
}

static int64_t
add_module(struct stacks *stacks, const struct module *module)
{
   FOR_EACH(struct module, known, stacks->modules) {
      if (known->path == module->path && known->build_id == module->build_id) {
         known->is_executable |= module->is_executable;
         return known_index;
      }
   }
   list_add(stacks->modules, *module);
   return stacks->modules->len - 1;
}

/* Whether to skip a library's debug information. The inlined functions of libc
 * and of the profiler's own libraries would only lengthen every stack, and
 * unpacking libc's debug information takes longer than a short run.
 */
static bool
is_plumbing(const struct module *module)
{
   return module->is_profiler || g_str_has_prefix(module->name, "libc.so.") ||
          g_str_has_prefix(module->name, "ld-linux");
}

static void
name_locations(struct naming *naming, const struct binary *binary)
{
   const char *slash = strrchr(binary->path, '/');
   struct module module = {
      .name = text_keep(slash ? slash + 1 : binary->path),
      .path = text_keep(binary->path),
      .is_executable = binary->is_executable,
   };
   module.is_profiler = g_str_has_prefix(module.name, LAYER_PREFIX);
   struct symbols *symbols = symbols_open(binary, !is_plumbing(&module));
   module.build_id = symbols_build_id(symbols);
   const int64_t module_index = add_module(naming->stacks, &module);
   const bool is_readable = binary_is_readable(binary);

   g_autoptr(GArray) found = g_array_new(false, false, sizeof(struct function));
   FOR_EACH(const struct location, location, naming->raw_tree->locations) {
      if (location->binary != binary)
         continue;
      symbols_find(symbols, location->address, g_array_set_size(found, 0));
      naming->of_location[location->number] =
         (struct chain){naming->chains->len, found->len};

      for (unsigned i = 0; i < found->len; i++) {
         struct function *function = &g_array_index(found, struct function, i);
         function->module = module_index;
         if (!function->name && !binary->elf)
            function->name = module.name;
         if (!function->name)
            function->name = text_printf(
               "%s+0x%" PRIx64, module.name,
               is_readable ? binary_function_start(binary, location->address)
                           : location->address);
         const int64_t index =
            index_of(naming->functions, naming->stacks->functions, function,
                     sizeof(*function));
         g_array_append_val(naming->chains, index);
      }
   }
   symbols_close(symbols);
}

/* NOLINTBEGIN(misc-no-recursion): the unwinder bounds the depth. */

static int64_t
named_stack(struct naming *naming, int64_t raw_stack)
{
   const uint32_t caller = raw_stack_caller(raw_stack);
   struct stack stack = {.caller = NONE, .is_cut_short = caller == CALLER_LOST};
   if (caller >= FIRST_NODE) {
      const uint32_t node = caller - FIRST_NODE;
      if (naming->of_node[node] == NONE)
         naming->of_node[node] = named_stack(
            naming, g_array_index(naming->raw_tree->nodes, int64_t, node));
      stack.caller = naming->of_node[node];
   }

   const struct chain chain =
      naming->of_location[raw_stack_location(raw_stack)];
   for (unsigned i = 0; i < chain.count; i++) {
      stack.function = g_array_index(naming->chains, int64_t, chain.first + i);
      stack.caller =
         index_of(naming->tree, naming->stacks->tree, &stack, sizeof(stack));
      stack.is_cut_short = false;
   }
   return stack.caller;
}

/* NOLINTEND(misc-no-recursion) */

static void
add_sample(const struct sample *raw_sample, void *data)
{
   struct naming *naming = data;
   struct sample sample = *raw_sample;
   if (sample.stack != NONE)
      sample.stack = named_stack(naming, sample.stack);
   stacks_add_sample(naming->stacks, &sample);
}

static void
name_binaries(struct naming *naming, const GPtrArray *binaries)
{
   g_autofree char *servers = g_strdup(getenv(SERVERS_VARIABLE));
   unsetenv(SERVERS_VARIABLE);
   FOR_EACH(const struct binary, binary, binaries) {
      if (g_hash_table_size(binary->locations))
         name_locations(naming, binary);
   }
   if (servers)
      setenv(SERVERS_VARIABLE, servers, true);
}

void
name_stacks(struct raw_stacks *raw, struct stacks *stacks)
{
   struct naming naming = {
      .raw_tree = &raw->tree,
      .stacks = stacks,
      .of_location = g_new(struct chain, raw->tree.locations->len),
      .chains = g_array_new(false, false, sizeof(int64_t)),
      .of_node = g_new(int64_t, raw->tree.nodes->len),
      .functions = g_hash_table_new(hash_function, are_same_function),
      .tree = g_hash_table_new(hash_stack, are_same_stack),
   };
   for (unsigned i = 0; i < raw->tree.nodes->len; i++)
      naming.of_node[i] = NONE;
   name_binaries(&naming, raw->binaries.all);

   FOR_EACH(const struct raw_thread, thread, raw->threads) {
      const struct thread named = {thread->id, thread->process,
                                   text_keep(thread->name)};
      list_add(stacks->threads, named);
      sample_store_read(raw->samples, thread_index, -INFINITY, INFINITY,
                        add_sample, &naming);
      sample_store_end_thread(stacks->samples, thread_index);
   }

   g_free(naming.of_location);
   g_array_unref(naming.chains);
   g_free(naming.of_node);
   g_hash_table_unref(naming.functions);
   g_hash_table_unref(naming.tree);
}

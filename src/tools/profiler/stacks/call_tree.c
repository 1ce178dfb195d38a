/* SPDX-License-Identifier: MIT */

#include "call_tree.h"

/* Limits the size of the tree of call paths, because a recursive program can
 * have a new path in every sample. Past this many nodes, a new path is stored
 * without its outer callers.
 */
#define MAX_NODES (1 << 20)

static void
free_location(void *data)
{
   struct location *location = data;
   g_free(location->rules);
   g_free(location);
}

/* `stack` is not a pointer, but a call stack packed into 64 bits.
 * g_direct_hash() would ignore the upper half, which identifies the caller.
 */
static guint
hash_stack(const void *stack)
{
   return (uintptr_t)stack * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

void
call_tree_init(struct call_tree *tree)
{
   *tree = (struct call_tree){
      .locations = g_ptr_array_new_with_free_func(free_location),
      .nodes = g_array_new(false, false, sizeof(int64_t)),
      .numbers = g_hash_table_new(hash_stack, NULL),
   };
}

void
call_tree_clear(struct call_tree *tree)
{
   g_ptr_array_unref(tree->locations);
   g_array_unref(tree->nodes);
   g_hash_table_unref(tree->numbers);
}

struct location *
call_tree_location(struct call_tree *tree, struct binary *binary,
                   uint64_t address)
{
   struct location *location = g_hash_table_lookup(binary->locations, &address);
   if (!location) {
      location = g_new(struct location, 1);
      *location = (struct location){address, binary, tree->locations->len};
      g_ptr_array_add(tree->locations, location);
      g_hash_table_add(binary->locations, location);
   }
   return location;
}

static uint32_t
node_of(struct call_tree *tree, int64_t stack)
{
   void *key = GSIZE_TO_POINTER(stack);
   uint32_t node = GPOINTER_TO_UINT(g_hash_table_lookup(tree->numbers, key));
   if (node)
      return node;
   if (tree->nodes->len >= MAX_NODES && raw_stack_caller(stack) >= FIRST_NODE)
      return CALLER_LOST;

   node = FIRST_NODE + tree->nodes->len;
   g_array_append_val(tree->nodes, stack);
   g_hash_table_insert(tree->numbers, key, GUINT_TO_POINTER(node));
   return node;
}

int64_t
call_tree_add(struct call_tree *tree, struct location *const *locations,
              unsigned count, bool is_complete)
{
   int64_t caller = is_complete ? CALLER_NONE : CALLER_LOST;
   while (--count)
      caller = node_of(tree, caller << 32 | locations[count]->number);
   return caller << 32 | locations[0]->number;
}

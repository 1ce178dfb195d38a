/* SPDX-License-Identifier: MIT */

/* The sampled call stacks of a run, before their function names are looked up,
 * as a tree of addresses. It grows with the number of distinct call paths, and
 * not with the length of the run.
 */

#pragma once

#include "binary.h"

/* A code address that was seen in a call stack, within an executable or
 * library. For a function that is calling another, it is the address of the
 * call instruction's last byte.
 */
struct location {
   /* This must be the first member, because the hash table binary::locations
    * uses the struct as a 64-bit key.
    */
   uint64_t address;

   struct binary *binary;

   /* The location's index in call_tree::locations. */
   uint32_t number;

   /* How to find the caller's registers at this address. It is NULL until
    * unwind() first needs it, and is freed with g_free(). */
   struct unwind_rules *rules;
};

/* A call stack is stored as its innermost code address and a number that
 * identifies the chain of its callers. These are the values of that number.
 * CALLER_NONE means that the address is in the outermost function and has no
 * caller, and CALLER_LOST that the callers are unknown. FIRST_NODE + i means
 * that the callers are the call stack call_tree::nodes[i].
 */
enum {
   CALLER_NONE,
   CALLER_LOST,
   FIRST_NODE,
};

/* A raw stack is a call stack packed into 64 bits. The lower half is the index
 * of its innermost code address in call_tree::locations. The upper half
 * identifies the rest of the stack, its callers, as a node of the call tree.
 * The innermost address is kept out of the tree because it differs in nearly
 * every sample, and would need a new node each time.
 */
static inline uint32_t
raw_stack_location(int64_t stack)
{
   return (uint32_t)stack;
}

static inline uint32_t
raw_stack_caller(int64_t stack)
{
   return stack >> 32;
}

struct call_tree {
   GPtrArray *locations;

   /* The outer parts of the sampled call stacks, without their innermost
    * addresses. Each is an int64_t that packs a code location with the node
    * number of its own callers. The element at index i has the node number
    * FIRST_NODE + i.
    */
   GArray *nodes;

   GHashTable *numbers; /* Maps a packed call stack to its node number. */
};

void call_tree_init(struct call_tree *tree);
void call_tree_clear(struct call_tree *tree);

struct location *call_tree_location(struct call_tree *tree,
                                    struct binary *binary, uint64_t address);

/* Adds a call stack to the tree, and returns it packed into one number.
 * `locations` has at least one item, and begins with the innermost.
 * `is_complete` says that it reaches the thread's outermost function.
 */
int64_t call_tree_add(struct call_tree *tree, struct location *const *locations,
                      unsigned count, bool is_complete);

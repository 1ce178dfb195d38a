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

/* A call stack is stored as its innermost address and one of these values,
 * which stands for all its callers. CALLER_NONE means that the outermost
 * function has been reached, and CALLER_LOST that the outer callers are
 * unknown. FIRST_NODE + i stands for call_tree::nodes[i].
 */
enum {
   CALLER_NONE,
   CALLER_LOST,
   FIRST_NODE,
};

/* A raw stack is a call stack packed into 64 bits. The lower half is the index
 * of its innermost code location, and the upper half identifies its caller's
 * stack. Only stacks that are callers are stored in the call tree, since nearly
 * every sample has a different innermost address.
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

   /* The call stacks that are callers of others, each packed in an int64_t. The
    * one at index i has the node number FIRST_NODE + i.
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

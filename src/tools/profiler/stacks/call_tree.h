/* SPDX-License-Identifier: MIT */

/* The stacks of a run before they have names, as a tree of addresses. It grows
 * with the number of distinct call paths, and not with the length of the run.
 */

#pragma once

#include "binary.h"

/* An address in a binary. For a caller, it is the address of the call
 * instruction's last byte.
 */
struct location {
   uint64_t address; /* first, since it is the key of binary::locations */
   struct binary *binary;
   uint32_t number;

   /* The unwinding rules at this address, to be freed with g_free(). */
   struct unwind_rules *rules;
};

/* The caller of a stack's outermost location is one of the first two values.
 * Every other caller is the number of a node.
 */
enum {
   CALLER_NONE,
   CALLER_LOST,
   FIRST_NODE,
};

/* A stack is one number: its innermost location, and its caller. Only the
 * stacks that are callers become nodes, since nearly every sample is at another
 * innermost address.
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
   GArray *nodes;       /* int64_t: the stack of each, from FIRST_NODE on */
   GHashTable *numbers; /* from a stack to its node */
};

void call_tree_init(struct call_tree *tree);
void call_tree_clear(struct call_tree *tree);

struct location *call_tree_location(struct call_tree *tree,
                                    struct binary *binary, uint64_t address);

/* Adds a stack, and returns its number. `locations` has at least one item, and
 * begins with the innermost.
 */
int64_t call_tree_add(struct call_tree *tree, struct location *const *locations,
                      unsigned count, bool is_complete);

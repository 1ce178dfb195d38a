/* SPDX-License-Identifier: MIT */

/*
 * Turns a copy of a thread's registers and stack into a call stack.
 *
 * libdw reads the call frame information, and this file applies it. libdw's own
 * walker is not used for two reasons. It works the rules out anew for every
 * stack frame, where this file keeps them for each address. And it gives up
 * without the frame pointer, which Linux does not reveal of a sleeping thread.
 */

#pragma once

#include "address_space.h"
#include "call_tree.h"
#include "capture/stack_ring.h"

struct stack_copy {
   uint64_t registers[STACK_REGISTER_COUNT]; /* by DWARF's numbers */
   uint32_t known;                           /* a bit for each */
   bool is_32_bit;
   const uint8_t *bytes; /* from the stack pointer upwards */
   size_t size_B;
};

struct unwound {
   int64_t stack; /* of the call tree, or -1 */

   /* The reasons why the stack may be incomplete. */
   bool met_unknown_code;
   bool ran_out_of_bytes;
};

/* Sets these two registers, and marks all others as unknown. Set
 * copy->is_32_bit first.
 */
void stack_copy_set_position(struct stack_copy *copy, uint64_t stack_pointer,
                             uint64_t program_counter);

/* With `may_retry`, a stack that met unknown code is not added to the tree. */
struct unwound unwind(struct call_tree *tree, struct address_space *space,
                      const struct stack_copy *copy, bool may_retry);

/* SPDX-License-Identifier: MIT */

/*
 * Turns a copy of a thread's registers and stack into a call stack.
 *
 * libdw reads the call frame information, and this file applies it. libdw's own
 * walker is not used for two reasons. It computes the unwinding rules anew for
 * every stack frame, whereas this file caches them for each address. And it
 * gives up if it needs the frame pointer register, whose value Linux does not
 * reveal for a sleeping thread.
 */

#pragma once

#include "address_space.h"
#include "call_tree.h"
#include "capture/stack_ring.h"

struct stack_copy {
   uint64_t registers[STACK_REGISTER_COUNT]; /* indexed by DWARF number */

   /* Bit i is set if registers[i] is valid. */
   uint32_t known;

   bool is_32_bit;

   /* A copy of the stack's memory, from the stack pointer upwards. */
   const uint8_t *bytes;

   size_t size_B;
};

struct unwound {
   /* The call stack as call_tree_add() returns it, or -1 if none was added to
    * the tree.
    */
   int64_t stack;

   /* The stack is incomplete because an address was in no known mapping. */
   bool met_unknown_code;

   /* The stack is incomplete, and unwinding needed memory beyond the copy. */
   bool ran_out_of_bytes;
};

/* Sets the stack pointer and the program counter, and marks all other registers
 * as unknown. Set copy->is_32_bit first.
 */
void stack_copy_set_position(struct stack_copy *copy, uint64_t stack_pointer,
                             uint64_t program_counter);

/* Unwinds the copied stack and adds it to `tree`. With `may_retry`, a stack
 * with an address in no known mapping is not added, so that the caller can read
 * the mappings again and retry.
 */
struct unwound unwind(struct call_tree *tree, struct address_space *space,
                      const struct stack_copy *copy, bool may_retry);

/* SPDX-License-Identifier: MIT */

#include "unwind.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH            512
#define MAX_EXPRESSION_DEPTH 16

/* Limits for guessing a function's frame pointer. MAX_PROLOGUE_B is how much of
 * its code is searched for the prologue. After the prologue, its stack frame
 * may grow by MAX_ARGUMENTS_B for a call's arguments, and by MAX_SEARCH_B with
 * alloca().
 */
#define MAX_PROLOGUE_B  96
#define MAX_ARGUMENTS_B 32
#define MAX_SEARCH_B    (16 * 1024)

/* Describes x86-64 or i386: the size of a word in bytes, and DWARF's numbers
 * for three registers. In callee_saved, bit i is set if a function must
 * preserve the register with DWARF number i.
 */
struct machine {
   unsigned word_B, frame_pointer, stack_pointer, program_counter;
   uint32_t callee_saved;
};

static const struct machine machines[] = {
   [false] = {8, 6, 7, 16, 1 << 3 | 1 << 6 | 0xf << 12},
   [true] = {4, 5, 4, 8, 1 << 3 | 7 << 5},
};

/* A DWARF expression: `count` consecutive elements of the array
 * unwind_rules::operations, from the index `first` on. */
struct expression {
   uint16_t first, count;
};

/* How to find the caller's registers at one code address, from the DWARF call
 * frame information. `cfa` computes the canonical frame address, which is the
 * caller's stack pointer.
 */
struct unwind_rules {
   bool exist;
   bool is_signal_frame;
   bool is_outermost;
   uint64_t function_start; /* 0 until it is needed */
   struct expression cfa;

   /* For each register, how to find the caller's value. The expression is empty
    * if the function has not saved the register.
    */
   struct expression registers[STACK_REGISTER_COUNT];

   struct operation {
      uint8_t atom;
      uint64_t number, number2;
   } operations[];
};

struct walk {
   const struct machine *machine;
   struct address_space *space;
   const struct stack_copy *copy;
   uint64_t bytes_start;
   bool ran_out_of_bytes;

   /* The registers in the stack frame that the walk has reached. Bit i of
    * `known` is set if registers[i] is valid.
    */
   uint64_t registers[STACK_REGISTER_COUNT];
   uint32_t known;
};

void
stack_copy_set_position(struct stack_copy *copy, uint64_t stack_pointer,
                        uint64_t program_counter)
{
   const struct machine *machine = &machines[copy->is_32_bit];
   copy->registers[machine->stack_pointer] = stack_pointer;
   copy->registers[machine->program_counter] = program_counter;
   copy->known = 1u << machine->stack_pointer | 1u << machine->program_counter;
}

static struct expression
keep_expression(GArray *kept, const Dwarf_Op *operations, size_t count)
{
   if (kept->len + count > UINT16_MAX)
      count = 0;
   const struct expression expression = {kept->len, count};
   for (size_t i = 0; i < count; i++) {
      const struct operation operation = {
         operations[i].atom, operations[i].number, operations[i].number2};
      g_array_append_val(kept, operation);
   }
   return expression;
}

static struct unwind_rules *
load_rules(const struct location *location, const struct machine *machine)
{
   struct unwind_rules head = {0};
   g_autoptr(GArray) kept = g_array_new(false, false, sizeof(struct operation));
   Dwarf_Frame *frame = binary_find_rules(location->binary, location->address);
   Dwarf_Op *operations, room[3];
   size_t count;

   if (frame && dwarf_frame_cfa(frame, &operations, &count) == 0) {
      head.exist = true;
      head.cfa = keep_expression(kept, operations, count);
      dwarf_frame_info(frame, NULL, NULL, &head.is_signal_frame);
      for (unsigned i = 0; i <= machine->program_counter; i++) {
         if (dwarf_frame_register(frame, (int)i, room, &operations, &count) ==
             0)
            head.registers[i] = keep_expression(kept, operations, count);
      }
      head.is_outermost = !head.registers[machine->program_counter].count;
   } else {
      /* The address has no unwinding rules. If it is in the start-up code at
       * the file's entry point, it has no caller, so the stack counts as
       * complete. The dynamic linker's entry point is such a case.
       */
      head.is_outermost =
         binary_is_entry_point(location->binary, location->address);
   }
   free(frame);

   const size_t operations_B = kept->len * sizeof(struct operation);
   struct unwind_rules *rules = g_malloc(sizeof(head) + operations_B);
   *rules = head;
   if (operations_B)
      memcpy(rules->operations, kept->data, operations_B);
   return rules;
}

static bool
read_word(struct walk *walk, uint64_t address, uint64_t *word)
{
   const uint64_t offset_B = address - walk->bytes_start;
   const size_t size_B = walk->copy->size_B, word_B = walk->machine->word_B;
   if (offset_B > size_B || size_B - offset_B < word_B) {
      walk->ran_out_of_bytes |= address >= walk->bytes_start;
      return false;
   }
   *word = 0;
   memcpy(word, walk->copy->bytes + offset_B, word_B);
   return true;
}

static bool
read_register(const struct walk *walk, uint64_t number, uint64_t *value)
{
   if (number >= STACK_REGISTER_COUNT || !(walk->known >> number & 1))
      return false;
   *value = walk->registers[number];
   return true;
}

/* Evaluates an operation that pushes one value and pops none. */
static bool
evaluate_operand(const struct walk *walk, const struct operation *operation,
                 uint64_t cfa, uint64_t *value)
{
   const uint8_t atom = operation->atom;
   uint64_t base = 0;
   *value = operation->number;
   if (atom == DW_OP_call_frame_cfa) {
      *value = cfa;
   } else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
      *value = atom - DW_OP_lit0;
   } else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
      if (!read_register(walk, atom - DW_OP_breg0, &base))
         return false;
   } else if (atom == DW_OP_bregx || atom == DW_OP_regx) {
      *value = atom == DW_OP_bregx ? operation->number2 : 0;
      if (!read_register(walk, operation->number, &base))
         return false;
   } else if (atom < DW_OP_const1u || atom > DW_OP_consts) {
      return false;
   }
   *value += base;
   return true;
}

/* Evaluates an operation that pops two values and pushes one. */
static bool
combine(uint8_t atom, uint64_t *left, uint64_t right)
{
   switch (atom) {
   case DW_OP_plus:
      *left += right;
      return true;
   case DW_OP_minus:
      *left -= right;
      return true;
   case DW_OP_mul:
      *left *= right;
      return true;
   case DW_OP_and:
      *left &= right;
      return true;
   case DW_OP_shl:
      *left <<= right & 63;
      return true;
   case DW_OP_ge:
      *left = (int64_t)*left >= (int64_t)right;
      return true;
   default:
      return false;
   }
}

/* Evaluates a DWARF expression, with the operations that compilers, linkers and
 * libc use in call frame information. Returns false for any other operation, or
 * if a register or a word of memory is not known.
 */
static bool
evaluate(struct walk *walk, const struct unwind_rules *rules,
         struct expression expression, uint64_t cfa, uint64_t *result)
{
   uint64_t values[MAX_EXPRESSION_DEPTH];
   unsigned depth = 0;
   for (unsigned i = 0; i < expression.count; i++) {
      const struct operation *operation =
         &rules->operations[expression.first + i];
      if (depth && operation->atom == DW_OP_plus_uconst) {
         values[depth - 1] += operation->number;
      } else if (depth && operation->atom == DW_OP_deref) {
         if (!read_word(walk, values[depth - 1], &values[depth - 1]))
            return false;
      } else if (depth >= 2 && combine(operation->atom, &values[depth - 2],
                                       values[depth - 1])) {
         depth--;
      } else if (operation->atom != DW_OP_stack_value &&
                 (depth == MAX_EXPRESSION_DEPTH ||
                  !evaluate_operand(walk, operation, cfa, &values[depth++]))) {
         return false;
      }
   }
   if (depth)
      *result = walk->machine->word_B == 4 ? (uint32_t)values[depth - 1]
                                           : values[depth - 1];
   return depth;
}

/* Finds the caller's value of register `number`, which the function has saved.
 * Returns false if the value cannot be read.
 */
static bool
restore(struct walk *walk, const struct unwind_rules *rules, unsigned number,
        uint64_t cfa, uint64_t *value)
{
   const struct expression expression = rules->registers[number];
   const uint8_t last =
      rules->operations[expression.first + expression.count - 1].atom;
   if (!evaluate(walk, rules, expression, cfa, value))
      return false;
   if (last == DW_OP_stack_value || last == DW_OP_regx)
      return true;

   /* Within an epilogue, a rule can still point at a stack slot that has been
    * popped. The register then has the caller's value already.
    */
   if (*value < walk->bytes_start && number != walk->machine->program_counter)
      return read_register(walk, number, value);
   return read_word(walk, *value, value);
}

static bool
step_by_rules(struct walk *walk, const struct unwind_rules *rules)
{
   const struct machine *machine = walk->machine;
   uint64_t cfa, caller[STACK_REGISTER_COUNT];
   if (!evaluate(walk, rules, rules->cfa, 0, &cfa))
      return false;

   uint32_t known = walk->known & machine->callee_saved;
   memcpy(caller, walk->registers, sizeof(caller));
   for (unsigned i = 0; i <= machine->program_counter; i++) {
      if (rules->registers[i].count) {
         known &= ~(1u << i);
         known |= (uint32_t)restore(walk, rules, i, cfa, &caller[i]) << i;
      }
   }
   if (!(known >> machine->stack_pointer & 1))
      caller[machine->stack_pointer] = cfa;
   if (!(known >> machine->program_counter & 1))
      return false;

   memcpy(walk->registers, caller, sizeof(caller));
   walk->known = known | 1u << machine->stack_pointer;
   return true;
}

enum call_kind {
   NO_CALL,

   /* The instruction is an indirect call, or a direct call of a function other
    * than the one being unwound. It may still be the call that we are looking
    * for, because the pointer or a tail call can lead to that function.
    */
   SOME_CALL,

   CALL_OF_FUNCTION,
};

/* Checks whether a word found on the stack can be a return address, by looking
 * for a call instruction just before that address. The result is
 * CALL_OF_FUNCTION if there is a direct call of `function_start` in the
 * executable or library `callee`.
 */
static enum call_kind
call_before(struct walk *walk, uint64_t return_address,
            const struct binary *callee, uint64_t function_start)
{
   uint64_t address;
   const struct binary *binary =
      address_space_find(walk->space, return_address, &address);
   const uint8_t *code = binary ? binary_bytes(binary, address - 7, 7) : NULL;
   if (!code)
      return NO_CALL;

   if (code[2] == 0xe8) {
      int32_t distance;
      memcpy(&distance, code + 3, sizeof(distance));
      if (binary == callee && address + distance == function_start)
         return CALL_OF_FUNCTION;
      if (binary_bytes(binary, address + distance, 1))
         return SOME_CALL;
   }

   /* An indirect call is 2 to 7 bytes long. It starts with 0xff, and has 2 in
    * the reg field of its ModR/M byte.
    */
   for (unsigned i = 0; i <= 5; i++) {
      if (code[i] == 0xff && (code[i + 1] & 0x38) == 0x10)
         return SOME_CALL;
   }
   return NO_CALL;
}

/* How much a function's prologue puts on the stack below its frame pointer: the
 * registers that it saves, and the operand of its first `sub $N, %rsp`.
 */
static uint64_t
prologue_size_B(const struct walk *walk, const struct location *location,
                uint64_t function_start)
{
   const struct machine *machine = walk->machine;
   uint64_t size_B = 0;
   for (unsigned i = 0; i < machine->program_counter; i++) {
      if (machine->callee_saved >> i & 1 && i != machine->frame_pointer &&
          location->rules->registers[i].count)
         size_B += machine->word_B;
   }

   const size_t length_B =
      MIN(location->address - function_start, MAX_PROLOGUE_B);
   const uint8_t *code =
      binary_bytes(location->binary, function_start, length_B + 6);
   for (size_t i = 1; code && i < length_B; i++) {
      if (machine->word_B == 8 && code[i - 1] != 0x48)
         continue;
      uint32_t operand;
      memcpy(&operand, code + i + 2, sizeof(operand));
      if (code[i] == 0x83 && code[i + 1] == 0xec)
         return size_B + code[i + 2];
      if (code[i] == 0x81 && code[i + 1] == 0xec)
         return size_B + operand;
      if (code[i] == 0x83 && code[i + 1] == 0xc4 && code[i + 2] == 0x80)
         return size_B + 128; /* `add $-128, %rsp` */
   }
   return size_B;
}

/* Guesses a function's frame pointer when that register's value is unknown, as
 * in a sleeping thread. It searches the stack for the function's return
 * address, which lies just above where the frame pointer points. The search
 * starts above the function's variables, since those may still hold the return
 * addresses of earlier calls.
 */
static bool
recover_frame_pointer(struct walk *walk, const struct location *location)
{
   const struct machine *machine = walk->machine;
   struct unwind_rules *rules = location->rules;
   if (!rules->function_start)
      rules->function_start =
         binary_function_start(location->binary, location->address);
   const uint64_t start = rules->function_start;
   const uint64_t lowest = walk->registers[machine->stack_pointer] +
                           prologue_size_B(walk, location, start);

   /* Search upwards from `lowest` for a word that looks like a return address.
    * If the instruction before that address is a direct call of the function
    * being unwound, it is certainly the right one. If it is any other call, it
    * is accepted only within MAX_ARGUMENTS_B of the place that the function's
    * prologue predicts, and only if no direct call is found later.
    */
   uint64_t found = 0, return_address;
   for (uint64_t pointer = lowest;
        pointer < lowest + MAX_SEARCH_B &&
        read_word(walk, pointer + machine->word_B, &return_address);
        pointer += machine->word_B) {
      const enum call_kind call =
         call_before(walk, return_address, location->binary, start);
      if (call == CALL_OF_FUNCTION ||
          (call && !found && pointer <= lowest + MAX_ARGUMENTS_B))
         found = pointer;
      if (call == CALL_OF_FUNCTION)
         break;
   }
   if (found) {
      walk->registers[machine->frame_pointer] = found;
      walk->known |= 1u << machine->frame_pointer;
   }
   return found;
}

/* Moves the walk to the caller by following the frame pointer. This is for code
 * without unwinding rules, such as a shader that llvmpipe has compiled.
 */
static bool
step_by_frame_pointer(struct walk *walk)
{
   const struct machine *machine = walk->machine;
   uint64_t pointer, saved, return_address, within;
   if (!read_register(walk, machine->frame_pointer, &pointer) ||
       pointer < walk->registers[machine->stack_pointer] ||
       !read_word(walk, pointer, &saved) ||
       !read_word(walk, pointer + machine->word_B, &return_address) ||
       !address_space_find(walk->space, return_address, &within))
      return false;

   walk->registers[machine->frame_pointer] = saved;
   walk->registers[machine->program_counter] = return_address;
   walk->registers[machine->stack_pointer] = pointer + 2ull * machine->word_B;
   walk->known = 1u << machine->frame_pointer | 1u << machine->stack_pointer |
                 1u << machine->program_counter;
   return true;
}

/* Steps out of a stub that only jumps, such as those through which a graphics
 * library dispatches its calls. Its return address is on top of the stack.
 */
static bool
step_out_of_stub(struct walk *walk)
{
   const struct machine *machine = walk->machine;
   uint64_t return_address;
   if (!read_word(walk, walk->registers[machine->stack_pointer],
                  &return_address) ||
       call_before(walk, return_address, NULL, 0) == NO_CALL)
      return false;
   walk->registers[machine->program_counter] = return_address;
   walk->registers[machine->stack_pointer] += machine->word_B;
   return true;
}

/* Moves the walk to the caller, or returns false if that cannot be found.
 * `has_called` is true if the function at `location` has called another, and
 * false if it was interrupted at an arbitrary instruction.
 */
static bool
step(struct walk *walk, const struct location *location, bool has_called)
{
   const struct machine *machine = walk->machine;
   const struct unwind_rules *rules = location->rules;
   const uint64_t stack_pointer = walk->registers[machine->stack_pointer];

   /* Without unwinding rules, guess how to find the caller. Code that was
    * generated at run time usually has a frame pointer. Code from a file is
    * usually a stub that only jumps, and has no stack frame.
    */
   if (!rules->exist && !location->binary->elf && step_by_frame_pointer(walk))
      return true;
   if (!rules->exist)
      return (!has_called && step_out_of_stub(walk)) ||
             step_by_frame_pointer(walk);

   const struct operation *base = &rules->operations[rules->cfa.first];
   if (rules->cfa.count == 1 && base->atom == DW_OP_bregx &&
       base->number == machine->frame_pointer &&
       !(walk->known >> machine->frame_pointer & 1) &&
       !recover_frame_pointer(walk, location))
      return false;
   return step_by_rules(walk, rules) &&
          (rules->is_signal_frame ||
           walk->registers[machine->stack_pointer] >= stack_pointer);
}

struct unwound
unwind(struct call_tree *tree, struct address_space *space,
       const struct stack_copy *copy, bool may_retry)
{
   const struct machine *machine = &machines[copy->is_32_bit];
   struct walk walk = {machine, space, copy,
                       copy->registers[machine->stack_pointer],
                       .known = copy->known};
   memcpy(walk.registers, copy->registers, sizeof(walk.registers));

   struct unwound result = {.stack = -1};
   struct location *locations[MAX_DEPTH];
   unsigned depth = 0;
   bool is_complete = false;
   while (depth < MAX_DEPTH) {
      /* A caller is looked up one byte before its return address, because a
       * call at the very end of a function returns into the next one.
       */
      const bool has_called =
         depth && !locations[depth - 1]->rules->is_signal_frame;
      const uint64_t counter = walk.registers[machine->program_counter];
      uint64_t address;
      struct binary *binary =
         address_space_find(space, counter - has_called, &address);
      if (!binary) {
         is_complete = depth && !counter;
         result.met_unknown_code = !is_complete;
         break;
      }

      struct location *location = call_tree_location(tree, binary, address);
      if (!location->rules)
         location->rules = load_rules(location, machine);
      locations[depth++] = location;
      is_complete = location->rules->is_outermost;
      if (is_complete || !step(&walk, location, has_called))
         break;
   }

   result.ran_out_of_bytes = !is_complete && walk.ran_out_of_bytes;
   if (depth && !(may_retry && result.met_unknown_code))
      result.stack = call_tree_add(tree, locations, depth, is_complete);
   return result;
}

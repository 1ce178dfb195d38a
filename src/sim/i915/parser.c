/* SPDX-License-Identifier: MIT */

#include "i915/parser.h"
#include "gpu/decode.h"

/* Returns true if the kernel's command parser on Gen7 lets a batch access the
 * register. Each entry of `ranges` has the first and last address of a range of
 * allowed registers, and the oldest GPU generation on which the range is
 * allowed: 70 is Gen7, and 75 is Haswell.
 */
static bool
register_is_listed(uint32_t reg)
{
   static const struct {
      uint32_t first, last;
      unsigned verx10;
   } ranges[] = {
      {0x2290, 0x2294, 70},   /* compute invocations */
      {0x2300, 0x235c, 70},   /* statistics, timestamp */
      {0x2400, 0x240c, 70},   /* predicate sources */
      {0x2420, 0x2420, 70},   /* indirect draw */
      {0x2430, 0x2440, 70},   /* indirect draw */
      {0x2500, 0x2508, 70},   /* indirect dispatch */
      {0x2600, 0x267c, 75},   /* general purpose */
      {0x5200, 0x521c, 70},   /* stream-out written */
      {0x5240, 0x525c, 70},   /* stream-out needed */
      {0x5280, 0x528c, 70},   /* stream-out offsets */
      {0xb010, 0xb010, 70},   /* L3 */
      {0xb020, 0xb024, 70},   /* L3 */
      {0xb038, 0xb038, 75},   /* L3 atomics */
      {0xe49c, 0xe49c, 75},   /* L3 atomics */
      {0x12358, 0x1235c, 70}, /* video engine's timestamp */
      {0x22358, 0x2235c, 70}, /* blitter's timestamp */
   };

   for (unsigned i = 0; i < COUNT_OF(ranges); i++) {
      if (reg >= ranges[i].first && reg <= ranges[i].last)
         return sim.device->verx10 >= ranges[i].verx10;
   }
   return false;
}

static bool
asks_for_privilege(enum opcode opcode, const uint32_t *dw)
{
   switch (opcode) {
   case MI_USER_INTERRUPT:
   case MI_WAIT_FOR_EVENT:
   case MI_ARB_ON_OFF:
   case MI_DISPLAY_FLIP:
   case MI_SEMAPHORE_MBOX:
   case MI_SET_CONTEXT:
   case MI_STORE_DATA_INDEX:
   case MI_UPDATE_GTT:
   case MI_BATCH_BUFFER_START:
      return true;
   case MI_STORE_DATA_IMM:
   case MI_STORE_REGISTER_MEM:
   case MI_LOAD_REGISTER_MEM:
      return dw[0] & MI_GLOBAL_GTT;
   case MI_REPORT_PERF_COUNT:
      return dw[1] & 1;
   case PIPE_CONTROL:
      /* A PIPE_CONTROL is privileged if it raises an interrupt (bit 8) or
       * writes a register (bit 23), or if its write goes to the hardware status
       * page (bit 21) or the global address space (bit 24).
       */
      return (dw[1] & (BIT(8) | BIT(23))) ||
             (bits(dw[1], 15, 14) && (dw[1] & (BIT(21) | BIT(24))));
   default:
      return false;
   }
}

/* Checks one command against the registers that the kernel lets a Gen7 batch
 * access. Returns the command's dword that names a forbidden register, or NULL
 * if there is none.
 */
static const uint32_t *
find_unlisted_register(enum opcode opcode, const uint32_t *dw, unsigned length)
{
   if (opcode != MI_LOAD_REGISTER_IMM && opcode != MI_LOAD_REGISTER_REG &&
       opcode != MI_LOAD_REGISTER_MEM && opcode != MI_STORE_REGISTER_MEM)
      return NULL;

   unsigned step = length;
   if (opcode == MI_LOAD_REGISTER_IMM)
      step = 2;
   else if (opcode == MI_LOAD_REGISTER_REG)
      step = 1;

   for (unsigned i = 1; i < length; i += step) {
      if (!register_is_listed(dw[i] & 0x7ffffc))
         return &dw[i];
   }
   return NULL;
}

int
parser_check(const uint32_t *dw, const uint32_t *end, char demoted[static 64])
{
   demoted[0] = '\0';

   for (unsigned length; dw < end; dw += length) {
      enum opcode opcode = command_opcode(dw[0]);
      if (opcode == MI_BATCH_BUFFER_END)
         return 0;

      length = command_length(dw[0], ENGINE_RENDER);
      if (!length || length > end - dw)
         return -EINVAL;

      const uint32_t *reg = find_unlisted_register(opcode, dw, length);
      if (reg) {
         snprintf(demoted, 64, "register 0x%x is not listed", *reg);
         return 0;
      }
      if (asks_for_privilege(opcode, dw)) {
         snprintf(demoted, 64, "command 0x%08x is privileged", dw[0]);
         return 0;
      }
   }
   return -EINVAL;
}

/* SPDX-License-Identifier: MIT */

#include "gpu/eu_kernel.h"
#include "gpu/gpu.h"

enum {
   EU_SEND = 0x31,
   EU_SEND_CONDITIONAL = 0x32,

   /* A shader accesses memory and textures with "send" instructions. Gen9 to
    * Gen11 have two more opcodes for them: the split send (0x33), and the
    * conditional split send, which is this value.
    */
   EU_SPLIT_SEND_CONDITIONAL = 0x34,

   TARGET_SAMPLER = 2,
   TARGET_DATA_CACHE = 10,
   TARGET_DATA_CACHE_1 = 12,
   LONGEST_KERNEL = 16384,
};

static bool
is_send(unsigned opcode)
{
   unsigned verx10 = sim.device->verx10;
   bool has_split = verx10 >= 90 && verx10 < 120;
   return opcode >= EU_SEND && opcode <= (has_split ? EU_SPLIT_SEND_CONDITIONAL
                                                    : EU_SEND_CONDITIONAL);
}

bool
kernel_scan(uint64_t address, struct kernel_cost *cost)
{
   bool gen12 = sim.device->verx10 >= 120;
   uint64_t available_B = 0;
   const uint32_t *dw = (const uint32_t *)gpu_memory(address, 16, &available_B);

   *cost = (struct kernel_cost){0};
   for (size_t i = 0; dw && i + 4 <= available_B / 4 &&
                      cost->instructions < LONGEST_KERNEL;) {
      bool compacted = dw[i] & BIT(29);
      unsigned opcode = bits(dw[i], 6, 0);

      if (opcode == 0)
         return false;
      cost->instructions++;
      if (!compacted && is_send(opcode)) {
         bool ends_thread = gen12 ? dw[i + 1] & BIT(2) : dw[i + 3] & BIT(31);
         unsigned target =
            gen12 ? bits(dw[i + 2], 31, 28) : bits(dw[i], 27, 24);
         if (ends_thread)
            return true;
         cost->sampler_messages += target == TARGET_SAMPLER;
         cost->data_messages +=
            target == TARGET_DATA_CACHE || target == TARGET_DATA_CACHE_1;
      }
      i += compacted ? 2 : 4;
   }
   return false;
}

/* SPDX-License-Identifier: MIT */

#include "gpu/decode.h"

enum client {
   CLIENT_MI = 0,
   CLIENT_BLITTER = 2,
   CLIENT_RENDER = 3
};

enum opcode
command_opcode(uint32_t header)
{
   if (header >> 29 == CLIENT_BLITTER)
      return header >> 16 & 0xffc0;
   return header >> 29 == CLIENT_MI ? header >> 23 : header >> 16;
}

unsigned
command_length(uint32_t header, enum engine engine)
{
   enum opcode opcode = command_opcode(header);

   switch (header >> 29) {
   case CLIENT_MI:
      if (opcode ==
          (engine == ENGINE_COPY ? MI_REPORT_PERF_COUNT : MI_FLUSH_DW))
         return 0;
      if (opcode < 0x10)
         return 1;
      return bits(header,
                  opcode == MI_LOAD_REGISTER_IMM || opcode == MI_MATH ? 7 : 5,
                  0) +
             2;
   case CLIENT_BLITTER:
      return sim.device->verx10 < 60 || engine == ENGINE_COPY
                ? bits(header, 7, 0) + 2
                : 0;
   case CLIENT_RENDER:
      if (engine == ENGINE_COPY)
         return 0;
      /* These commands are one dword long and have no length field: all
       * commands with the value 1 in the header's subtype field (bits 28:27),
       * and the first Gen4 chip's versions of 3DSTATE_VF_STATISTICS and
       * PIPELINE_SELECT. The opcode 0x6104 is that PIPELINE_SELECT.
       */
      if (bits(header, 28, 27) == 1 || opcode == STATE_GEN4_VF_STATISTICS ||
          opcode == 0x6104)
         return 1;
      return bits(header, opcode == STATE_SO_DECL_LIST ? 8 : 7, 0) + 2;
   default:
      return 0;
   }
}

uint64_t
command_address(const uint32_t *dw)
{
   uint64_t high = sim.device->verx10 >= 80 ? bits(dw[1], 15, 0) : 0;
   return high << 32 | dw[0];
}

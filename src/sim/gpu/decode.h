/* SPDX-License-Identifier: MIT */

/* Decodes the opcode and the length of a GPU command from its first dword. */

#pragma once

#include "gpu/context_image.h"

/* The GPU commands that the simulator knows. Each value is the part of a
 * command's first dword that identifies it, as command_opcode() extracts it.
 */
enum opcode {
   MI_NOOP = 0x00,
   MI_USER_INTERRUPT = 0x02,
   MI_WAIT_FOR_EVENT = 0x03,
   MI_FLUSH = 0x04,
   MI_ARB_ON_OFF = 0x08,
   MI_BATCH_BUFFER_END = 0x0a,
   MI_PREDICATE = 0x0c,
   MI_DISPLAY_FLIP = 0x14,
   MI_SEMAPHORE_MBOX = 0x16,
   MI_SET_CONTEXT = 0x18,
   MI_MATH = 0x1a,
   MI_SEMAPHORE_WAIT = 0x1c,
   MI_STORE_DATA_IMM = 0x20,
   MI_STORE_DATA_INDEX = 0x21,
   MI_LOAD_REGISTER_IMM = 0x22,
   MI_UPDATE_GTT = 0x23,
   MI_STORE_REGISTER_MEM = 0x24,
   MI_FLUSH_DW = 0x26,
   MI_REPORT_PERF_COUNT = 0x28,
   MI_LOAD_REGISTER_MEM = 0x29,
   MI_LOAD_REGISTER_REG = 0x2a,
   MI_COPY_MEM_MEM = 0x2e,
   MI_BATCH_BUFFER_START = 0x31,
   XY_BLOCK_COPY_BLT = 0x5040,
   XY_FAST_COLOR_BLT = 0x5100,
   XY_COLOR_BLT = 0x5400,
   XY_SRC_COPY_BLT = 0x54c0,
   STATE_BASE_ADDRESS = 0x6101,
   STATE_VF_STATISTICS = 0x680b,
   PIPELINE_SELECT = 0x6904,
   MEDIA_INTERFACE_DESCRIPTOR_LOAD = 0x7002,
   GPGPU_WALKER = 0x7105,
   STATE_PIPELINED_POINTERS = 0x7800,
   STATE_DEPTH_BUFFER = 0x7805,
   STATE_VERTEX_BUFFERS = 0x7808,
   STATE_INDEX_BUFFER = 0x780a,
   STATE_GEN4_VF_STATISTICS = 0x780b,
   STATE_VF = 0x780c,
   STATE_VS = 0x7810,
   STATE_GS = 0x7811,
   STATE_CLIP = 0x7812,
   STATE_WM = 0x7814,
   STATE_SO_DECL_LIST = 0x7917,
   STATE_HS = 0x781b,
   STATE_DS = 0x781d,
   STATE_STREAMOUT = 0x781e,
   STATE_PS = 0x7820,
   STATE_VIEWPORT_POINTERS = 0x7821,
   STATE_VF_TOPOLOGY = 0x784b,
   STATE_PS_EXTRA = 0x784f,
   STATE_DRAWING_RECTANGLE = 0x7900,
   STATE_GEN4_DEPTH_BUFFER = 0x7905,
   PIPE_CONTROL = 0x7a00,
   PRIMITIVE = 0x7b00,
};

#define MI_GLOBAL_GTT BIT(22)

enum opcode command_opcode(uint32_t header);

/* Returns the command's length in dwords, or 0 if the command is not valid on
 * this engine.
 */
unsigned command_length(uint32_t header, enum engine engine);
uint64_t command_address(const uint32_t *dw);

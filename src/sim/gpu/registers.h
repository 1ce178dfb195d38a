/* SPDX-License-Identifier: MIT */

/* The GPU registers that a batch can read and write, and the commands that
 * compute with them (MI_MATH and MI_PREDICATE).
 */

#pragma once

#include "gpu/gpu.h"

enum {
   REG_NOOPID = 0x2094,
   REG_GEN6_SO_NEEDED = 0x2280,
   REG_GEN6_SO_WRITTEN = 0x2288,
   REG_CS_INVOCATIONS = 0x2290,

   /* The first of eleven consecutive 64-bit registers with pipeline statistics.
    * They are in the order of enum statistic, so a register's offset from this
    * address, divided by 8, is its value in that enum.
    */
   REG_HS_INVOCATIONS = 0x2300,

   REG_TIMESTAMP = 0x2358,
   REG_CTX_TIMESTAMP = 0x23a8,
   REG_PREDICATE_SRC0 = 0x2400,
   REG_PREDICATE_SRC1 = 0x2408,
   REG_PREDICATE_RESULT = 0x2418,
   REG_START_VERTEX = 0x2430,
   REG_VERTEX_COUNT = 0x2434,
   REG_INSTANCE_COUNT = 0x2438,
   REG_DISPATCH_X = 0x2500,
   REG_GPR = 0x2600,
   REG_GPR_END = 0x2680,
   REG_OACONTROL = 0x2b00,
   REG_OASTATUS = 0x2b08,
   REG_OAHEAD = 0x2b0c,
   REG_OATAIL = 0x2b10,
   REG_SO_WRITTEN = 0x5200,
   REG_SO_NEEDED = 0x5240,
   REG_SO_OFFSET = 0x5280,
   REG_PERFCNT = 0x91b8,
   REG_RPSTAT1 = 0xa01c,
   REG_OAG_CLOCK = 0xda90,

   /* The first of the 16 registers from which a batch reads Gen12's GPU-wide
    * configurable counters: B0 to B7, then C0 to C7.
    */
   REG_OAG_B = 0xda94,

   REG_RENDER_BASE = 0x2000,
   REG_COPY_BASE = 0x22000,
};

/* Returns the address of the register that a command's dword names. The copy
 * engine's registers are mapped to the render engine's addresses, so that one
 * set of constants serves both. From Gen11, a command can instead give an
 * offset from its own engine's base address; pass true for `relative` if its
 * header has the flag for that.
 */
uint32_t register_resolve(uint32_t dword, bool relative);

/* Returns the enum statistic that the register holds, or -1 if it is not a
 * pipeline statistics register.
 */
int register_statistic(uint32_t reg);
uint32_t register_read(uint32_t reg);
uint64_t register_read64(uint32_t reg);
void register_write(uint32_t reg, uint32_t value);
void registers_do_math(const uint32_t *dw, unsigned length);
void registers_set_predicate(uint32_t header);

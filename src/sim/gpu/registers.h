/* SPDX-License-Identifier: MIT */

/* The registers that a batch can reach, and the streamer's arithmetic. */

#pragma once

#include "gpu/gpu.h"

enum {
   REG_NOOPID = 0x2094,
   REG_GEN6_SO_NEEDED = 0x2280,
   REG_GEN6_SO_WRITTEN = 0x2288,
   REG_CS_INVOCATIONS = 0x2290,
   REG_HS_INVOCATIONS = 0x2300, /* the first of eleven, as in enum statistic */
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
   REG_OAG_B = 0xda94, /* eight B and eight C counters */
   REG_RENDER_BASE = 0x2000,
   REG_COPY_BASE = 0x22000,
};

/* The register that a command names, as the render engine numbers it. From
 * Gen11 a command can give it `relative` to its engine.
 */
uint32_t register_resolve(uint32_t dword, bool relative);
/* Returns an enum statistic, or -1 for any other register. */
int register_statistic(uint32_t reg);
uint32_t register_read(uint32_t reg);
uint64_t register_read64(uint32_t reg);
void register_write(uint32_t reg, uint32_t value);
void registers_do_math(const uint32_t *dw, unsigned length);
void registers_set_predicate(uint32_t header);

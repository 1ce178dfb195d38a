/* SPDX-License-Identifier: MIT */

#include "gpu/registers.h"
#include "common/clock.h"
#include "gpu/oa_unit.h"
#include "gpu/pipeline.h"

uint32_t
register_resolve(uint32_t dword, bool relative)
{
   uint32_t reg = dword & 0x7ffffc;

   if (relative && sim.device->verx10 >= 110)
      return reg + REG_RENDER_BASE;
   if (gpu.job->context->engine == ENGINE_COPY &&
       (reg & ~0xfffu) == REG_COPY_BASE)
      return reg - REG_COPY_BASE + REG_RENDER_BASE;
   return reg;
}

int
register_statistic(uint32_t reg)
{
   unsigned verx10 = sim.device->verx10;
   reg &= ~7u;

   if (reg >= REG_HS_INVOCATIONS && reg < REG_TIMESTAMP) {
      int statistic = (reg - REG_HS_INVOCATIONS) / 8;
      return verx10 >= 70 || statistic >= STAT_IA_VERTICES ? statistic : -1;
   }
   if (verx10 >= 70 && reg == REG_CS_INVOCATIONS)
      return STAT_CS_INVOCATIONS;
   if (verx10 >= 60 &&
       reg == (verx10 == 60 ? REG_GEN6_SO_WRITTEN : REG_SO_WRITTEN))
      return STAT_SO_WRITTEN;
   if (verx10 >= 60 &&
       reg == (verx10 == 60 ? REG_GEN6_SO_NEEDED : REG_SO_NEEDED))
      return STAT_SO_NEEDED;
   return -1;
}

static uint32_t *
plain_register(uint32_t reg)
{
   struct context_image *image = &gpu.job->context->image;

   if (reg >= REG_PREDICATE_SRC0 && reg < REG_GPR_END)
      return &image->registers[(reg - REG_PREDICATE_SRC0) / 4];
   if (reg >= REG_SO_OFFSET && reg < REG_SO_OFFSET + sizeof(image->so_offsets))
      return &image->so_offsets[(reg - REG_SO_OFFSET) / 4];
   return reg == REG_NOOPID ? &gpu.noop_id : NULL;
}

static uint32_t
read_gen8_oa_register(uint32_t reg)
{
   if (reg == REG_OACONTROL)
      return counters.enabled;
   /* The remaining registers hold the status of the counter hardware, and the
    * read and write positions in its buffer. A batch reads them as 0 if the
    * simulator option oa_pointers_hidden is set, or if no i915 perf stream is
    * open. From Gen9 it always does, because they are not on the kernel's list
    * of registers that a batch may access.
    */
   if (options.oa_pointers_hidden || !counters.configured ||
       sim.device->verx10 >= 90)
      return 0;
   if (reg == REG_OASTATUS)
      return oa.overflowed << 1 | oa.report_lost;

   /* The head and tail registers hold addresses in the buffer of counter
    * records. The simulated buffer has no GPU address, so pretend that it
    * starts at 16 MiB. OA_BUFFER_B, the buffer's size, is used here only
    * because it has that value.
    */
   uint64_t position = reg == REG_OAHEAD ? oa.head : oa.written;
   return OA_BUFFER_B + position % oa.capacity * oa.report_B;
}

/* Returns the rate of the CTX_TIMESTAMP register, a clock that runs only while
 * its context is on the GPU. Except on Gen11, it ticks as fast as the GPU's
 * ordinary timestamp. The true rate on Gen11 is not known, so simulator options
 * choose it: gem_exec_fair.c in IGT, Intel's test suite, says 12.5 MHz, but the
 * kernel's intel_gt_clock_utils.c says 13.75 MHz.
 */
static uint64_t
context_timestamp_hz(void)
{
   if (sim.device->verx10 != 110 || options.ctx_timestamp_crystal)
      return device_timestamp_hz(sim.device);
   if (options.ctx_timestamp_hz)
      return options.ctx_timestamp_hz;
   return options.ctx_timestamp_fast ? 13750000 : 12500000;
}

/* Reads CTX_TIMESTAMP, a clock that runs only while its context is on the GPU.
 * The simulated register starts 5 ms (rate_hz / 200 ticks) before its 32 bits
 * overflow, so that even a short test sees it wrap.
 */
static uint32_t
read_context_timestamp(void)
{
   const struct hw_context *context = gpu.job->context;
   uint64_t rate_hz = context_timestamp_hz();
   uint64_t counted_ns =
      context->run_ns - MIN(context->run_ns, context->uncounted_ns);

   uint64_t ticks = ticks_in(counted_ns, rate_hz) - rate_hz / 200;
   return options.ctx_timestamp_jitter ? ticks - ticks * 7 % 9 : ticks;
}

static uint32_t
read_frequency(void)
{
   if (sim.device->verx10 >= 90)
      return options.mhz * 3 / 50 << 23;
   if (!(sim.device->flags & DEVICE_LLC))
      return 0;
   return options.mhz / 50 << (sim.device->verx10 >= 75 ? 7 : 8);
}

static uint64_t
read_counter(unsigned counter)
{
   return counters.totals[counter] + counters.bias[counter];
}

uint32_t
register_read(uint32_t reg)
{
   const uint32_t *plain = plain_register(reg);
   if (plain)
      return *plain;

   pipeline_advance(gpu.streamer_ns);
   unsigned verx10 = sim.device->verx10, shift = reg & 4 ? 32 : 0;
   int statistic = register_statistic(reg);

   if (statistic >= 0) {
      const struct context_image *image = statistics_image();
      uint64_t value =
         image->statistics[statistic] + image->statistics_bias[statistic];
      if (options.stall_misses_statistics)
         value -= counters_unsynced_tail(gpu.work.statistics[statistic]);
      return value >> shift;
   }
   if ((reg & ~7u) == REG_TIMESTAMP)
      return clock_timestamp_register(gpu.now_ns) >> shift;
   if (reg == REG_CTX_TIMESTAMP && verx10 >= 80)
      return read_context_timestamp();
   if (reg >= REG_PERFCNT && reg < REG_PERFCNT + 16 && verx10 < 110)
      return (read_counter(COUNTER_PERFCNT + (reg - REG_PERFCNT) / 8) &
              (BIT(44) - 1)) >>
             shift;
   if (reg >= REG_OAG_B && reg < REG_OAG_B + 16 * 4 && verx10 >= 120 &&
       !options.oag_reads_refused)
      return read_counter(COUNTER_B + (reg - REG_OAG_B) / 4);
   if (reg == REG_OAG_CLOCK && verx10 >= 120 && !options.oag_reads_refused &&
       !options.oag_clock_hidden)
      return read_counter(COUNTER_CLOCK);
   if (reg == REG_RPSTAT1)
      return read_frequency();
   if (verx10 >= 80 && verx10 < 120 &&
       (reg == REG_OACONTROL || (reg >= REG_OASTATUS && reg <= REG_OATAIL)))
      return read_gen8_oa_register(reg);

   return 0;
}

uint64_t
register_read64(uint32_t reg)
{
   return register_read(reg) | (uint64_t)register_read(reg + 4) << 32;
}

/* Returns true if the register configures the counter hardware (the OA unit),
 * so that only the kernel may write it. The simulator enforces this from Gen9.
 */
static bool
programs_oa(uint32_t reg)
{
   static const uint32_t ranges[][2] = {
      {0x2360, 0x2360}, /* OACTXCONTROL */
      {0x2710, 0x27ac}, /* triggers and boolean counters */
      {0x2960, 0x2968}, /* Gen12's per-context unit (OAR) */
      {0x2b04, 0x2b2c}, /* status and report buffer */
      {0x9800, 0x9888}, /* signal multiplexers */
      {0xd900, 0xdc44}, /* Gen12's global unit (OAG) */
   };

   for (unsigned i = 0; i < COUNT_OF(ranges); i++) {
      if (reg >= ranges[i][0] && reg <= ranges[i][1])
         return sim.device->verx10 >= 90;
   }
   return sim.device->verx10 >= 90 && wiring_flex_index(reg) >= 0;
}

void
register_write(uint32_t reg, uint32_t value)
{
   uint32_t *plain = plain_register(reg);
   int statistic = register_statistic(reg);

   /* From Gen11, the kernel's register whitelist lets a batch read these two
    * statistics but not write them.
    */
   bool read_only =
      sim.device->verx10 >= 110 &&
      (statistic == STAT_PS_INVOCATIONS || statistic == STAT_PS_DEPTH);

   if (plain) {
      *plain = value;
   } else if (programs_oa(reg)) {
      violation("privileged", "register 0x%x is not on the whitelist", reg);
   } else if (statistic >= 0 && !read_only) {
      uint64_t old = register_read64(reg & ~7u);
      uint64_t new = reg & 4 ? (uint32_t)old | (uint64_t)value << 32
                             : (old & ~(BIT(32) - 1)) | value;
      statistics_image()->statistics_bias[statistic] += new - old;
   }
}

enum alu_opcode {
   ALU_NOOP = 0x000,
   ALU_LOAD = 0x080,
   ALU_LOAD0 = 0x081,
   ALU_ADD = 0x100,
   ALU_SUB = 0x101,
   ALU_AND = 0x102,
   ALU_OR = 0x103,
   ALU_XOR = 0x104,
   ALU_STORE = 0x180,
   ALU_INVERT = 0x400,
};

enum alu_operand {
   ALU_GPRS = 0x10,
   ALU_SRCA = 0x20,
   ALU_SRCB = 0x21,
   ALU_ACCU = 0x31,
   ALU_ZERO = 0x32,
   ALU_CARRY = 0x33,
   ALU_OPERANDS = 0x40,
};

static void
calculate(enum alu_opcode opcode, uint64_t *operands)
{
   uint64_t a = operands[ALU_SRCA], b = operands[ALU_SRCB], result;
   bool carry = false;

   if (opcode == ALU_ADD)
      carry = __builtin_add_overflow(a, b, &result);
   else if (opcode == ALU_SUB)
      carry = __builtin_sub_overflow(a, b, &result);
   else if (opcode == ALU_AND)
      result = a & b;
   else
      result = opcode == ALU_OR ? a | b : a ^ b;

   operands[ALU_ACCU] = result;
   operands[ALU_ZERO] = result ? 0 : UINT64_MAX;
   operands[ALU_CARRY] = carry ? UINT64_MAX : 0;
}

void
registers_do_math(const uint32_t *dw, unsigned length)
{
   uint64_t operands[ALU_OPERANDS] = {0};
   uint32_t *gprs = plain_register(REG_GPR);
   memcpy(operands, gprs, ALU_GPRS * sizeof(uint64_t));

   for (unsigned i = 1; i < length; i++) {
      enum alu_opcode opcode = bits(dw[i], 31, 20) & ~ALU_INVERT;
      uint64_t invert = bits(dw[i], 31, 20) & ALU_INVERT ? UINT64_MAX : 0;
      uint64_t *target = &operands[bits(dw[i], 15, 10)];

      if (opcode == ALU_LOAD || opcode == ALU_STORE)
         *target = operands[bits(dw[i], 5, 0)] ^ invert;
      else if (opcode == ALU_LOAD0)
         *target = invert;
      else if (opcode >= ALU_ADD && opcode <= ALU_XOR)
         calculate(opcode, operands);
      else if (opcode != ALU_NOOP)
         violation("bad-command", "MI_MATH instruction 0x%08x is not known",
                   dw[i]);
   }
   memcpy(gprs, operands, ALU_GPRS * sizeof(uint64_t));
}

void
registers_set_predicate(uint32_t header)
{
   bool old = register_read(REG_PREDICATE_RESULT) & 1;
   bool equal = register_read64(REG_PREDICATE_SRC0) ==
                register_read64(REG_PREDICATE_SRC1);

   const bool compared[] = {true, false, equal, equal};
   bool value = compared[bits(header, 1, 0)];
   const bool loaded[] = {old, old, value, !value};
   value = loaded[bits(header, 7, 6)];
   const bool combined[] = {value, old && value, old || value, old != value};

   register_write(REG_PREDICATE_RESULT, combined[bits(header, 4, 3)]);
}

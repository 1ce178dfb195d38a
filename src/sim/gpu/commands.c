/* SPDX-License-Identifier: MIT */

#include "gpu/commands.h"
#include "common/log.h"
#include "gpu/checks.h"
#include "gpu/counters.h"
#include "gpu/pipe_control.h"
#include "gpu/pipeline.h"
#include "gpu/registers.h"
#include "gpu/report_command.h"
#include "gpu/state.h"
#include "gpu/work.h"
#include "gpu/writes.h"

#include <inttypes.h>

#define DWORD_NS          2
#define COPY_NS           (5 * NS_PER_US)
#define SEMAPHORE_POLL_NS (100 * NS_PER_US)

/* On Haswell, the counters miss the end of the last draw unless the batch waits
 * until it has fully completed. One way to wait is a PIPE_CONTROL that stalls
 * and writes, followed by this many MI_STORE_DATA_IMM commands.
 */
#define SYNC_STORES 8

#define MAX_JUMPS 100000

/* The length in dwords that is enough for any command of fixed layout. The
 * simulator may read this far from a command's start, whatever length its
 * header gives.
 */
#define MAX_DWORDS 16

#define REGISTER_RELATIVE BIT(19)
#define SOURCE_RELATIVE   BIT(18)
#define POLLS_REGISTER    BIT(16)
#define SRM_PREDICATED    BIT(21)

static uint32_t
load_from(const char *command, const uint32_t *address_dw)
{
   return load_dword(
      checked_memory(command, command_address(address_dw), 4, 4));
}

static void
store_register_mem(const uint32_t *dw)
{
   static const char name[] = "MI_STORE_REGISTER_MEM";
   uint32_t reg = register_resolve(dw[1], dw[0] & REGISTER_RELATIVE);
   uint64_t address = command_address(dw + 2);

   if (refuse_global_gtt(name, dw[0] & MI_GLOBAL_GTT) || writes_dropped() ||
       (sim.device->verx10 < 60 && options.gen4_srm_dropped))
      return;
   if (sim.device->verx10 >= 75 && (dw[0] & SRM_PREDICATED) &&
       !(register_read(REG_PREDICATE_RESULT) & 1))
      return;
   if (register_statistic(reg) >= 0)
      check_stalled("a statistics register read",
                    options.stall_misses_statistics);

   uint32_t value = register_read(reg);
   if (reg == REG_TIMESTAMP && counters_log_totals("timestamp")) {
      log_number("address", address);
      log_number("value", value);
      log_end();
   }
   store_dword(checked_memory(name, address, 4, 4), value);
}

static void
load_register(uint32_t header, uint32_t reg_dw, uint32_t value)
{
   if (!gpu.job->unprivileged)
      register_write(register_resolve(reg_dw, header & REGISTER_RELATIVE),
                     value);
}

static void
load_register_mem(const uint32_t *dw)
{
   static const char name[] = "MI_LOAD_REGISTER_MEM";
   if (refuse_global_gtt(name, dw[0] & MI_GLOBAL_GTT) ||
       (gpu.job->unprivileged && options.demoted_drops_writes))
      return;

   const uint8_t *memory = checked_memory(name, command_address(dw + 2), 4, 4);
   const uint8_t *written = gpu.end_of_pipe.written;
   if (written && (memory == written || memory == written + 4))
      gpu.end_of_pipe.incomplete = false;
   const uint32_t value = load_dword(memory);
   if (!gpu.job->unprivileged)
      load_register(dw[0], dw[1], value);
}

static void
store_data_imm(const uint32_t *dw, unsigned length)
{
   static const char name[] = "MI_STORE_DATA_IMM";
   uint64_t address =
      command_address(dw + (sim.device->verx10 >= 80 ? 1 : 2)) & ~3ull;

   if (refuse_global_gtt(name, dw[0] & MI_GLOBAL_GTT))
      return;
   if (gpu.end_of_pipe.written && ++gpu.end_of_pipe.stores == SYNC_STORES) {
      writes_land_all(POSTED_SYNC);
      gpu.end_of_pipe.incomplete = false;
   }

   if (length > 4)
      store_qword(checked_memory(name, address, 8, 8),
                  dw[3] | (uint64_t)dw[4] << 32);
   else
      store_dword(checked_memory(name, address, 4, 4), dw[3]);
}

static void
flush_copy_engine(const uint32_t *dw)
{
   static const char name[] = "MI_FLUSH_DW";
   struct post_sync write = {
      .operation = bits(dw[0], 15, 14),
      .address = command_address(dw + 1) & ~7ull,
      .immediate = dw[3] | (uint64_t)dw[4] << 32,
   };

   if (write.operation != WRITE_NOTHING &&
       !refuse_global_gtt(name, dw[1] & BIT(2))) {
      write.memory = checked_memory(name, write.address, 8, 8);
      pipeline_advance(gpu.streamer_ns);
      writes_post_sync(&write);
   }
}

/* Executes a 2D copy or fill command. On the render engine it adds to the
 * performance counters, as a draw does. On the copy engine it only takes time,
 * because the counters do not observe that engine.
 */
static void
blit(const uint32_t *dw)
{
   if (gpu.job->context->engine == ENGINE_RENDER) {
      work_blit(dw);
   } else {
      sim.tally.blits++;
      gpu.streamer_ns += COPY_NS;
   }
}

static bool
semaphore_is_reached(const uint32_t *dw)
{
   bool polls_register = sim.device->verx10 >= 90 && (dw[0] & POLLS_REGISTER);
   uint32_t value = polls_register
                       ? register_read(register_resolve(dw[2], false))
                       : load_from("MI_SEMAPHORE_WAIT", dw + 2);
   const bool outcomes[8] = {(value > dw[1]), value >= dw[1], (value < dw[1]),
                             value <= dw[1],  value == dw[1], value != dw[1]};
   return outcomes[bits(dw[0], 14, 12)];
}

static void
start_batch(struct job *job, const uint32_t *dw)
{
   uint64_t available_B;
   const uint32_t *target = (const uint32_t *)gpu_memory(
      command_address(dw + 1) & ~3ull, 4, &available_B);

   if (!target || ++job->jumps > MAX_JUMPS) {
      violation("bad-command", "MI_BATCH_BUFFER_START %s",
                target ? "loops without end"
                       : "jumps to an address outside the batch's buffers");
      gpu_hang("a bad jump");
      return;
   }

   if (sim.device->verx10 >= 75 && (dw[0] & BIT(22))) {
      job->return_next = job->next;
      job->return_end = job->end;
   }
   job->next = target;
   job->end = target + available_B / 4;
}

static void
end_batch(struct job *job)
{
   job->ending = !job->return_next;
   job->next = job->return_next;
   job->end = job->return_end;
   job->return_next = NULL;
}

/* Checks the length in a command's header. With a wrong length, a real GPU
 * would look for the next command in the wrong place.
 */
static bool
length_is_right(enum opcode opcode, unsigned length)
{
   unsigned verx10 = sim.device->verx10, wide = verx10 >= 80;

   switch (opcode) {
   case MI_REPORT_PERF_COUNT:
   case MI_STORE_REGISTER_MEM:
   case MI_LOAD_REGISTER_MEM:
      return length == 3 + wide;
   case MI_LOAD_REGISTER_IMM:
      return length % 2 == 1;
   case MI_STORE_DATA_IMM:
      return length == 4 || length == 5;
   case PIPE_CONTROL:
      return verx10 < 60 ? length == 4
                         : length == 4 + wide || length == 5 + wide;
   default:
      return true;
   }
}

static void
execute(struct job *job, enum opcode opcode, const uint32_t *dw,
        unsigned length)
{
   switch (opcode) {
   case MI_NOOP:
      if (dw[0] & BIT(22))
         gpu.noop_id = bits(dw[0], 21, 0);
      break;
   case MI_FLUSH:
      note_stall();
      break;
   case MI_FLUSH_DW:
      flush_copy_engine(dw);
      break;
   case MI_BATCH_BUFFER_START:
      start_batch(job, dw);
      break;
   case MI_BATCH_BUFFER_END:
      end_batch(job);
      break;
   case MI_PREDICATE:
      registers_set_predicate(dw[0]);
      break;
   case MI_MATH:
      registers_do_math(dw, length);
      break;
   case MI_STORE_DATA_IMM:
      store_data_imm(dw, length);
      break;
   case MI_LOAD_REGISTER_IMM:
      for (unsigned i = 1; i < length; i += 2)
         load_register(dw[0], dw[i], dw[i + 1]);
      break;
   case MI_LOAD_REGISTER_MEM:
      load_register_mem(dw);
      break;
   case MI_LOAD_REGISTER_REG:
      load_register(
         dw[0], dw[2],
         register_read(register_resolve(dw[1], dw[0] & SOURCE_RELATIVE)));
      break;
   case MI_STORE_REGISTER_MEM:
      store_register_mem(dw);
      break;
   case MI_COPY_MEM_MEM:
      store_dword(
         checked_memory("MI_COPY_MEM_MEM", command_address(dw + 1), 4, 4),
         load_from("MI_COPY_MEM_MEM", dw + 3));
      break;
   case MI_REPORT_PERF_COUNT:
      report_perf_count(dw);
      break;
   case PIPE_CONTROL:
      pipe_control(dw);
      break;
   case PRIMITIVE:
      work_draw(dw);
      break;
   case GPGPU_WALKER:
      work_dispatch(dw);
      break;
   case XY_COLOR_BLT:
   case XY_SRC_COPY_BLT:
   case XY_BLOCK_COPY_BLT:
   case XY_FAST_COLOR_BLT:
      blit(dw);
      break;
   default:
      state_record(opcode, dw);
      break;
   }
}

/* Returns true if the command cannot start until the draw, dispatch or blit
 * that is in the pipeline has finished.
 */
static bool
waits_for_work(enum opcode opcode, const uint32_t *dw)
{
   switch (opcode) {
   case PIPE_CONTROL:
      return pipe_control_waits_for_work(dw);
   case MI_FLUSH:
   case PRIMITIVE:
   case GPGPU_WALKER:
   case XY_COLOR_BLT:
   case XY_SRC_COPY_BLT:
      return true;
   default:
      return false;
   }
}

static bool
may_store(enum opcode opcode)
{
   return opcode == MI_STORE_REGISTER_MEM || opcode == MI_STORE_DATA_IMM ||
          opcode == MI_REPORT_PERF_COUNT || opcode == PIPE_CONTROL;
}

uint64_t
commands_run(struct job *job, uint64_t limit_ns)
{
   while (!job->ending && gpu.streamer_ns <= gpu_job_limit_ns(limit_ns)) {
      const uint32_t *dw = job->next;
      uint32_t header = dw < job->end ? dw[0] : UINT32_MAX;
      enum opcode opcode = command_opcode(header);
      unsigned length = command_length(header, job->context->engine);

      if (!length || length > job->end - dw ||
          !length_is_right(opcode, length)) {
         violation("bad-command", "batch %" PRIu64 " %s (0x%08x)", job->serial,
                   dw < job->end ? "has a malformed command" : "has no end",
                   header);
         gpu_hang("a malformed batch");
         break;
      }
      if (job->hang_at && dw >= job->hang_at) {
         gpu_hang("reset_batch");
         break;
      }

      /* execute() may read up to MAX_DWORDS of a command, even a shorter one.
       * Near the end of the buffer, give it a zero-padded copy so that it does
       * not read past the end.
       */
      uint32_t padded[MAX_DWORDS];
      if (job->end - dw < MAX_DWORDS) {
         memset(padded, 0, sizeof(padded));
         dw = memcpy(padded, dw, length * sizeof(*dw));
      }

      if (gpu.work.running && waits_for_work(opcode, dw)) {
         gpu.streamer_ns = MAX(gpu.streamer_ns, gpu.work.end_ns);
         if (gpu.streamer_ns > gpu_job_limit_ns(limit_ns))
            break;
      }
      if (opcode == MI_SEMAPHORE_WAIT && !semaphore_is_reached(dw)) {
         gpu.streamer_ns += SEMAPHORE_POLL_NS;
         continue;
      }

      if (may_store(opcode)) {
         gpu_count_towards_preemption(&options.preempt_store, gpu.streamer_ns);
         if (gpu.streamer_ns > gpu_job_limit_ns(limit_ns))
            break;
      }

      job->next += length;
      execute(job, opcode, dw, length);
      gpu.just_stalled &= opcode == PIPE_CONTROL;
      gpu.streamer_ns += length * DWORD_NS;
   }
   return gpu.streamer_ns;
}

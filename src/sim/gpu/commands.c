/* SPDX-License-Identifier: MIT */

#include "gpu/commands.h"
#include "common/log.h"
#include "gpu/oa_unit.h"
#include "gpu/pipeline.h"
#include "gpu/registers.h"
#include "gpu/state.h"
#include "gpu/work.h"
#include "gpu/writes.h"

#include <inttypes.h>

#define DWORD_NS    2
#define STALL_NS    600
#define RPC_NS      300
#define SYNC_STORES 8
#define MOST_JUMPS  100000
#define MOST_DWORDS 16 /* the last dword read of any command */

#define PC_STALL_COMPANIONS                                                    \
   (BIT(0) | BIT(1) | BIT(5) | BIT(12) | BIT(13) | BIT(14) | BIT(15))
#define PC_FLUSH_ENABLE   BIT(7)
#define PC_STREAMER_STALL BIT(20)
#define PC_GLOBAL_GTT     BIT(24)
#define SRM_PREDICATED    BIT(21)

static uint8_t *
checked_memory(const char *command, uint64_t address, unsigned size_B,
               unsigned alignment_B)
{
   if (address % alignment_B) {
      violation("misaligned", "%s at 0x%" PRIx64 " needs %u-byte alignment",
                command, address, alignment_B);
      address -= address % alignment_B;
   }

   uint8_t *memory = gpu_memory(address, size_B, NULL);
   if (!memory) {
      violation("out-of-bounds",
                "%s: %u bytes at 0x%" PRIx64
                " lie in no buffer of batch %" PRIu64,
                command, size_B, address, gpu.job->serial);
   }
   return memory;
}

static uint32_t
load_from(const char *command, const uint32_t *address_dw)
{
   return load_dword(
      checked_memory(command, command_address(address_dw), 4, 4));
}

/* From Gen7 on a user batch has its own address space, and only that. */
static bool
refuse_global_gtt(const char *command, bool wants_global)
{
   if (!wants_global || sim.device->verx10 < 70)
      return false;

   violation("privileged", "%s addresses the global GTT", command);
   return true;
}

static bool
writes_dropped(void)
{
   return gpu.job->unprivileged && options.demoted_drops_writes;
}

static void
check_drained(const char *what, bool needs_end_of_pipe)
{
   if (gpu.undrained) {
      violation("no-stall",
                "%s in batch %" PRIu64 " follows work with no stall", what,
                gpu.job->serial);
   } else if (needs_end_of_pipe && gpu.end_of_pipe.incomplete) {
      violation("no-sync",
                "%s in batch %" PRIu64
                " follows work with no complete end-of-pipe sync",
                what, gpu.job->serial);
   }
}

static bool
pipe_control_stalls(const uint32_t *dw)
{
   return sim.device->verx10 < 60 || (dw[1] & PC_STREAMER_STALL);
}

static bool
pipe_control_awaits_writes(const uint32_t *dw)
{
   return sim.device->verx10 >= 70 && (dw[1] & PC_FLUSH_ENABLE);
}

static void
stall(void)
{
   sim.tally.stalls++;
   gpu.undrained = false;
}

static void
pipe_control(const uint32_t *dw)
{
   unsigned verx10 = sim.device->verx10;
   const uint32_t *flags = verx10 < 60 ? dw : dw + 1;
   const uint32_t *data = flags + (verx10 >= 80 ? 3 : 2);
   struct post_sync write = {
      .operation = bits(*flags, 15, 14),
      .address = command_address(flags + 1) & ~(verx10 < 70 ? 7ull : 3ull),
      .immediate = data[0] | (uint64_t)data[1] << 32,
   };

   if (pipe_control_stalls(dw)) {
      if (verx10 >= 60 && !(*flags & PC_STALL_COMPANIONS))
         violation(
            "bad-command",
            "PIPE_CONTROL has a CS stall and no flush, other stall or write");
      stall();
   }

   if (pipe_control_awaits_writes(dw)) {
      pipeline_advance(gpu.streamer_ns);
      writes_land_all(POSTED_SYNC);
      gpu.undrained &= gpu.work.running;
   }

   if (write.operation != WRITE_NOTHING &&
       !refuse_global_gtt("PIPE_CONTROL", *flags & PC_GLOBAL_GTT)) {
      write.memory = checked_memory("PIPE_CONTROL", write.address, 8, 8);
      pipeline_advance(gpu.streamer_ns);
      if (gpu.work.running)
         gpu.work.post_syncs[gpu.work.post_sync_count++] = write;
      else
         writes_post_sync(&write);

      if (pipe_control_stalls(dw)) {
         gpu.end_of_pipe.written = write.memory;
         gpu.end_of_pipe.stores = 0;
      }
   }

   if (pipe_control_stalls(dw))
      gpu.streamer_ns += STALL_NS;
}

static bool
rpc_is_answered(void)
{
   const struct job *job = gpu.job;

   if (!counters.enabled) {
      /* No client can keep its batches from running after a reset. */
      if (!counters.stopped_by_reset) {
         violation("oa-off",
                   "MI_REPORT_PERF_COUNT in batch %" PRIu64
                   " runs with the OA unit off",
                   job->serial);
      }
      if (options.rpc_off_hangs)
         gpu_hang("MI_REPORT_PERF_COUNT with the OA unit off");
      return false;
   }

   if (job->uuid_at_submit[0] &&
       strcmp(job->uuid_at_submit, counters.loaded.uuid) != 0) {
      violation("set-changed",
                "batch %" PRIu64
                " was submitted under set %s and runs under %s",
                job->serial, job->uuid_at_submit, counters.loaded.uuid);
   } else if (job->oa_restarts_at_submit != oa.restarts) {
      violation("oa-restarted",
                "the OA unit was restarted while batch %" PRIu64
                " had a report to take",
                job->serial);
   }

   if (!counters_are_counting()) {
      if (options.foreign_rpc_hangs)
         gpu_hang("MI_REPORT_PERF_COUNT outside the stream's context");
      if (options.foreign_rpc_hangs || options.foreign_rpc_dropped)
         return false;
   }
   return !writes_dropped();
}

static void
write_report(uint8_t *memory, uint32_t id)
{
   uint64_t raw[COUNTERS];
   uint32_t report[REPORT_DWORDS];

   counters_read(raw);
   for (unsigned i = 0; counters_are_counting() && i < COUNTERS; i++)
      raw[i] -= counters_unsynced_tail(gpu.work.counts[i]);
   counters_fill_report(report, id, raw);
   writes_post_report(memory, report, oa.report_B);
}

static void
report_perf_count(const uint32_t *dw)
{
   static const char name[] = "MI_REPORT_PERF_COUNT";
   /* Bit 4 selects core mode, which no driver uses, so it is left in to show up
    * as a misaligned address.
    */
   uint64_t address = command_address(dw + 1) & ~BIT(0);
   uint32_t id = dw[sim.device->verx10 >= 80 ? 3 : 2];
   uint8_t *memory = NULL;

   sim.tally.rpcs++;
   pipeline_advance(gpu.streamer_ns);
   check_drained(name, true);
   if (!refuse_global_gtt(name, dw[1] & 1) && rpc_is_answered())
      memory = checked_memory(name, address, oa.report_B, 64);

   if (counters_log_totals("rpc")) {
      log_number("id", id);
      log_number("address", address);
      log_flag("written", memory);
      log_end();
   }

   if (memory)
      write_report(memory, id);
   gpu.streamer_ns += RPC_NS;
   pipeline_advance(gpu.streamer_ns);
}

static void
store_register_mem(const uint32_t *dw)
{
   static const char name[] = "MI_STORE_REGISTER_MEM";
   uint32_t reg = dw[1] & 0x7ffffc;
   uint64_t address = command_address(dw + 2);

   if (refuse_global_gtt(name, dw[0] & MI_GLOBAL_GTT) || writes_dropped() ||
       (sim.device->verx10 < 60 && options.gen4_srm_dropped))
      return;
   if (sim.device->verx10 >= 75 && (dw[0] & SRM_PREDICATED) &&
       !(register_read(REG_PREDICATE_RESULT) & 1))
      return;
   if (register_statistic(reg) >= 0)
      check_drained("a statistics register read",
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
load_register(uint32_t reg, uint32_t value)
{
   if (!gpu.job->unprivileged)
      register_write(reg & 0x7ffffc, value);
}

static void
load_register_mem(const uint32_t *dw)
{
   static const char name[] = "MI_LOAD_REGISTER_MEM";
   if (refuse_global_gtt(name, dw[0] & MI_GLOBAL_GTT) || gpu.job->unprivileged)
      return;

   const uint8_t *memory = checked_memory(name, command_address(dw + 2), 4, 4);
   const uint8_t *written = gpu.end_of_pipe.written;
   if (written && (memory == written || memory == written + 4))
      gpu.end_of_pipe.incomplete = false;
   load_register(dw[1], load_dword(memory));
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
start_batch(struct job *job, const uint32_t *dw)
{
   uint64_t available_B;
   const uint32_t *target = (const uint32_t *)gpu_memory(
      command_address(dw + 1) & ~3ull, 4, &available_B);

   if (!target || ++job->jumps > MOST_JUMPS) {
      violation("bad-command", "MI_BATCH_BUFFER_START %s",
                target ? "loops" : "leads into no buffer");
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

/* A wrong length would make the real streamer lose its place. */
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
      stall();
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
         load_register(dw[i], dw[i + 1]);
      break;
   case MI_LOAD_REGISTER_MEM:
      load_register_mem(dw);
      break;
   case MI_LOAD_REGISTER_REG:
      load_register(dw[2], register_read(dw[1] & 0x7ffffc));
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
      work_blit(dw);
      break;
   default:
      state_record(opcode, dw);
      break;
   }
}

static bool
waits_for_work(enum opcode opcode, const uint32_t *dw)
{
   switch (opcode) {
   case PIPE_CONTROL:
      return pipe_control_stalls(dw) ||
             (pipe_control_awaits_writes(dw) && gpu.work.post_sync_count) ||
             gpu.work.post_sync_count == COUNT_OF(gpu.work.post_syncs);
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

uint64_t
commands_run(struct job *job, uint64_t limit_ns)
{
   while (!job->ending && gpu.streamer_ns <= limit_ns) {
      const uint32_t *dw = job->next;
      uint32_t header = dw < job->end ? dw[0] : UINT32_MAX;
      enum opcode opcode = command_opcode(header);
      unsigned length = command_length(header);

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

      /* A short command at the buffer's end must not be read past it. */
      uint32_t padded[MOST_DWORDS];
      if (job->end - dw < MOST_DWORDS) {
         memset(padded, 0, sizeof(padded));
         dw = memcpy(padded, dw, length * sizeof(*dw));
      }

      if (gpu.work.running && waits_for_work(opcode, dw)) {
         gpu.streamer_ns = MAX(gpu.streamer_ns, gpu.work.end_ns);
         if (gpu.streamer_ns > limit_ns)
            break;
      }

      job->next += length;
      execute(job, opcode, dw, length);
      gpu.streamer_ns += length * DWORD_NS;
   }
   return gpu.streamer_ns;
}

/* SPDX-License-Identifier: MIT */

#include "gpu/pipe_control.h"
#include "gpu/checks.h"
#include "gpu/decode.h"
#include "gpu/pipeline.h"
#include "gpu/writes.h"

#define STALL_NS 600

#define PC_STALL_COMPANIONS                                                    \
   (BIT(0) | BIT(1) | BIT(5) | BIT(12) | BIT(13) | BIT(14) | BIT(15))
#define PC_FLUSH_ENABLE   BIT(7)
#define PC_STREAMER_STALL BIT(20)
#define PC_GLOBAL_GTT     BIT(24)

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

void
note_stall(void)
{
   sim.tally.stalls++;
   gpu.work_since_stall = false;
}

bool
pipe_control_waits_for_work(const uint32_t *dw)
{
   unsigned pending = gpu.work.post_sync_count;
   return pipe_control_stalls(dw) || pending == COUNT_OF(gpu.work.post_syncs) ||
          (pending && pipe_control_awaits_writes(dw));
}

/* Logs a driver mistake if a PIPE_CONTROL command breaks one of two hardware
 * rules. From Gen6 to Gen8, a PIPE_CONTROL that stalls the command streamer
 * ("CS stall") must also flush a cache, stall another unit or write to memory.
 * On Gen9 in compute mode, one that writes must come right after one that only
 * stalls. Both rules, and the generations that they apply to, are taken from
 * the workarounds in Mesa's drivers.
 */
static void
check_workarounds(uint32_t flags, bool writes)
{
   const struct device *device = sim.device;

   if (device->verx10 >= 60 && device->verx10 <= 80 &&
       (flags & PC_STREAMER_STALL) && !(flags & PC_STALL_COMPANIONS))
      violation(
         "bad-command",
         "PIPE_CONTROL has a CS stall and no flush, other stall or write");
   if (device->verx10 == 90 && writes &&
       gpu.job->context->image.gpgpu_selected && !gpu.just_stalled)
      violation("bad-command", "PIPE_CONTROL writes in GPGPU mode with no "
                               "separate stall right before it");
}

void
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

   check_workarounds(*flags, write.operation != WRITE_NOTHING);
   gpu.just_stalled =
      pipe_control_stalls(dw) && write.operation == WRITE_NOTHING;
   if (pipe_control_stalls(dw))
      note_stall();

   if (pipe_control_awaits_writes(dw)) {
      pipeline_advance(gpu.streamer_ns);
      writes_land_all(POSTED_SYNC);
      gpu.work_since_stall &= gpu.work.running;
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

/* SPDX-License-Identifier: MIT */

/*
 * Implements oa_driver_ops for crocus: the operations on batches, buffers and
 * fences that the shared counter code (src/intel/perf) needs.
 */

#include <errno.h>

#include "common/intel_gem.h"

#include "crocus_context.h"
#include "crocus_perf_hooks.h"
#include "crocus_screen.h"

/* The room that crocus keeps free in a batch for one draw, blit or dispatch. */
#define DRAW_ROOM_B 1500

#define MI_BATCH_BUFFER_END (0xa << 23)

static_assert((int)OA_SLOT_RENDER == CROCUS_BATCH_RENDER &&
                 (int)OA_SLOT_COMPUTE == CROCUS_BATCH_COMPUTE,
              "a slot is an index into the context's batches");

static struct crocus_context *
context_of(struct oa_driver *driver)
{
   return (struct crocus_context *)driver;
}

static struct crocus_screen *
screen_of(struct oa_driver *driver)
{
   return (struct crocus_screen *)context_of(driver)->ctx.screen;
}

static struct crocus_batch *
batch_of(struct oa_driver *driver, enum oa_batch_slot slot)
{
   return &context_of(driver)->batches[slot];
}

static bool
allocate_memory(struct oa_driver *driver, uint32_t size_B,
                struct oa_memory *memory)
{
   struct crocus_bo *bo =
      crocus_bo_alloc_tiled(screen_of(driver)->bufmgr, "counter snapshots",
                            size_B, 1, I915_TILING_NONE, 0, BO_ALLOC_COHERENT);
   if (!bo)
      return false;

   /* Return the buffer to the kernel when it is freed, not to crocus's cache,
    * so that the memory is given back once measuring ends.
    */
   bo->reusable = false;

   memory->buffer = (struct oa_buffer *)bo;
   memory->map = crocus_bo_map(NULL, bo,
                               MAP_READ | MAP_WRITE | MAP_ASYNC |
                                  MAP_PERSISTENT | MAP_COHERENT | MAP_RAW);
   if (!memory->map)
      crocus_bo_unreference(bo);
   return memory->map != NULL;
}

static void
free_memory(struct oa_buffer *buffer)
{
   struct crocus_bo *bo = (struct crocus_bo *)buffer;

   /* crocus closes an unreferenced buffer immediately only if it has already
    * seen that the GPU is done with the buffer. So call crocus_bo_busy(), which
    * asks the kernel and records the answer in *bo. We may be on any thread, so
    * that write is safe only if we hold the last reference.
    */
   if (p_atomic_read(&bo->refcount) == 1)
      crocus_bo_busy(bo);
   crocus_bo_unreference(bo);
}

static struct oa_fence *
reference_fence(struct oa_driver *driver, enum oa_batch_slot slot)
{
   struct crocus_syncobj *syncobj = NULL;
   crocus_batch_reference_signal_syncobj(batch_of(driver, slot), &syncobj);
   return (struct oa_fence *)syncobj;
}

static void
release_fence(struct oa_driver *driver, struct oa_fence *fence)
{
   struct crocus_syncobj *syncobj = (struct crocus_syncobj *)fence;
   crocus_syncobj_reference(screen_of(driver), &syncobj, NULL);
}

static bool
wait_fence(struct oa_driver *driver, struct oa_fence *fence,
           int64_t deadline_ns)
{
   return !crocus_wait_syncobj(&screen_of(driver)->base,
                               (struct crocus_syncobj *)fence, deadline_ns) ||
          errno != ETIME;
}

struct relocation {
   struct crocus_batch *batch;
   const struct oa_memory *memory;
};

static uint64_t
relocate(void *data, const uint32_t *field, const void *target)
{
   const struct relocation *relocation = data;
   struct crocus_batch *batch = relocation->batch;

   return crocus_command_reloc(
      batch, (const uint8_t *)field - (const uint8_t *)batch->command.map,
      (struct crocus_bo *)relocation->memory->buffer,
      (const uint8_t *)target - relocation->memory->map,
      RELOC_WRITE | RELOC_NEEDS_GGTT);
}

/* Makes room for size_B more bytes in the batch, enlarging its buffer if
 * necessary. We set batch->no_wrap for the call, because crocus would otherwise
 * flush a full batch and start another.
 */
static void
require_space_in_batch(struct crocus_batch *batch, unsigned size_B)
{
   const bool no_wrap = batch->no_wrap;

   batch->no_wrap = true;
   crocus_require_command_space(batch, size_B);
   batch->no_wrap = no_wrap;
}

static uintptr_t
emit(struct oa_driver *driver, enum oa_batch_slot slot,
     const struct oa_device *device, const struct oa_snapshot *snapshot,
     uint32_t report_id, const struct oa_memory *memory)
{
   const uint32_t size_B = oa_snapshot_commands_B(device, &snapshot->layout);
   struct crocus_batch *batch = batch_of(driver, slot);

   require_space_in_batch(batch, size_B);
   uint32_t *commands = batch->command.map_next;
   batch->command.map_next = (uint8_t *)commands + size_B;
   oa_snapshot_emit(device, snapshot, report_id, commands, relocate,
                    &(struct relocation){batch, memory});
   return crocus_batch_bytes_used(batch) - size_B;
}

static uintptr_t
position(struct oa_driver *driver, enum oa_batch_slot slot)
{
   return crocus_batch_bytes_used(batch_of(driver, slot));
}

/* Returns a pointer to the commands at offset_B. When crocus grows a batch, the
 * earlier commands stay in the old buffer until submission, so the offset may
 * lie in either buffer.
 */
static uint32_t *
commands_at(struct oa_driver *driver, enum oa_batch_slot slot,
            uintptr_t offset_B)
{
   const struct crocus_growing_bo *buffer = &batch_of(driver, slot)->command;
   uint8_t *map =
      offset_B < buffer->partial_bytes ? buffer->partial_bo_map : buffer->map;

   return (uint32_t *)(map + offset_B);
}

/* Returns whether the GPU will skip this batch. crocus implements
 * GL_INTEL_blackhole_render by making MI_BATCH_BUFFER_END the first command.
 */
static bool
is_skipped(struct oa_driver *driver, enum oa_batch_slot slot)
{
   struct crocus_batch *batch = batch_of(driver, slot);

   return batch->noop_enabled && crocus_batch_bytes_used(batch) > 0 &&
          *(const uint32_t *)batch->command.map == MI_BATCH_BUFFER_END;
}

static void
make_room(struct oa_driver *driver, uint32_t commands_B)
{
   struct crocus_context *ice = context_of(driver);
   for (int i = 0; i < ice->batch_count; i++)
      crocus_batch_maybe_flush(&ice->batches[i], commands_B + DRAW_ROOM_B);
}

static void
submit(struct oa_driver *driver, enum oa_batch_slot slot)
{
   crocus_batch_flush(batch_of(driver, slot));
}

static void
arm(struct oa_driver *driver, enum oa_batch_slot slot, bool armed)
{
   batch_of(driver, slot)->perf_snapshot_due = armed;
}

static uint32_t
context_id(struct oa_driver *driver)
{
   return batch_of(driver, OA_SLOT_RENDER)->hw_ctx_id;
}

const struct oa_driver_ops crocus_perf_ops = {
   .fences = {.wait = wait_fence, .release = release_fence},
   .free_memory = free_memory,
   .allocate_memory = allocate_memory,
   .reference_fence = reference_fence,
   .emit = emit,
   .position = position,
   .commands_at = commands_at,
   .is_skipped = is_skipped,
   .make_room = make_room,
   .submit = submit,
   .arm = arm,
   .context_id = context_id,
};

void
crocus_perf_before_command(struct crocus_batch *batch, unsigned bytes)
{
   batch->perf_snapshot_due = false;
   oa_context_before_command(batch->ice->perf->core,
                             (enum oa_batch_slot)batch->name);
   require_space_in_batch(batch, bytes);
}

void
crocus_perf_before_submit(struct crocus_batch *batch)
{
   batch->perf_snapshot_due = false;
   oa_pipe_before_submit(&batch->ice->ctx, (enum oa_batch_slot)batch->name);
}

void
crocus_perf_after_submit(struct crocus_batch *batch)
{
   oa_pipe_after_submit(&batch->ice->ctx, (enum oa_batch_slot)batch->name);
}

/* SPDX-License-Identifier: MIT */

/*
 * Implements oa_driver_ops for iris: the operations on batches, buffers and
 * fences that the shared counter code (src/intel/perf) needs.
 */

#include <errno.h>

#include "iris_context.h"
#include "iris_perf_hooks.h"
#include "iris_screen.h"

/* The room that iris keeps free in a batch for one draw or dispatch. */
#define DRAW_ROOM_B 1500

/* We measure iris's render and compute batches. Its blitter batch has no
 * oa_batch_slot, because that engine has no counters.
 */
static_assert((int)OA_SLOT_RENDER == IRIS_BATCH_RENDER &&
                 (int)OA_SLOT_COMPUTE == IRIS_BATCH_COMPUTE &&
                 (int)OA_SLOT_COUNT == IRIS_BATCH_BLITTER,
              "a slot is an index into the context's batches");

static struct iris_bufmgr *
bufmgr_of(struct oa_driver *driver)
{
   const struct pipe_context *ctx = (struct pipe_context *)driver;
   return ((struct iris_screen *)ctx->screen)->bufmgr;
}

static struct iris_batch *
batch_of(struct oa_driver *driver, enum oa_batch_slot slot)
{
   return &((struct iris_context *)driver)->batches[slot];
}

static bool
allocate_memory(struct oa_driver *driver, uint32_t size_B,
                struct oa_memory *memory)
{
   /* Ask for a buffer of our own (BO_ALLOC_NO_SUBALLOC), not a part of a larger
    * buffer that iris shares among small allocations. Batches that write to the
    * same buffer would have to wait for each other.
    */
   struct iris_bo *bo = iris_bo_alloc(
      bufmgr_of(driver), "counter snapshots", size_B, 4096, IRIS_MEMZONE_OTHER,
      BO_ALLOC_CACHED_COHERENT | BO_ALLOC_SMEM | BO_ALLOC_NO_SUBALLOC);
   if (!bo)
      return false;

   /* Return the buffer to the kernel when it is freed, not to iris's cache, so
    * that the memory is given back once measuring ends.
    */
   bo->real.reusable = false;

   memory->buffer = (struct oa_buffer *)bo;
   memory->map = iris_bo_map(NULL, bo,
                             MAP_READ | MAP_WRITE | MAP_ASYNC | MAP_PERSISTENT |
                                MAP_COHERENT | MAP_RAW);
   if (!memory->map)
      iris_bo_unreference(bo);
   return memory->map != NULL;
}

static void
free_memory(struct oa_buffer *buffer)
{
   iris_bo_unreference((struct iris_bo *)buffer);
}

static struct oa_fence *
reference_fence(struct oa_driver *driver, enum oa_batch_slot slot)
{
   struct iris_syncobj *syncobj = NULL;
   iris_batch_reference_signal_syncobj(batch_of(driver, slot), &syncobj);
   return (struct oa_fence *)syncobj;
}

static void
release_fence(struct oa_driver *driver, struct oa_fence *fence)
{
   struct iris_syncobj *syncobj = (struct iris_syncobj *)fence;
   iris_syncobj_reference(bufmgr_of(driver), &syncobj, NULL);
}

static bool
wait_fence(struct oa_driver *driver, struct oa_fence *fence,
           int64_t deadline_ns)
{
   return iris_wait_syncobj(bufmgr_of(driver), (struct iris_syncobj *)fence,
                            deadline_ns) ||
          errno != ETIME;
}

static void
wait_for_render_slot(struct oa_driver *driver)
{
   const struct iris_fine_fence *last =
      batch_of(driver, OA_SLOT_RENDER)->last_fence;

   if (last)
      iris_wait_syncobj(bufmgr_of(driver), last->syncobj, INT64_MAX);
}

static uint64_t
pinned_address(void *data, const uint32_t *field, const void *target)
{
   const struct oa_memory *memory = data;

   return ((struct iris_bo *)memory->buffer)->address +
          ((const uint8_t *)target - memory->map);
}

static uintptr_t
emit(struct oa_driver *driver, enum oa_batch_slot slot,
     const struct oa_device *device, const struct oa_snapshot *snapshot,
     uint32_t report_id, const struct oa_memory *memory)
{
   const uint32_t size_B = oa_snapshot_commands_B(device, &snapshot->layout);
   struct iris_batch *batch = batch_of(driver, slot);

   /* Add the buffer to the batch. The GPU's writes of the counters bypass its
    * caches, so we pass IRIS_DOMAIN_NONE: iris need not track which cache to
    * flush for this buffer.
    */
   iris_use_pinned_bo(batch, (struct iris_bo *)memory->buffer, true,
                      IRIS_DOMAIN_NONE);

   /* Take the space by hand, because iris_get_command_space() would call
    * iris_perf_before_command() and so re-enter the counter code that called
    * us.
    */
   iris_require_command_space(batch, size_B);
   uint32_t *commands = batch->map_next;
   batch->map_next = (uint8_t *)commands + size_B;
   oa_snapshot_emit(device, snapshot, report_id, commands, pinned_address,
                    (void *)memory);
   return (uintptr_t)commands;
}

/* Returns a value that identifies the present end of the batch: the CPU pointer
 * to where its next command will go. When a batch buffer is full iris chains to
 * another, and all stay mapped until submission, so the pointer is unique and
 * stays valid.
 */
static uintptr_t
position(struct oa_driver *driver, enum oa_batch_slot slot)
{
   return (uintptr_t)batch_of(driver, slot)->map_next;
}

static uint32_t *
commands_at(struct oa_driver *driver, enum oa_batch_slot slot,
            uintptr_t pointer)
{
   return (uint32_t *)pointer;
}

static bool
is_skipped(struct oa_driver *driver, enum oa_batch_slot slot)
{
   return batch_of(driver, slot)->noop_enabled;
}

/* Flushes each batch that lacks room for commands_B bytes and one draw. iris
 * itself makes this check before each draw. Without our own check, a program
 * that runs many performance monitors with no draw between them would grow one
 * batch without limit.
 */
static void
make_room(struct oa_driver *driver, uint32_t commands_B)
{
   for (enum oa_batch_slot slot = 0; slot < OA_SLOT_COUNT; slot++)
      iris_batch_maybe_flush(batch_of(driver, slot), commands_B + DRAW_ROOM_B);
}

static void
submit(struct oa_driver *driver, enum oa_batch_slot slot)
{
   iris_batch_flush(batch_of(driver, slot));
}

static void
run_after(struct oa_driver *driver, enum oa_batch_slot slot,
          enum oa_batch_slot earlier_slot)
{
   const struct iris_fine_fence *last =
      batch_of(driver, earlier_slot)->last_fence;

   if (!iris_fine_fence_signaled(last))
      iris_batch_add_syncobj(batch_of(driver, slot), last->syncobj,
                             IRIS_BATCH_FENCE_WAIT);
}

static void
arm(struct oa_driver *driver, enum oa_batch_slot slot, bool armed)
{
   batch_of(driver, slot)->perf_snapshot_due = armed;
}

static uint32_t
context_id(struct oa_driver *driver)
{
   return batch_of(driver, OA_SLOT_RENDER)->i915.ctx_id;
}

const struct oa_driver_ops iris_perf_ops = {
   .fences.wait = wait_fence,
   .fences.release = release_fence,
   .fences.wait_for_render_slot = wait_for_render_slot,
   .free_memory = free_memory,
   .allocate_memory = allocate_memory,
   .reference_fence = reference_fence,
   .emit = emit,
   .position = position,
   .commands_at = commands_at,
   .is_skipped = is_skipped,
   .make_room = make_room,
   .submit = submit,
   .run_after = run_after,
   .arm = arm,
   .context_id = context_id,
};

void
iris_perf_before_command(struct iris_batch *batch)
{
   batch->perf_snapshot_due = false;
   oa_context_before_command(batch->ice->perf->core,
                             (enum oa_batch_slot)batch->name);
}

void
iris_perf_before_submit(struct iris_batch *batch)
{
   batch->perf_snapshot_due = false;
   if (batch->name != IRIS_BATCH_BLITTER)
      oa_pipe_before_submit(&batch->ice->ctx, (enum oa_batch_slot)batch->name);
}

void
iris_perf_after_submit(struct iris_batch *batch)
{
   if (batch->name != IRIS_BATCH_BLITTER)
      oa_pipe_after_submit(&batch->ice->ctx, (enum oa_batch_slot)batch->name);
}

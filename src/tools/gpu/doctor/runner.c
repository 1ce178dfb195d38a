/* SPDX-License-Identifier: MIT */

#include "runner.h"

#include <i915_drm.h>
#include <intel_bufmgr.h>
#include <xf86drm.h>

/* The batch size that libdrm is told to expect. It matters only because libdrm
 * derives from it the most relocations that a batch may have: about one for
 * each 8 bytes.
 */
#define RELOCATIONS_B 16384

#define MEMORY_ADDRESS 0x40000000
#define OTHER_ADDRESS  0x40100000

/* How long to wait for a batch. This is longer than the kernel takes to detect
 * a hang and reset the GPU. If we gave up sooner, we might turn the counters
 * off while a command that reads them is still queued, and that could hang the
 * GPU.
 */
#define WAIT_NS (30 * NS_PER_S)

#define MI_ARB_CHECK          0x02800000
#define MI_BATCH_BUFFER_END   0x05000000
#define MI_STORE_REGISTER_MEM 0x12000000
#define MI_REPORT_PERF_COUNT  0x14000000
#define PIPE_CONTROL          0x7a000000

#define STALL_AT_SCOREBOARD (1u << 1)
#define WRITE_TIMESTAMP     (3u << 14)
#define STALL_COMMANDS      (1u << 20)

/* On Gen4 and Gen5, this flag makes PIPE_CONTROL write through the global
 * address space. It goes into the low bits of the address, and not into the
 * command's header.
 */
#define GEN4_POST_SYNC_GTT (1u << 2)

#define GEN4_STORE_GTT (1u << 22)

#define ANY_REPORT_ID 0xd0c

struct runner {
   unsigned generation_x10;
   int drm_fd;
   drm_intel_bufmgr *manager;
   drm_intel_context *context;
   drm_intel_bo *memory_bo;
   drm_intel_bo *other_bo;
   bool broken;

   GArray *commands; /* The batch being built, as uint32_t elements. */
   /* The batch's relocations, as struct crocus_perf_relocation elements. */
   GArray *relocations;
   uint64_t memory[RUNNER_MEMORY_B / 8];
};

/* Allocates a GPU buffer. On Gen12 the kernel refuses relocations (patching of
 * buffer addresses in a batch), so there the buffer gets the fixed GPU address
 * pinned_address. Callers can still call drm_intel_bo_emit_reloc() for it on
 * every GPU: for a buffer with a fixed address, libdrm then only notes that the
 * batch uses the buffer.
 */
static drm_intel_bo *
allocate(struct runner *runner, const char *name, uint64_t pinned_address)
{
   drm_intel_bo *bo =
      drm_intel_bo_alloc(runner->manager, name, RUNNER_MEMORY_B, 0);
   if (bo && runner->generation_x10 >= 120 &&
       drm_intel_bo_set_softpin_offset(bo, pinned_address)) {
      drm_intel_bo_unreference(bo);
      return NULL;
   }
   return bo;
}

struct runner *
runner_create(const struct crocus_perf_device_info *info)
{
   struct runner *runner = g_new0(struct runner, 1);

   runner->generation_x10 = info->generation_x10;
   runner->drm_fd = info->drm_fd;
   runner->commands = g_array_new(false, true, sizeof(uint32_t));
   runner->relocations =
      g_array_new(false, true, sizeof(struct crocus_perf_relocation));
   runner->manager = drm_intel_bufmgr_gem_init(info->drm_fd, RELOCATIONS_B);
   if (runner->manager) {
      runner->memory_bo = allocate(runner, "results", MEMORY_ADDRESS);
      runner->other_bo = allocate(runner, "other context", OTHER_ADDRESS);
      if (info->generation_x10 >= 60)
         runner->context = drm_intel_gem_context_create(runner->manager);
   }
   if (!runner->memory_bo || !runner->other_bo ||
       (info->generation_x10 >= 60 && !runner->context)) {
      runner_destroy(runner);
      return NULL;
   }
   return runner;
}

void
runner_destroy(struct runner *runner)
{
   drm_intel_gem_context_destroy(runner->context);
   drm_intel_bo_unreference(runner->other_bo);
   drm_intel_bo_unreference(runner->memory_bo);
   if (runner->manager)
      drm_intel_bufmgr_destroy(runner->manager);
   g_array_unref(runner->relocations);
   g_array_unref(runner->commands);
   g_free(runner);
}

uint32_t
runner_context_id(const struct runner *runner)
{
   uint32_t id = 0;
   drm_intel_gem_context_get_id(runner->context, &id);
   return id;
}

uint32_t *
runner_memory(struct runner *runner, size_t offset_B)
{
   return (uint32_t *)((char *)runner->memory + offset_B);
}

static void
put(struct runner *runner, uint32_t dword)
{
   g_array_append_val(runner->commands, dword);
}

static unsigned
address_dw(const struct runner *runner)
{
   return runner->generation_x10 >= 80 ? 2 : 1;
}

static void
put_address(struct runner *runner, const drm_intel_bo *target, size_t offset_B)
{
   const uint64_t presumed = target->offset64 + offset_B;
   const struct crocus_perf_relocation relocation = {4 * runner->commands->len,
                                                     offset_B};

   g_array_append_val(runner->relocations, relocation);
   for (unsigned i = 0; i < address_dw(runner); i++)
      put(runner, presumed >> 32 * i);
}

void
runner_idle(struct runner *runner, unsigned dwords)
{
   /* Growing the array appends zeroes, and a zero dword is the command MI_NOOP.
    */
   g_array_set_size(runner->commands, runner->commands->len + dwords);
}

void
runner_allow_preemption(struct runner *runner)
{
   put(runner, MI_ARB_CHECK);
}

void
runner_store_timestamp(struct runner *runner, size_t offset_B)
{
   g_assert(runner->generation_x10 < 60);
   put(runner, PIPE_CONTROL | WRITE_TIMESTAMP | 2);
   put_address(runner, runner->memory_bo, offset_B | GEN4_POST_SYNC_GTT);
   runner_idle(runner, 2);
}

void
runner_store_register(struct runner *runner, uint32_t address, size_t offset_B)
{
   put(runner, MI_STORE_REGISTER_MEM | address_dw(runner) |
                  (runner->generation_x10 < 60 ? GEN4_STORE_GTT : 0));
   put(runner, address);
   put_address(runner, runner->memory_bo, offset_B);
}

void
runner_store_report(struct runner *runner, size_t offset_B)
{
   put(runner, PIPE_CONTROL | (2 + address_dw(runner)));
   put(runner, STALL_COMMANDS | STALL_AT_SCOREBOARD);
   runner_idle(runner, 2 + address_dw(runner));

   *runner_memory(runner, offset_B) = 0;
   put(runner, MI_REPORT_PERF_COUNT | address_dw(runner));
   put_address(runner, runner->memory_bo, offset_B);
   put(runner, ANY_REPORT_ID);
}

static struct crocus_perf_relocation *
relocation_at(const struct runner *runner, unsigned index)
{
   return &g_array_index(runner->relocations, struct crocus_perf_relocation,
                         index);
}

static void
put_query_commands(struct runner *runner, struct crocus_perf_query *query,
                   size_t offset_B, bool begin)
{
   const struct crocus_perf_query_info *info = crocus_perf_query_info(query);
   const size_t size_B = begin ? info->begin_commands_B : info->end_commands_B;
   const size_t count =
      begin ? info->begin_relocation_count : info->end_relocation_count;
   const unsigned first_dw = runner->commands->len;
   const unsigned first_relocation = runner->relocations->len;

   runner_idle(runner, size_B / 4);
   g_array_set_size(runner->relocations, first_relocation + count);

   const struct crocus_perf_target target = {
      .struct_B = sizeof(target),
      .commands = &g_array_index(runner->commands, uint32_t, first_dw),
      .commands_B = size_B,
      .memory = runner_memory(runner, offset_B),
      .memory_B = RUNNER_MEMORY_B - offset_B,
      .memory_address = runner->memory_bo->offset64 + offset_B,
      .relocations = relocation_at(runner, first_relocation),
      .relocation_capacity = count,
   };
   if ((begin ? crocus_perf_query_write_begin
              : crocus_perf_query_write_end)(query, &target))
      runner->broken = true;

   for (size_t i = 0; i < count; i++) {
      target.relocations[i].command_offset_B += 4 * first_dw;
      target.relocations[i].memory_offset_B += offset_B;
   }
}

void
runner_begin(struct runner *runner, struct crocus_perf_query *query,
             size_t offset_B)
{
   put_query_commands(runner, query, offset_B, true);
}

void
runner_end(struct runner *runner, struct crocus_perf_query *query,
           size_t offset_B)
{
   put_query_commands(runner, query, offset_B, false);
}

/* Submits the commands collected so far as a batch, without waiting for it.
 * `target` is the buffer to which they write their results. Returns the buffer
 * that holds the batch, or NULL on failure.
 */
static drm_intel_bo *
submit(struct runner *runner, drm_intel_bo *target, enum runner_context context)
{
   put(runner, MI_BATCH_BUFFER_END);
   runner_idle(runner, runner->commands->len % 2);

   const size_t size_B = 4 * runner->commands->len;
   drm_intel_bo *batch =
      drm_intel_bo_alloc(runner->manager, "batch", size_B, 0);
   bool ok = batch && !runner->broken;

   for (unsigned i = 0; ok && i < runner->relocations->len; i++) {
      const struct crocus_perf_relocation *relocation =
         relocation_at(runner, i);
      ok = !drm_intel_bo_emit_reloc(batch, relocation->command_offset_B, target,
                                    relocation->memory_offset_B,
                                    I915_GEM_DOMAIN_INSTRUCTION,
                                    I915_GEM_DOMAIN_INSTRUCTION);
   }
   ok = ok && !drm_intel_bo_subdata(batch, 0, size_B, runner->commands->data) &&
        !drm_intel_gem_bo_context_exec(
           batch, context == RUNNER_OWN ? runner->context : NULL, size_B,
           I915_EXEC_RENDER);

   g_array_set_size(runner->commands, 0);
   g_array_set_size(runner->relocations, 0);
   if (ok)
      return batch;
   drm_intel_bo_unreference(batch);
   return NULL;
}

static void
finish(struct runner *runner, drm_intel_bo *batch, drm_intel_bo *target,
       void *copy, size_t size_B)
{
   if (!batch || drm_intel_gem_bo_wait(batch, WAIT_NS) ||
       drm_intel_bo_get_subdata(target, 0, size_B, copy))
      runner->broken = true;
   drm_intel_bo_unreference(batch);
}

static drm_intel_bo *
start(struct runner *runner, enum runner_context context)
{
   if (!runner->broken && drm_intel_bo_subdata(runner->memory_bo, 0,
                                               RUNNER_MEMORY_B, runner->memory))
      runner->broken = true;
   return submit(runner, runner->memory_bo, context);
}

bool
runner_run(struct runner *runner, enum runner_context context)
{
   finish(runner, start(runner, context), runner->memory_bo, runner->memory,
          RUNNER_MEMORY_B);
   return !runner->broken;
}

/* Sets the scheduling priority of the context that runs the test batches, so
 * that a batch of another context can preempt them. Lowering it below the
 * default needs no privilege. Failure is ignored: on a kernel without
 * priorities, the preemption still happens when the time slice ends.
 */
static void
set_own_priority(struct runner *runner, int priority)
{
   struct drm_i915_gem_context_param request = {
      .ctx_id = runner_context_id(runner),
      .param = I915_CONTEXT_PARAM_PRIORITY,
      .value = priority,
   };
   drmIoctl(runner->drm_fd, DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &request);
}

bool
runner_run_preempted(struct runner *runner, uint32_t *other_ticks)
{
   set_own_priority(runner, I915_CONTEXT_MIN_USER_PRIORITY);
   drm_intel_bo *own = start(runner, RUNNER_OWN);

   /* The second batch writes to a separate buffer. If the two shared one, the
    * kernel would make the second wait for the first instead of preempting it.
    */
   put(runner, MI_STORE_REGISTER_MEM | address_dw(runner));
   put(runner, TIMESTAMP_REGISTER);
   put_address(runner, runner->other_bo, 0);
   drm_intel_bo *other = submit(runner, runner->other_bo, RUNNER_OTHER);

   finish(runner, own, runner->memory_bo, runner->memory, RUNNER_MEMORY_B);
   finish(runner, other, runner->other_bo, other_ticks, sizeof(*other_ticks));
   set_own_priority(runner, I915_CONTEXT_DEFAULT_PRIORITY);
   return !runner->broken;
}

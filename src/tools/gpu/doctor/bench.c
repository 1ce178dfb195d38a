/* SPDX-License-Identifier: MIT */

#include "bench.h"

#include <i915_drm.h>
#include <intel_bufmgr.h>
#include <xf86drm.h>

/* libdrm allows a batch one relocation for each 8 of these bytes. */
#define RELOCATIONS_B 16384

#define MEMORY_ADDRESS 0x40000000
#define RIVAL_ADDRESS  0x40100000

/* Outlasts the kernel's hang check, so that no report command is still queued
 * when the stream closes.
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
#define GEN4_POST_SYNC_GTT  (1u << 2) /* in the address */
#define GEN4_STORE_GTT      (1u << 22)

#define ANY_REPORT_ID 0xd0c

struct bench {
   unsigned generation_x10;
   int drm_fd;
   drm_intel_bufmgr *manager;
   drm_intel_context *context;
   drm_intel_bo *memory_bo;
   drm_intel_bo *rival_bo;
   bool broken;

   GArray *commands;    /* uint32_t */
   GArray *relocations; /* struct crocus_perf_relocation */
   uint64_t memory[BENCH_MEMORY_B / 8];
};

/* Gen12's kernel refuses relocations. For a pinned buffer, libdrm takes one as
 * no more than a sign that the batch uses it.
 */
static drm_intel_bo *
allocate(struct bench *bench, const char *name, uint64_t pinned_address)
{
   drm_intel_bo *bo =
      drm_intel_bo_alloc(bench->manager, name, BENCH_MEMORY_B, 0);
   if (bo && bench->generation_x10 >= 120 &&
       drm_intel_bo_set_softpin_offset(bo, pinned_address)) {
      drm_intel_bo_unreference(bo);
      return NULL;
   }
   return bo;
}

struct bench *
bench_create(const struct crocus_perf_device_info *info)
{
   struct bench *bench = g_new0(struct bench, 1);

   bench->generation_x10 = info->generation_x10;
   bench->drm_fd = info->drm_fd;
   bench->commands = g_array_new(false, true, sizeof(uint32_t));
   bench->relocations =
      g_array_new(false, true, sizeof(struct crocus_perf_relocation));
   bench->manager = drm_intel_bufmgr_gem_init(info->drm_fd, RELOCATIONS_B);
   if (bench->manager) {
      bench->memory_bo = allocate(bench, "results", MEMORY_ADDRESS);
      bench->rival_bo = allocate(bench, "rival", RIVAL_ADDRESS);
      if (info->generation_x10 >= 60)
         bench->context = drm_intel_gem_context_create(bench->manager);
   }
   if (!bench->memory_bo || !bench->rival_bo ||
       (info->generation_x10 >= 60 && !bench->context)) {
      bench_destroy(bench);
      return NULL;
   }
   return bench;
}

void
bench_destroy(struct bench *bench)
{
   drm_intel_gem_context_destroy(bench->context);
   drm_intel_bo_unreference(bench->rival_bo);
   drm_intel_bo_unreference(bench->memory_bo);
   if (bench->manager)
      drm_intel_bufmgr_destroy(bench->manager);
   g_array_unref(bench->relocations);
   g_array_unref(bench->commands);
   g_free(bench);
}

uint32_t
bench_context_id(const struct bench *bench)
{
   uint32_t id = 0;
   drm_intel_gem_context_get_id(bench->context, &id);
   return id;
}

uint32_t *
bench_memory(struct bench *bench, size_t offset_B)
{
   return (uint32_t *)((char *)bench->memory + offset_B);
}

static void
put(struct bench *bench, uint32_t dword)
{
   g_array_append_val(bench->commands, dword);
}

static unsigned
address_dw(const struct bench *bench)
{
   return bench->generation_x10 >= 80 ? 2 : 1;
}

static void
put_address(struct bench *bench, const drm_intel_bo *target, size_t offset_B)
{
   const uint64_t presumed = target->offset64 + offset_B;
   const struct crocus_perf_relocation relocation = {4 * bench->commands->len,
                                                     offset_B};

   g_array_append_val(bench->relocations, relocation);
   for (unsigned i = 0; i < address_dw(bench); i++)
      put(bench, presumed >> 32 * i);
}

void
bench_idle(struct bench *bench, unsigned dwords)
{
   /* The array is cleared as it grows, and MI_NOOP is 0. */
   g_array_set_size(bench->commands, bench->commands->len + dwords);
}

void
bench_allow_preemption(struct bench *bench)
{
   put(bench, MI_ARB_CHECK);
}

void
bench_store_timestamp(struct bench *bench, size_t offset_B)
{
   g_assert(bench->generation_x10 < 60);
   put(bench, PIPE_CONTROL | WRITE_TIMESTAMP | 2);
   put_address(bench, bench->memory_bo, offset_B | GEN4_POST_SYNC_GTT);
   bench_idle(bench, 2);
}

void
bench_store_register(struct bench *bench, uint32_t address, size_t offset_B)
{
   put(bench, MI_STORE_REGISTER_MEM | address_dw(bench) |
                 (bench->generation_x10 < 60 ? GEN4_STORE_GTT : 0));
   put(bench, address);
   put_address(bench, bench->memory_bo, offset_B);
}

void
bench_store_report(struct bench *bench, size_t offset_B)
{
   put(bench, PIPE_CONTROL | (2 + address_dw(bench)));
   put(bench, STALL_COMMANDS | STALL_AT_SCOREBOARD);
   bench_idle(bench, 2 + address_dw(bench));

   *bench_memory(bench, offset_B) = 0;
   put(bench, MI_REPORT_PERF_COUNT | address_dw(bench));
   put_address(bench, bench->memory_bo, offset_B);
   put(bench, ANY_REPORT_ID);
}

static struct crocus_perf_relocation *
relocation_at(const struct bench *bench, unsigned index)
{
   return &g_array_index(bench->relocations, struct crocus_perf_relocation,
                         index);
}

static void
put_bracket_end(struct bench *bench, struct crocus_perf_query *query,
                size_t offset_B, bool begin)
{
   const struct crocus_perf_query_info *info = crocus_perf_query_info(query);
   const size_t size_B = begin ? info->begin_commands_B : info->end_commands_B;
   const size_t count =
      begin ? info->begin_relocation_count : info->end_relocation_count;
   const unsigned first_dw = bench->commands->len;
   const unsigned first_relocation = bench->relocations->len;

   bench_idle(bench, size_B / 4);
   g_array_set_size(bench->relocations, first_relocation + count);

   const struct crocus_perf_target target = {
      .struct_B = sizeof(target),
      .commands = &g_array_index(bench->commands, uint32_t, first_dw),
      .commands_B = size_B,
      .memory = bench_memory(bench, offset_B),
      .memory_B = BENCH_MEMORY_B - offset_B,
      .memory_address = bench->memory_bo->offset64 + offset_B,
      .relocations = relocation_at(bench, first_relocation),
      .relocation_capacity = count,
   };
   if ((begin ? crocus_perf_query_write_begin
              : crocus_perf_query_write_end)(query, &target))
      bench->broken = true;

   for (size_t i = 0; i < count; i++) {
      target.relocations[i].command_offset_B += 4 * first_dw;
      target.relocations[i].memory_offset_B += offset_B;
   }
}

void
bench_begin(struct bench *bench, struct crocus_perf_query *query,
            size_t offset_B)
{
   put_bracket_end(bench, query, offset_B, true);
}

void
bench_end(struct bench *bench, struct crocus_perf_query *query, size_t offset_B)
{
   put_bracket_end(bench, query, offset_B, false);
}

/* Starts the commands so far, which write to the target. Returns their batch,
 * or NULL.
 */
static drm_intel_bo *
submit(struct bench *bench, drm_intel_bo *target, enum bench_context context)
{
   put(bench, MI_BATCH_BUFFER_END);
   bench_idle(bench, bench->commands->len % 2);

   const size_t size_B = 4 * bench->commands->len;
   drm_intel_bo *batch = drm_intel_bo_alloc(bench->manager, "batch", size_B, 0);
   bool sound = batch && !bench->broken;

   for (unsigned i = 0; sound && i < bench->relocations->len; i++) {
      const struct crocus_perf_relocation *relocation = relocation_at(bench, i);
      sound = !drm_intel_bo_emit_reloc(batch, relocation->command_offset_B,
                                       target, relocation->memory_offset_B,
                                       I915_GEM_DOMAIN_INSTRUCTION,
                                       I915_GEM_DOMAIN_INSTRUCTION);
   }
   sound = sound &&
           !drm_intel_bo_subdata(batch, 0, size_B, bench->commands->data) &&
           !drm_intel_gem_bo_context_exec(
              batch, context == BENCH_OWN ? bench->context : NULL, size_B,
              I915_EXEC_RENDER);

   g_array_set_size(bench->commands, 0);
   g_array_set_size(bench->relocations, 0);
   if (sound)
      return batch;
   drm_intel_bo_unreference(batch);
   return NULL;
}

static void
finish(struct bench *bench, drm_intel_bo *batch, drm_intel_bo *target,
       void *copy, size_t size_B)
{
   if (!batch || drm_intel_gem_bo_wait(batch, WAIT_NS) ||
       drm_intel_bo_get_subdata(target, 0, size_B, copy))
      bench->broken = true;
   drm_intel_bo_unreference(batch);
}

static drm_intel_bo *
start(struct bench *bench, enum bench_context context)
{
   if (!bench->broken &&
       drm_intel_bo_subdata(bench->memory_bo, 0, BENCH_MEMORY_B, bench->memory))
      bench->broken = true;
   return submit(bench, bench->memory_bo, context);
}

bool
bench_run(struct bench *bench, enum bench_context context)
{
   finish(bench, start(bench, context), bench->memory_bo, bench->memory,
          BENCH_MEMORY_B);
   return !bench->broken;
}

/* Anyone may go below the default. A kernel without priorities refuses, and
 * then the rival waits for the end of a time slice.
 */
static void
set_own_priority(struct bench *bench, int priority)
{
   struct drm_i915_gem_context_param request = {
      .ctx_id = bench_context_id(bench),
      .param = I915_CONTEXT_PARAM_PRIORITY,
      .value = priority,
   };
   drmIoctl(bench->drm_fd, DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &request);
}

bool
bench_run_with_rival(struct bench *bench, uint32_t *rival_ticks)
{
   set_own_priority(bench, I915_CONTEXT_MIN_USER_PRIORITY);
   drm_intel_bo *own = start(bench, BENCH_OWN);

   /* Into memory of its own, or the kernel would make it wait for ours. */
   put(bench, MI_STORE_REGISTER_MEM | address_dw(bench));
   put(bench, TIMESTAMP_REGISTER);
   put_address(bench, bench->rival_bo, 0);
   drm_intel_bo *rival = submit(bench, bench->rival_bo, BENCH_OTHER);

   finish(bench, own, bench->memory_bo, bench->memory, BENCH_MEMORY_B);
   finish(bench, rival, bench->rival_bo, rival_ticks, sizeof(*rival_ticks));
   set_own_priority(bench, I915_CONTEXT_DEFAULT_PRIORITY);
   return !bench->broken;
}

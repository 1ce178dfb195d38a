/* SPDX-License-Identifier: MIT */

#include "bench.h"

#include <i915_drm.h>
#include <intel_bufmgr.h>

#define BATCH_DW        32768
#define MAX_RELOCATIONS 64

/* Outlasts the kernel's hang check, so that no report command is still queued
 * when the stream closes.
 */
#define WAIT_NS (30 * NS_PER_S)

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
   drm_intel_bufmgr *manager;
   drm_intel_context *context;
   drm_intel_bo *memory_bo;
   bool broken;

   uint32_t commands[BATCH_DW];
   size_t used_dw;
   struct crocus_perf_relocation relocations[MAX_RELOCATIONS];
   size_t relocation_count;
   uint64_t memory[BENCH_MEMORY_B / 8];
};

struct bench *
bench_create(const struct crocus_perf_device_info *info)
{
   struct bench *bench = g_new0(struct bench, 1);

   bench->generation_x10 = info->generation_x10;
   bench->manager =
      drm_intel_bufmgr_gem_init(info->drm_fd, sizeof(bench->commands));
   if (bench->manager) {
      bench->memory_bo =
         drm_intel_bo_alloc(bench->manager, "results", BENCH_MEMORY_B, 0);
      if (info->generation_x10 >= 60)
         bench->context = drm_intel_gem_context_create(bench->manager);
   }
   if (!bench->memory_bo || (info->generation_x10 >= 60 && !bench->context)) {
      bench_destroy(bench);
      return NULL;
   }
   return bench;
}

void
bench_destroy(struct bench *bench)
{
   drm_intel_gem_context_destroy(bench->context);
   drm_intel_bo_unreference(bench->memory_bo);
   if (bench->manager)
      drm_intel_bufmgr_destroy(bench->manager);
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
   g_assert(bench->used_dw < BATCH_DW);
   bench->commands[bench->used_dw++] = dword;
}

static unsigned
address_dw(const struct bench *bench)
{
   return bench->generation_x10 >= 80 ? 2 : 1;
}

static void
put_address(struct bench *bench, size_t offset_B)
{
   const uint64_t presumed = bench->memory_bo->offset64 + offset_B;

   g_assert(bench->relocation_count < MAX_RELOCATIONS);
   bench->relocations[bench->relocation_count++] =
      (struct crocus_perf_relocation){4 * bench->used_dw, offset_B};
   for (unsigned i = 0; i < address_dw(bench); i++)
      put(bench, presumed >> 32 * i);
}

void
bench_idle(struct bench *bench, unsigned dwords)
{
   while (dwords--)
      put(bench, 0);
}

void
bench_store_timestamp(struct bench *bench, size_t offset_B)
{
   g_assert(bench->generation_x10 < 60);
   put(bench, PIPE_CONTROL | WRITE_TIMESTAMP | 2);
   put_address(bench, offset_B | GEN4_POST_SYNC_GTT);
   bench_idle(bench, 2);
}

void
bench_store_register(struct bench *bench, uint32_t address, size_t offset_B)
{
   put(bench, MI_STORE_REGISTER_MEM | address_dw(bench) |
                 (bench->generation_x10 < 60 ? GEN4_STORE_GTT : 0));
   put(bench, address);
   put_address(bench, offset_B);
}

void
bench_store_report(struct bench *bench, size_t offset_B)
{
   put(bench, PIPE_CONTROL | (2 + address_dw(bench)));
   put(bench, STALL_COMMANDS | STALL_AT_SCOREBOARD);
   bench_idle(bench, 2 + address_dw(bench));

   *bench_memory(bench, offset_B) = 0;
   put(bench, MI_REPORT_PERF_COUNT | address_dw(bench));
   put_address(bench, offset_B);
   put(bench, ANY_REPORT_ID);
}

static void
put_bracket_end(struct bench *bench, struct crocus_perf_query *query,
                size_t offset_B, bool begin)
{
   const struct crocus_perf_query_info *info = crocus_perf_query_info(query);
   const struct crocus_perf_target target = {
      .struct_B = sizeof(target),
      .commands = &bench->commands[bench->used_dw],
      .commands_B = 4 * (BATCH_DW - bench->used_dw),
      .memory = bench_memory(bench, offset_B),
      .memory_B = BENCH_MEMORY_B - offset_B,
      .memory_address = bench->memory_bo->offset64 + offset_B,
      .relocations = &bench->relocations[bench->relocation_count],
      .relocation_capacity = MAX_RELOCATIONS - bench->relocation_count,
   };
   if ((begin ? crocus_perf_query_write_begin
              : crocus_perf_query_write_end)(query, &target)) {
      bench->broken = true;
      return;
   }

   const size_t count =
      begin ? info->begin_relocation_count : info->end_relocation_count;
   for (size_t i = 0; i < count; i++) {
      target.relocations[i].command_offset_B += 4 * bench->used_dw;
      target.relocations[i].memory_offset_B += offset_B;
   }
   bench->relocation_count += count;
   bench->used_dw +=
      (begin ? info->begin_commands_B : info->end_commands_B) / 4;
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

static bool
submit(struct bench *bench, drm_intel_bo *batch, enum bench_context context)
{
   const size_t size_B = 4 * bench->used_dw;

   for (size_t i = 0; i < bench->relocation_count; i++) {
      if (drm_intel_bo_emit_reloc(
             batch, bench->relocations[i].command_offset_B, bench->memory_bo,
             bench->relocations[i].memory_offset_B, I915_GEM_DOMAIN_INSTRUCTION,
             I915_GEM_DOMAIN_INSTRUCTION))
         return false;
   }
   return !drm_intel_bo_subdata(batch, 0, size_B, bench->commands) &&
          !drm_intel_bo_subdata(bench->memory_bo, 0, BENCH_MEMORY_B,
                                bench->memory) &&
          !drm_intel_gem_bo_context_exec(
             batch, context == BENCH_OWN ? bench->context : NULL, size_B,
             I915_EXEC_RENDER) &&
          !drm_intel_gem_bo_wait(batch, WAIT_NS) &&
          !drm_intel_bo_get_subdata(bench->memory_bo, 0, BENCH_MEMORY_B,
                                    bench->memory);
}

bool
bench_run(struct bench *bench, enum bench_context context)
{
   put(bench, MI_BATCH_BUFFER_END);
   bench_idle(bench, bench->used_dw % 2);

   drm_intel_bo *batch =
      drm_intel_bo_alloc(bench->manager, "batch", 4 * bench->used_dw, 0);
   bench->broken = bench->broken || !batch || !submit(bench, batch, context);
   drm_intel_bo_unreference(batch);

   bench->used_dw = bench->relocation_count = 0;
   return !bench->broken;
}

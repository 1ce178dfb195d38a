/* SPDX-License-Identifier: MIT */

/*
 * Measures a batch that is built by hand and submitted with libdrm_intel.
 *
 *    cc measured_batch.c $(pkg-config --cflags --libs crocus-perf libdrm_intel)
 *    ./a.out [COUNTER]...
 *
 * The work is a run of stores; a runtime would put its dispatch there.
 */

#include <crocus-perf.h>
#include <i915_drm.h>
#include <intel_bufmgr.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define BATCH_B         65536
#define STORES          1024
#define MAX_COUNTERS    64
#define MAX_RELOCATIONS 256

/* Any two addresses that keep the buffers apart. */
#define FILLED_ADDRESS  0x40000000
#define BRACKET_ADDRESS 0x40100000

#define MI_STORE_DATA_IMM   0x10000002
#define MI_BATCH_BUFFER_END 0x05000000

struct batch {
   drm_intel_bo *bo;
   size_t used_B;
};

static void
check(enum crocus_perf_status status)
{
   if (status != CROCUS_PERF_OK) {
      fprintf(stderr, "measured_batch: %s\n", crocus_perf_last_error());
      exit(EXIT_FAILURE);
   }
}

static void
require(bool success, const char *what)
{
   if (!success) {
      fprintf(stderr, "measured_batch: cannot %s\n", what);
      exit(EXIT_FAILURE);
   }
}

static void
put(struct batch *batch, uint32_t dword)
{
   ((uint32_t *)batch->bo->virtual)[batch->used_B / 4] = dword;
   batch->used_B += 4;
}

static void
relocate(struct batch *batch, size_t at_B, drm_intel_bo *target,
         size_t offset_B)
{
   require(drm_intel_bo_emit_reloc(batch->bo, at_B, target, offset_B,
                                   I915_GEM_DOMAIN_INSTRUCTION,
                                   I915_GEM_DOMAIN_INSTRUCTION) == 0,
           "add a relocation");
}

static void
put_work(struct batch *batch, drm_intel_bo *filled, bool gen8)
{
   for (uint32_t i = 0; i < STORES; i++) {
      const uint64_t address = filled->offset64 + 4 * i;

      put(batch, MI_STORE_DATA_IMM);
      if (!gen8)
         put(batch, 0);
      relocate(batch, batch->used_B, filled, 4 * i);
      put(batch, address);
      if (gen8)
         put(batch, address >> 32);
      put(batch, i);
   }
}

/* The library writes the commands; we pass its relocations on to libdrm. */
static void
put_bracket(struct batch *batch, struct crocus_perf_query *query,
            drm_intel_bo *memory, bool begin)
{
   const struct crocus_perf_query_info *info = crocus_perf_query_info(query);
   struct crocus_perf_relocation relocations[MAX_RELOCATIONS];
   const struct crocus_perf_target target = {
      .struct_B = sizeof(target),
      .commands = (char *)batch->bo->virtual + batch->used_B,
      .commands_B = BATCH_B - batch->used_B,
      .memory = memory->virtual,
      .memory_B = memory->size,
      .memory_address = memory->offset64,
      .relocations = relocations,
      .relocation_capacity = MAX_RELOCATIONS,
   };
   check(begin ? crocus_perf_query_write_begin(query, &target)
               : crocus_perf_query_write_end(query, &target));

   const size_t count =
      begin ? info->begin_relocation_count : info->end_relocation_count;
   for (size_t i = 0; i < count; i++) {
      relocate(batch, batch->used_B + relocations[i].command_offset_B, memory,
               relocations[i].memory_offset_B);
   }
   batch->used_B += begin ? info->begin_commands_B : info->end_commands_B;
}

static void
measure(const struct crocus_perf_device_info *gpu,
        struct crocus_perf_query *query, union crocus_perf_value *values)
{
   drm_intel_bufmgr *manager = drm_intel_bufmgr_gem_init(gpu->drm_fd, BATCH_B);
   require(manager != NULL, "start libdrm_intel");

   drm_intel_context *context = drm_intel_gem_context_create(manager);
   struct batch batch = {.bo =
                            drm_intel_bo_alloc(manager, "batch", BATCH_B, 0)};
   drm_intel_bo *filled = drm_intel_bo_alloc(manager, "filled", 4 * STORES, 0);
   drm_intel_bo *memory = drm_intel_bo_alloc(
      manager, "bracket", crocus_perf_query_info(query)->memory_B, 0);
   uint32_t context_id = 0;
   require(batch.bo && filled && memory &&
              drm_intel_gem_context_get_id(context, &context_id) == 0 &&
              drm_intel_bo_map(batch.bo, true) == 0 &&
              drm_intel_bo_map(memory, true) == 0,
           "allocate buffers and a context");

   /* Gen12's kernel refuses relocations. For a pinned buffer, libdrm takes one
    * as no more than a sign that the batch uses it.
    */
   if (gpu->generation_x10 >= 120)
      require(drm_intel_bo_set_softpin_offset(filled, FILLED_ADDRESS) == 0 &&
                 drm_intel_bo_set_softpin_offset(memory, BRACKET_ADDRESS) == 0,
              "pin the buffers");

   check(crocus_perf_query_enable(query, context_id));
   put_bracket(&batch, query, memory, true);
   put_work(&batch, filled, gpu->generation_x10 >= 80);
   put_bracket(&batch, query, memory, false);
   put(&batch, MI_BATCH_BUFFER_END);
   if (batch.used_B % 8)
      put(&batch, 0);

   drm_intel_bo_unmap(memory);
   drm_intel_bo_unmap(batch.bo);
   require(drm_intel_gem_bo_context_exec(batch.bo, context, batch.used_B,
                                         I915_EXEC_RENDER) == 0,
           "submit the batch");

   /* Mapping makes the GPU's writes visible to the CPU, but would not wait for
    * those to a pinned buffer.
    */
   drm_intel_bo_wait_rendering(batch.bo);
   require(drm_intel_bo_map(memory, false) == 0, "map the results");
   check(crocus_perf_query_read(
      query, memory->virtual, CROCUS_PERF_READ_FINISHED, values, MAX_COUNTERS));
   check(crocus_perf_query_disable(query));

   drm_intel_bo_unmap(memory);
   drm_intel_bo_unreference(memory);
   drm_intel_bo_unreference(filled);
   drm_intel_bo_unreference(batch.bo);
   drm_intel_gem_context_destroy(context);
   drm_intel_bufmgr_destroy(manager);
}

int
main(int argc, char **argv)
{
   static const char *const usual[] = {"gpu_time", "gpu_cycles",
                                       "AvgGpuCoreFrequency"};

   struct crocus_perf_device *device;
   check(crocus_perf_open(NULL, &device));
   const struct crocus_perf_device_info *gpu = crocus_perf_device_info(device);

   /* Before Haswell there is no clock counter. */
   const char *const *names = argc > 1 ? (const char *const *)argv + 1 : usual;
   const size_t count = argc > 1 ? argc - 1 : gpu->set_count ? 3 : 1;
   require(count <= MAX_COUNTERS, "take so many counters");

   const struct crocus_perf_counter *counters[MAX_COUNTERS];
   for (size_t i = 0; i < count; i++) {
      counters[i] = crocus_perf_find_counter(device, names[i]);
      check(counters[i] ? CROCUS_PERF_OK : CROCUS_PERF_UNSUPPORTED);
   }

   const struct crocus_perf_query_options options = {
      .struct_B = sizeof(options),
      .counters = counters,
      .counter_count = count,
   };
   struct crocus_perf_query *query;
   check(crocus_perf_query_create(device, &options, &query));

   union crocus_perf_value values[MAX_COUNTERS];
   measure(gpu, query, values);

   printf("%d stores on %s%s\n", STORES, gpu->name,
          gpu->simulated ? ", simulated" : "");
   for (size_t i = 0; i < count; i++) {
      if (counters[i]->type == CROCUS_PERF_DOUBLE)
         printf("%s: %.3f %s\n", counters[i]->symbol, values[i].f64,
                counters[i]->unit);
      else
         printf("%s: %" PRIu64 " %s\n", counters[i]->symbol, values[i].u64,
                counters[i]->unit);
   }

   crocus_perf_query_destroy(query);
   crocus_perf_close(device);
   return EXIT_SUCCESS;
}

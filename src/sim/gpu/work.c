/* SPDX-License-Identifier: MIT */

#include "gpu/work.h"
#include "common/log.h"
#include "gpu/counters.h"
#include "gpu/pipeline.h"
#include "gpu/registers.h"
#include "gpu/state.h"

#define PREDICATED BIT(8)
#define INDIRECT   BIT(10)

enum {
   TOPOLOGY_RECTANGLES = 0x0f,
   TOPOLOGY_PATCHES = 0x20
};

/* How a primitive type uses vertices. The first primitive takes `first`
 * vertices, and each later one `further` more. `dimensions` is 0 for points, 1
 * for lines and 2 for surfaces. `closed` adds the last segment of a line loop.
 */
struct topology {
   unsigned first, further, dimensions;
   bool closed;
};

static struct topology
describe_topology(uint32_t code)
{
   static const struct topology topologies[TOPOLOGY_PATCHES] = {
      [0x01] = {1, 1, 0},          /* points */
      [0x02] = {2, 2, 1},          /* lines */
      [0x03] = {2, 1, 1},          /* line strip */
      [0x04] = {3, 3, 2},          /* triangles */
      [0x05] = {3, 1, 2},          /* triangle strip */
      [0x06] = {3, 1, 2},          /* fan */
      [0x07] = {4, 4, 2},          /* quads */
      [0x08] = {4, 2, 2},          /* quad strip */
      [0x09] = {4, 4, 1},          /* lines with adjacency */
      [0x0a] = {4, 1, 1},          /* line strip with adjacency */
      [0x0b] = {6, 6, 2},          /* triangles with adjacency */
      [0x0c] = {6, 2, 2},          /* triangle strip with adjacency */
      [0x0d] = {3, 1, 2},          /* reversed triangle strip */
      [0x0e] = {3, UINT32_MAX, 2}, /* polygon */
      [0x0f] = {3, 3, 2},          /* rectangles */
      [0x10] = {2, 1, 1, true},    /* line loop */
   };

   if (code >= TOPOLOGY_PATCHES) {
      unsigned points = code - TOPOLOGY_PATCHES + 1;
      return (struct topology){points, points, 2, false};
   }
   return topologies[code].first ? topologies[code] : topologies[0x01];
}

static void
assemble(const struct topology *topology, uint64_t vertices,
         struct workload *work)
{
   work->vertices += vertices;
   if (vertices >= topology->first) {
      work->primitives += 1 + (vertices - topology->first) / topology->further +
                          topology->closed;
   }
}

/* Counts the vertices and primitives of an indexed draw with primitive restart.
 * Intel calls the restart index the cut index.
 */
static void
assemble_with_cuts(const struct topology *topology, uint64_t start,
                   uint64_t count, struct workload *work)
{
   const struct context_image *image = &gpu.job->context->image;
   unsigned size_B = image->index_size_B;
   const uint8_t *indices =
      gpu_memory(image->index_address + start * size_B, count * size_B, NULL);
   uint64_t run_start = 0;

   for (uint64_t i = 0; indices && i < count; i++) {
      uint32_t index = 0;
      memcpy(&index, indices + i * size_B, size_B);
      if (index == image->cut_index) {
         assemble(topology, i - run_start, work);
         run_start = i + 1;
      }
   }
   assemble(topology, count - run_start, work);
}

/* Guesses how many pixels a draw covers. The simulator runs no vertex shader,
 * so it has only the number of primitives to go by. One triangle covers half of
 * the render target, and two triangles, one quad or a blit all of it. A larger
 * mesh covers 5% to 50%, rising with its size.
 */
static uint64_t
guess_pixels(uint32_t code, const struct topology *topology,
             uint64_t primitives)
{
   struct extent target = state_target_extent(code == TOPOLOGY_RECTANGLES);
   uint64_t area = (uint64_t)target.width * target.height;

   if (code == TOPOLOGY_RECTANGLES ||
       (topology->first == 4 && topology->dimensions == 2 && primitives == 1))
      return primitives ? area : 0;
   if (topology->dimensions == 0)
      return primitives;
   if (topology->dimensions == 1)
      return MIN(primitives * howmany(target.width, 8), area + primitives);
   if (primitives <= 2)
      return area * primitives / 2;
   return 1 +
          (uint64_t)(area * (0.05 + 0.45 * primitives / (primitives + 2000.0)));
}

static void
start_work(const char *event, const struct workload *workload,
           const struct activity *activity, const uint64_t *statistics)
{
   struct work *work = &gpu.work;
   const struct hw_context *context = gpu.job->context;

   pipeline_advance(gpu.streamer_ns);
   work->running = gpu.work_since_stall = true;
   gpu.end_of_pipe =
      (struct end_of_pipe){.incomplete = sim.device->verx10 == 75};
   work->start_ns = gpu.now_ns;
   work->end_ns = gpu.now_ns + activity->duration_ns;
   work->statistics_totals = statistics_image()->statistics;
   memcpy(work->statistics, statistics, sizeof(work->statistics));
   memset(work->counted, 0, sizeof(work->counted));
   memset(work->statistics_counted, 0, sizeof(work->statistics_counted));

   /* Choose the values of the flex registers, which select the events that the
    * shader cores count. Before Gen12 each context has its own copy, and
    * I915_PERF_IOCTL_CONFIG updates only the context that the perf stream was
    * opened for; other contexts keep the values that the stream was opened
    * with. Gen12 has one global copy.
    */
   bool reloaded =
      sim.device->verx10 >= 120 || (context && context == counters.filter);
   wiring_count(&counters.loaded,
                reloaded ? counters.loaded.flex : counters.open_flex, activity,
                work->counts);

   if (log_begin(event, work->start_ns)) {
      uint64_t counts[COUNTERS];
      for (unsigned i = 0; i < COUNTERS; i++)
         counts[i] = wiring_is_clock(&counters.loaded, i) ? activity->clocks
                                                          : work->counts[i];

      log_number("duration_ns", activity->duration_ns);
      log_number("vertices", workload->vertices);
      log_number("primitives", workload->primitives);
      log_number("fragments", activity->shaded);
      log_number("groups", workload->groups);
      log_number("subslices", sim.active_subslices);
      log_text("bottleneck", activity->bottleneck);
      counters_log(counts, statistics);
      log_end();
   }
}

/* Returns the duration that a simulator option (next_draw, long_time or
 * draw_time) forces on a draw or dispatch with `count` vertices or work groups.
 * Returns 0 if none applies, and the duration is then estimated from the work.
 * Call this function only once for each draw, because it clears next_draw,
 * which applies to a single draw.
 */
static uint64_t
forced_duration_ns(uint64_t count)
{
   const struct job *job = gpu.job;

   if (options.next_draw_ns && job->serial >= gpu.next_draw_from) {
      uint64_t duration_ns = options.next_draw_ns;
      options.next_draw_ns = 0;
      return duration_ns;
   }
   if (job->long_time_ns && count == job->long_count)
      return job->long_time_ns;
   return job->draw_time_ns;
}

static void
apply_faults(void)
{
   gpu_count_towards_preemption(&options.preempt,
                                (gpu.work.start_ns + gpu.work.end_ns) / 2);
   if (gpu.job->serial >= gpu.reset_from && option_due(&options.reset))
      gpu_hang("reset");
}

static bool
skipped_by_predicate(uint32_t header)
{
   return sim.device->verx10 >= 70 && (header & PREDICATED) &&
          !(register_read(REG_PREDICATE_RESULT) & 1);
}

/* Decodes a 3DPRIMITIVE command into the numbers of vertices, primitives and
 * pixels in `work`. Returns the hardware's code for the primitive type.
 */
static uint32_t
fetch_vertices(const uint32_t *dw, struct workload *work)
{
   const struct context_image *image = &gpu.job->context->image;
   bool gen7 = sim.device->verx10 >= 70;
   bool indirect = gen7 && (dw[0] & INDIRECT);
   bool indexed = gen7 ? dw[1] & BIT(8) : dw[0] & BIT(15);
   const uint32_t *counts = dw + (gen7 ? 2 : 1);

   uint32_t count = indirect ? register_read(REG_VERTEX_COUNT) : counts[0];
   uint32_t start = indirect ? register_read(REG_START_VERTEX) : counts[1];
   uint32_t instances =
      indirect ? register_read(REG_INSTANCE_COUNT) : counts[2];
   uint32_t code = gen7 ? bits(dw[1], 5, 0) : bits(dw[0], 14, 10);
   if (sim.device->verx10 >= 80)
      code = image->topology;

   struct topology topology = describe_topology(code);
   if (indexed && image->cut_enabled)
      assemble_with_cuts(&topology, start, count, work);
   else
      assemble(&topology, count, work);

   work->vertices *= instances;
   work->primitives *= instances;
   if (!image->clip_rejects && !image->rendering_disabled)
      work->rasterized = guess_pixels(code, &topology, work->primitives);
   return code;
}

static void
count_draw_statistics(const struct workload *work,
                      const struct activity *activity, uint64_t *statistics)
{
   const struct context_image *image = &gpu.job->context->image;
   const struct shader_state *shaders = image->shaders;
   uint64_t primitives = work->primitives;

   if (image->vf_counted) {
      statistics[STAT_IA_VERTICES] = work->vertices;
      statistics[STAT_IA_PRIMITIVES] = primitives;
   }
   if (shaders[STAGE_VS].enabled && shaders[STAGE_VS].counted)
      statistics[STAT_VS_INVOCATIONS] = work->vertices;
   if (shaders[STAGE_HS].enabled && shaders[STAGE_HS].counted)
      statistics[STAT_HS_INVOCATIONS] = primitives;
   if (shaders[STAGE_DS].enabled && shaders[STAGE_DS].counted)
      statistics[STAT_DS_INVOCATIONS] = 3 * primitives;
   if (shaders[STAGE_GS].enabled && shaders[STAGE_GS].counted)
      statistics[STAT_GS_INVOCATIONS] = statistics[STAT_GS_PRIMITIVES] =
         primitives;
   if (image->so_enabled && image->so_counted)
      statistics[STAT_SO_WRITTEN] = statistics[STAT_SO_NEEDED] = primitives;
   if (image->clip_counted && !image->rendering_disabled) {
      statistics[STAT_CL_INVOCATIONS] = primitives;
      statistics[STAT_CL_PRIMITIVES] = image->clip_rejects ? 0 : primitives;
   }
   if (shaders[STAGE_PS].counted) {
      /* The hardware of Haswell and Gen8 counts each fragment shader invocation
       * four times.
       */
      bool fourfold = sim.device->verx10 == 75 || sim.device->verx10 == 80;
      statistics[STAT_PS_INVOCATIONS] = activity->shaded * (fourfold ? 4 : 1);
      statistics[STAT_PS_DEPTH] = (uint64_t)activity->signals[SIGNAL_WRITTEN];
   }
}

void
work_draw(const uint32_t *dw)
{
   if (skipped_by_predicate(dw[0]))
      return;

   const struct context_image *image = &gpu.job->context->image;
   struct workload work = {
      .has_depth = image->has_depth,
      .has_pixel_shader = image->shaders[STAGE_PS].enabled,
   };
   /* GL has no rectangle-list primitive, so a draw that uses one is a blit or a
    * clear made by the driver.
    */
   bool blit = fetch_vertices(dw, &work) == TOPOLOGY_RECTANGLES;

   const uint64_t invocations[] = {
      [STAGE_VS] = work.vertices,
      [STAGE_HS] = work.primitives,
      [STAGE_DS] = 3 * work.primitives,
      [STAGE_GS] = work.primitives,
      [STAGE_PS] = 0,
   };
   for (enum stage stage = STAGE_VS; stage <= STAGE_PS; stage++) {
      if (image->shaders[stage].enabled) {
         work.kernels[stage] = state_kernel_cost(stage);
         work.threads[stage] =
            howmany(invocations[stage], sim.device->verx10 >= 80 ? 8 : 2);
      }
   }
   if (!blit)
      work.forced_ns = forced_duration_ns(work.vertices);

   struct activity activity;
   uint64_t statistics[STATISTICS] = {0};
   model_run(&work, &activity);
   count_draw_statistics(&work, &activity, statistics);
   start_work(blit ? "blit" : "draw", &work, &activity, statistics);

   if (blit) {
      sim.tally.blits++;
   } else {
      sim.tally.draws++;
      apply_faults();
   }
}

void
work_dispatch(const uint32_t *dw)
{
   if (skipped_by_predicate(dw[0]))
      return;

   static const unsigned dimension_dwords[2][3] = {{4, 6, 8}, {7, 10, 12}};
   bool gen8 = sim.device->verx10 >= 80;
   struct workload work = {.groups = 1};

   for (unsigned i = 0; i < 3; i++) {
      work.groups *= dw[0] & INDIRECT ? register_read(REG_DISPATCH_X + 4 * i)
                                      : dw[dimension_dwords[gen8][i]];
   }

   uint32_t shape = dw[gen8 ? 4 : 2];
   unsigned simd_width = 8 << MIN(2, bits(shape, 31, 30));
   unsigned last_thread_channels =
      __builtin_popcountll(dw[gen8 ? 13 : 9] & (BIT(simd_width) - 1));
   uint64_t rows =
      work.groups * (bits(shape, 13, 8) + 1) * (bits(shape, 21, 16) + 1);

   work.threads[STAGE_CS] = rows * (bits(shape, 5, 0) + 1);
   work.kernels[STAGE_CS] = state_kernel_cost(STAGE_CS);
   work.forced_ns = forced_duration_ns(work.groups);

   struct activity activity;
   uint64_t statistics[STATISTICS] = {
      [STAT_CS_INVOCATIONS] =
         rows * (bits(shape, 5, 0) * simd_width + last_thread_channels),
   };
   model_run(&work, &activity);
   start_work("dispatch", &work, &activity, statistics);
   sim.tally.dispatches++;
   apply_faults();
}

void
work_blit(const uint32_t *dw)
{
   uint16_t width = dw[3] - dw[2], height = (dw[3] >> 16) - (dw[2] >> 16);
   struct workload work = {.rasterized = (uint64_t)width * height};

   struct activity activity;
   model_run(&work, &activity);
   start_work("blit", &work, &activity, (uint64_t[STATISTICS]){0});
   sim.tally.blits++;
}

/* Starts a made-up draw that belongs to another process. It adds to the
 * counters of every part of the GPU, so a driver that wrongly includes it in a
 * measurement gets visibly wrong values.
 */
void
work_foreign(uint64_t duration_ns)
{
   const struct workload work = {
      .vertices = 30000,
      .primitives = 10000,
      .rasterized = 500000,
      .threads = {[STAGE_VS] = 15000, [STAGE_CS] = 700},
      .kernels = {[STAGE_VS] = {40, 0, 0},
                  [STAGE_PS] = {30, 2, 0},
                  [STAGE_CS] = {50, 0, 4}},
      .has_depth = true,
      .has_pixel_shader = true,
      .forced_ns = duration_ns,
   };
   const uint64_t statistics[STATISTICS] = {
      [STAT_IA_VERTICES] = work.vertices,
      [STAT_IA_PRIMITIVES] = work.primitives,
      [STAT_VS_INVOCATIONS] = work.vertices,
      [STAT_PS_INVOCATIONS] = work.rasterized,
   };

   struct activity activity;
   model_run(&work, &activity);
   start_work("foreign", &work, &activity, statistics);
}

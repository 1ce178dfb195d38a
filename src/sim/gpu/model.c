/* SPDX-License-Identifier: MIT */

/* Estimates how long a draw takes, and what it adds to the counters. Each unit
 * of the GPU needs some number of clock cycles for its part of a draw: the EUs
 * (shader cores), vertex fetch and set-up, the pixel back end, the samplers,
 * and memory. The draw takes as long as the slowest unit, plus 5% and a fixed
 * start-up time. All the figures here are made up. They are meant to be
 * plausible, and were not measured on any GPU.
 */

#include "gpu/model.h"

#define LINE_B            64.0
#define STARTUP_CLOCKS    1200
#define PIXELS_PER_THREAD 16
#define EU_EFFICIENCY     0.85

/* Estimates how many of a draw's pixels are shaded and written. With a depth
 * buffer, the simulator assumes that 14% of the rasterized pixels are rejected
 * before shading: 10% by the hierarchical depth test and 4% by the early one.
 */
static void
shade_pixels(const struct workload *work, struct activity *out)
{
   out->rasterized = work->rasterized;
   if (work->has_depth) {
      out->hiz_failed = work->rasterized / 10;
      out->early_failed = work->rasterized / 25;
   }
   uint64_t passed = work->rasterized - out->hiz_failed - out->early_failed;
   out->shaded = work->has_pixel_shader ? passed : 0;
   out->threads[STAGE_PS] = howmany(out->shaded, PIXELS_PER_THREAD);
   out->signals[SIGNAL_WRITTEN] = passed;
}

static void
run_threads(const struct workload *work, struct activity *out)
{
   for (unsigned stage = 0; stage < STAGES; stage++) {
      const struct kernel_cost *cost = &work->kernels[stage];
      double threads = out->threads[stage];
      double simd_width = stage >= STAGE_PS ? 16 : 8;

      out->active[stage] = threads * cost->instructions * simd_width / 4;
      out->signals[SIGNAL_SAMPLES] +=
         threads * cost->sampler_messages * simd_width;
      out->signals[SIGNAL_DATA_MESSAGES] += threads * cost->data_messages;
   }
}

/* Estimates a draw's memory traffic in cache lines, assuming 24 bytes per
 * vertex, 4 per fragment or texture sample, and 2 per depth test. 30% of the
 * look-ups in the L3 cache miss.
 */
static void
move_memory(const struct workload *work, struct activity *out)
{
   double *s = out->signals;
   double depth_tested = out->rasterized - out->hiz_failed;

   s[SIGNAL_COMMAND_LINES] = 8;
   s[SIGNAL_VERTEX_LINES] = work->vertices * 24 / LINE_B;
   s[SIGNAL_DEPTH_LINES] = work->has_depth ? depth_tested * 2 / LINE_B : 0;
   s[SIGNAL_COLOR_LINES] = out->shaded * 4 / LINE_B;
   s[SIGNAL_SAMPLER_LINES] = s[SIGNAL_SAMPLES] * 4 / LINE_B;
   s[SIGNAL_L3_LOOKUPS] = s[SIGNAL_SAMPLER_LINES] + s[SIGNAL_DATA_MESSAGES];
   s[SIGNAL_L3_MISSES] = s[SIGNAL_L3_LOOKUPS] * 0.3;
   s[SIGNAL_READ_LINES] = s[SIGNAL_COMMAND_LINES] + s[SIGNAL_VERTEX_LINES] +
                          s[SIGNAL_DEPTH_LINES] / 2 + s[SIGNAL_L3_MISSES];
   s[SIGNAL_WRITE_LINES] = s[SIGNAL_COLOR_LINES] + s[SIGNAL_DEPTH_LINES] / 2 +
                           s[SIGNAL_DATA_MESSAGES] / 4;
   s[SIGNAL_MEMORY_LINES] = s[SIGNAL_READ_LINES] + s[SIGNAL_WRITE_LINES];
}

static double
sum(const double *values, unsigned count)
{
   double total = 0;
   for (unsigned i = 0; i < count; i++)
      total += values[i];
   return total;
}

/* Computes how many clock cycles each part of the GPU (shader cores, samplers,
 * memory and so on) needs for the draw. Stores the name of the slowest part in
 * out->bottleneck, and returns its cycles.
 */
static double
load_units(const struct workload *work, struct activity *out)
{
   double *s = out->signals;
   double eu_rate = sim.active_eus * EU_EFFICIENCY;

   s[SIGNAL_FETCH_BUSY] = work->vertices;
   s[SIGNAL_SETUP_BUSY] = work->primitives * 2.0;
   s[SIGNAL_VERTEX_BUSY] = sum(out->active, STAGE_PS) / eu_rate;
   s[SIGNAL_PIXEL_BUSY] = out->active[STAGE_PS] / eu_rate;
   s[SIGNAL_BACKEND_BUSY] = s[SIGNAL_WRITTEN] / (8 * sim.device->slices);
   s[SIGNAL_SAMPLER_BUSY] = s[SIGNAL_SAMPLES] / sim.active_subslices;
   s[SIGNAL_MEMORY_BUSY] =
      s[SIGNAL_MEMORY_LINES] * LINE_B / sim.device->memory_B_per_clock;

   const char *shader = "vertex";
   if (work->groups)
      shader = "compute";
   else if (s[SIGNAL_PIXEL_BUSY] > s[SIGNAL_VERTEX_BUSY])
      shader = "fragment";

   const struct {
      const char *name;
      double clocks;
   } units[] = {
      {shader, sum(out->active, STAGES) / eu_rate},
      {"vertex", MAX(s[SIGNAL_FETCH_BUSY], s[SIGNAL_SETUP_BUSY])},
      {"fragment", s[SIGNAL_BACKEND_BUSY]},
      {"sampler", s[SIGNAL_SAMPLER_BUSY]},
      {"memory", s[SIGNAL_MEMORY_BUSY]},
   };

   unsigned slowest = 0;
   for (unsigned i = 1; i < COUNT_OF(units); i++) {
      if (units[i].clocks > units[slowest].clocks)
         slowest = i;
   }
   out->bottleneck = units[slowest].name;
   s[SIGNAL_SAMPLER_LIMITS] =
      MAX(0, s[SIGNAL_SAMPLER_BUSY] - units[0].clocks * EU_EFFICIENCY);
   return units[slowest].clocks;
}

/* Adjusts the modelled counts of a draw whose duration a simulator option has
 * forced. The draw is treated as if its shaders looped: the numbers of threads
 * and pixels stay the same, the shader cores are active for 75% of the time,
 * and the other counts are scaled so that the slowest part of the GPU is busy
 * for 90% of the time.
 */
static void
stretch(struct activity *out, double needed_clocks)
{
   double factor = out->clocks * 0.9 / MAX(needed_clocks, 1);
   double written = out->signals[SIGNAL_WRITTEN];
   for (unsigned i = 0; i < SIGNALS; i++)
      out->signals[i] *= factor;
   out->signals[SIGNAL_WRITTEN] = written;

   double active = sum(out->active, STAGES);
   for (unsigned stage = 0; active > 0 && stage < STAGES; stage++)
      out->active[stage] *= 0.75 * sim.active_eus * out->clocks / active;
}

static void
stall_threads(struct activity *out)
{
   double active = sum(out->active, STAGES);
   if (active == 0 || out->clocks == 0)
      return;

   double waiting =
      MAX(out->signals[SIGNAL_SAMPLER_BUSY], out->signals[SIGNAL_MEMORY_BUSY]);
   double spare = MAX(0, (double)sim.active_eus * out->clocks - active);
   double stalled = spare * (0.1 + 0.7 * MIN(1, waiting / out->clocks));
   for (unsigned stage = 0; stage < STAGES; stage++)
      out->stalled[stage] =
         MIN(stalled, 6 * active) * out->active[stage] / active;
}

void
model_run(const struct workload *work, struct activity *out)
{
   *out = (struct activity){0};
   memcpy(out->threads, work->threads, sizeof(out->threads));

   shade_pixels(work, out);
   run_threads(work, out);
   move_memory(work, out);
   double needed_clocks = load_units(work, out);

   /* Limit the duration to 1e15 ns, so that the integer arithmetic below does
    * not overflow for a draw with absurdly large counts.
    */
   double modelled_ns =
      MIN((needed_clocks * 1.05 + STARTUP_CLOCKS) * 1000 / options.mhz, 1e15);
   out->duration_ns = work->forced_ns ? work->forced_ns : (uint64_t)modelled_ns;
   out->clocks = out->duration_ns * options.mhz / 1000;
   if (work->forced_ns)
      stretch(out, needed_clocks);

   stall_threads(out);
   out->signals[SIGNAL_BUSY] = out->clocks;
}

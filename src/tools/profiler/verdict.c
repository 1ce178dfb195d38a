/* SPDX-License-Identifier: MIT */

#include "verdict.h"

#include <math.h>

#include "common/format.h"

#define CPU_BOUND_BELOW            0.6  /* GPU time over CPU time */
#define MEMORY_PEAK_GB_S           25.6 /* two channels of DDR3-1600 */
#define MEMORY_BOUND_SHARE         0.6
#define SAMPLER_BUSY_PERCENT       80
#define SAMPLER_BOTTLENECK_PERCENT 15
#define FRAGMENTS_WORTH_A_VERTEX   4

#define ADD_FIGURE(verdict, ...)                                               \
   g_ptr_array_add((verdict)->figures, g_strdup_printf(__VA_ARGS__))

/* The first rule that holds gives the verdict; the others still give figures.
 */
static void
conclude(struct verdict *verdict, bool holds, const char *bottleneck,
         const char *reason)
{
   if (holds && !verdict->bottleneck) {
      verdict->bottleneck = bottleneck;
      verdict->reason = reason;
   }
}

static void
judge_cpu(struct verdict *verdict, const struct analysis *analysis)
{
   const double ratio = percentile(analysis->gpu_to_cpu, 50);
   if (analysis->profile->options.is_replay) {
      ADD_FIGURE(verdict,
                 "The CPU is not judged: in a replay its time is apitrace's.");
   } else if (!isnan(ratio)) {
      ADD_FIGURE(verdict,
                 "In the median frame, GPU time is %.0f%% of CPU time "
                 "(CPU-bound below %.0f%%).",
                 100 * ratio, 100 * CPU_BOUND_BELOW);
      conclude(verdict, ratio < CPU_BOUND_BELOW, "CPU",
               analysis->profile->options.level == SPOOL_DRAW
                  ? "The GPU waits for the program. Measuring each draw costs "
                    "CPU time too, so confirm this with --per frame."
                  : "The GPU waits for the program.");
   }
}

static void
judge_memory(struct verdict *verdict, const struct analysis *analysis)
{
   const double rate_gb_s =
      (analysis_per_frame(analysis, "memory_read_bytes") +
       analysis_per_frame(analysis, "memory_write_bytes")) /
      analysis_per_frame(analysis, "gpu_time");
   if (!isfinite(rate_gb_s))
      return;

   const double limit_gb_s = MEMORY_BOUND_SHARE * MEMORY_PEAK_GB_S;
   ADD_FIGURE(verdict,
              "Memory traffic is %.1f GB/s while the GPU works (memory-bound "
              "from %.1f GB/s).",
              rate_gb_s, limit_gb_s);
   conclude(verdict, rate_gb_s >= limit_gb_s, "memory",
            "The GPU moves nearly as many bytes as the memory can carry. Try "
            "smaller formats, compressed textures and less overdraw.");
}

static void
judge_sampler(struct verdict *verdict, const struct analysis *analysis)
{
   const double busy = analysis_per_frame(analysis, "SamplersBusy");
   const double blocking = analysis_per_frame(analysis, "SamplerBottleneck");
   if (!isnan(busy))
      ADD_FIGURE(verdict,
                 "The samplers are busy %.0f%% of the time (sampler-bound from "
                 "%d%%).",
                 busy, SAMPLER_BUSY_PERCENT);
   if (!isnan(blocking))
      ADD_FIGURE(verdict,
                 "The samplers hold up the shaders %.0f%% of the time "
                 "(sampler-bound from %d%%).",
                 blocking, SAMPLER_BOTTLENECK_PERCENT);

   conclude(verdict,
            busy >= SAMPLER_BUSY_PERCENT ||
               blocking >= SAMPLER_BOTTLENECK_PERCENT,
            "sampler",
            "Shaders wait for texture look-ups. Try fewer of them, mipmaps and "
            "cheaper filtering.");
}

static void
judge_stage(struct verdict *verdict, const struct analysis *analysis)
{
   const double vertex = analysis_per_frame(analysis, "vertex_cycles");
   const double fragment = analysis_per_frame(analysis, "fragment_cycles");
   if (vertex + fragment > 0) {
      ADD_FIGURE(
         verdict,
         "A frame spends %s cycles in vertex shaders and %s in fragment "
         "shaders.",
         format_count(vertex).text, format_count(fragment).text);
      conclude(verdict, vertex > fragment, "vertex",
               "Vertex shaders take most of the shader time. Try fewer "
               "vertices or a shorter vertex shader.");
      conclude(verdict, true, "fragment",
               "Fragment shaders take most of the shader time. Try less "
               "overdraw, a lower resolution or a shorter fragment shader.");
      return;
   }

   const double vertices = analysis_per_frame(analysis, "vertices");
   const double fragments = analysis_per_frame(analysis, "fragments");
   if (vertices + fragments > 0) {
      ADD_FIGURE(verdict,
                 "A frame has %s vertices and %s fragments (vertex-bound below "
                 "%d fragments a vertex).",
                 format_count(vertices).text, format_count(fragments).text,
                 FRAGMENTS_WORTH_A_VERTEX);
      conclude(verdict, fragments < FRAGMENTS_WORTH_A_VERTEX * vertices,
               "vertex",
               "There are few fragments for each vertex. This rests on counts "
               "alone: no cycle, sampler or memory counters were read.");
      conclude(verdict, true, "fragment",
               "There are many fragments for each vertex. This rests on counts "
               "alone: no cycle, sampler or memory counters were read.");
   }
}

void
verdict_init(struct verdict *verdict, const struct analysis *analysis)
{
   *verdict =
      (struct verdict){.figures = g_ptr_array_new_with_free_func(g_free)};
   judge_cpu(verdict, analysis);
   judge_memory(verdict, analysis);
   judge_sampler(verdict, analysis);
   judge_stage(verdict, analysis);
   conclude(verdict, true, "unknown",
            "The metrics that were measured do not tell the stages apart.");
}

void
verdict_clear(struct verdict *verdict)
{
   g_ptr_array_unref(verdict->figures);
}

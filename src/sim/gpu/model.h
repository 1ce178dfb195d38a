/* SPDX-License-Identifier: MIT */

/* The performance model. From a description of a draw, dispatch or blit, it
 * computes how long the work takes and how much of each countable quantity (a
 * "signal") it causes. wiring.h maps the signals to counters.
 */

#pragma once

#include "common/sim.h"

enum stage {
   STAGE_VS,
   STAGE_HS,
   STAGE_DS,
   STAGE_GS,
   STAGE_PS,
   STAGE_CS,
   STAGES
};

/* The simulator keeps all counter values in one array of COUNTERS elements.
 * These are the indices at which each of the hardware's groups of counters (A,
 * B, C and so on) starts.
 */
enum {
   COUNTER_A = 0,
   COUNTER_B = 45,
   COUNTER_C = 53,
   COUNTER_PERFCNT = 61,
   COUNTER_CLOCK = 63,
   COUNTERS = 64,
};

#define WIRED_COUNTERS (COUNTER_CLOCK - COUNTER_B)
#define FLEX_REGISTERS 7
#define UUID_LENGTH    36

enum signal {
   SIGNAL_NONE,

   /* GPU clock cycles, which pass even while the GPU is idle. */
   SIGNAL_CLOCK,

   /* The quantities from here to SIGNAL_MEMORY_BUSY are the clock cycles in
    * which a part of the GPU is busy. The exception is SIGNAL_SAMPLER_LIMITS,
    * which counts the cycles in which the shaders wait for the texture
    * samplers.
    */
   SIGNAL_BUSY,
   SIGNAL_FETCH_BUSY,
   SIGNAL_VERTEX_BUSY,
   SIGNAL_SETUP_BUSY,
   SIGNAL_PIXEL_BUSY,
   SIGNAL_BACKEND_BUSY,
   SIGNAL_SAMPLER_BUSY,
   SIGNAL_SAMPLER_LIMITS,
   SIGNAL_MEMORY_BUSY,

   /* SIGNAL_SAMPLES counts texture samples, SIGNAL_DATA_MESSAGES shaders' other
    * memory accesses, and SIGNAL_WRITTEN the pixels written.
    */
   SIGNAL_SAMPLES,
   SIGNAL_DATA_MESSAGES,
   SIGNAL_WRITTEN,

   /* The remaining quantities are memory traffic, in cache lines of 64 bytes.
    */
   SIGNAL_COMMAND_LINES,
   SIGNAL_VERTEX_LINES,
   SIGNAL_DEPTH_LINES,
   SIGNAL_COLOR_LINES,
   SIGNAL_SAMPLER_LINES,
   SIGNAL_L3_LOOKUPS,
   SIGNAL_L3_MISSES,
   SIGNAL_READ_LINES,
   SIGNAL_WRITE_LINES,
   SIGNAL_MEMORY_LINES,
   SIGNALS,
};

struct kernel_cost {
   unsigned instructions, sampler_messages, data_messages;
};

/* A draw, dispatch or blit, described for the performance model that estimates
 * its duration and counts.
 */
struct workload {
   uint64_t vertices, primitives, rasterized, groups;

   /* The number of shader threads in each stage. The caller leaves
    * threads[STAGE_PS] at 0, and model_run() computes that number from the
    * pixels that the draw covers.
    */
   uint64_t threads[STAGES];

   struct kernel_cost kernels[STAGES];
   bool has_depth, has_pixel_shader;

   /* The duration that a simulator option forces on the work, or 0 to let the
    * model compute it.
    */
   uint64_t forced_ns;
};

struct activity {
   uint64_t duration_ns, clocks;
   uint64_t hiz_failed, early_failed, shaded;
   uint64_t rasterized, threads[STAGES];

   /* Clock cycles in which each stage's threads were executing or were stalled,
    * summed over all EUs (shader cores).
    */
   double active[STAGES], stalled[STAGES];

   double signals[SIGNALS];
   const char *bottleneck;
};

void model_run(const struct workload *workload, struct activity *activity);

/* SPDX-License-Identifier: MIT */

/* The model: what a piece of work makes the GPU do, as signals. */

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

/* Positions in an array of counter values. */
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
   SIGNAL_CLOCK, /* runs with or without work */

   /* In clocks. */
   SIGNAL_BUSY,
   SIGNAL_FETCH_BUSY,
   SIGNAL_VERTEX_BUSY,
   SIGNAL_SETUP_BUSY,
   SIGNAL_PIXEL_BUSY,
   SIGNAL_BACKEND_BUSY,
   SIGNAL_SAMPLER_BUSY,
   SIGNAL_SAMPLER_LIMITS,
   SIGNAL_MEMORY_BUSY,

   /* In events. */
   SIGNAL_SAMPLES,
   SIGNAL_DATA_MESSAGES,
   SIGNAL_WRITTEN,

   /* In cache lines. */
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

/* The model's input, read from the commands. */
struct workload {
   uint64_t vertices, primitives, rasterized, groups;
   uint64_t threads[STAGES]; /* the pixel stage's are the model's to fill in */
   struct kernel_cost kernels[STAGES];
   bool has_depth, has_pixel_shader;
   uint64_t forced_ns; /* 0: as long as the model says */
};

struct activity {
   uint64_t duration_ns, clocks;
   uint64_t hiz_failed, early_failed, shaded;
   uint64_t rasterized, threads[STAGES];
   double active[STAGES], stalled[STAGES]; /* summed over the EUs */
   double signals[SIGNALS];
   const char *bottleneck;
};

void model_run(const struct workload *workload, struct activity *activity);

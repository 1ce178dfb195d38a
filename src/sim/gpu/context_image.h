/* SPDX-License-Identifier: MIT */

/* A hardware context: the state that the GPU saves and restores. */

#pragma once

#include "gpu/model.h"

enum statistic {
   STAT_HS_INVOCATIONS,
   STAT_DS_INVOCATIONS,
   STAT_IA_VERTICES,
   STAT_IA_PRIMITIVES,
   STAT_VS_INVOCATIONS,
   STAT_GS_INVOCATIONS,
   STAT_GS_PRIMITIVES,
   STAT_CL_INVOCATIONS,
   STAT_CL_PRIMITIVES,
   STAT_PS_INVOCATIONS,
   STAT_PS_DEPTH,
   STAT_CS_INVOCATIONS,
   STAT_SO_WRITTEN,
   STAT_SO_NEEDED,
   STATISTICS,
};

/* The predicate, indirect and general purpose registers, 0x2400 to 0x267f. */
#define STREAMER_REGISTERS 160

struct shader_state {
   bool enabled, counted;
   uint64_t kernel_offset;
   uint64_t scanned_batch; /* in which `cost` was read from the kernel */
   struct kernel_cost cost;
};

struct context_image {
   uint64_t statistics[STATISTICS];      /* true totals */
   uint64_t statistics_bias[STATISTICS]; /* what the registers add to them */
   uint32_t registers[STREAMER_REGISTERS];
   uint32_t so_offsets[4];

   struct shader_state shaders[STAGES];
   bool vf_counted, clip_counted, so_counted, so_enabled;
   bool clip_rejects, rendering_disabled, has_depth;
   bool gpgpu_selected;
   uint32_t topology;
   uint32_t width, height; /* of the drawing rectangle; 0 if it is unbounded */
   uint32_t viewport_offset;
   uint64_t vertex_address; /* of the first vertex buffer */
   uint64_t instruction_base, dynamic_base, descriptor_offset;
   uint64_t index_address;
   uint32_t index_size_B, cut_index;
   bool cut_enabled;
};

enum engine {
   ENGINE_RENDER,
   ENGINE_COPY,
};

/* One engine slot of one of the kernel's contexts. */
struct hw_context {
   uint32_t serial; /* of the kernel's context; names it in the log */
   uint8_t slot;
   enum engine engine;
   struct context_image image;

   /* True sums over the time in which it ran. */
   uint64_t totals[COUNTERS];
   uint64_t run_ns, preemptions;
   uint64_t uncounted_ns; /* of run_ns, what CTX_TIMESTAMP has missed */
};

/* Never 0, and never reused. */
static inline uint64_t
hw_context_id(const struct hw_context *context)
{
   return (uint64_t)context->serial << 8 | context->slot;
}

void context_image_init(struct context_image *image);

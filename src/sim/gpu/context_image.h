/* SPDX-License-Identifier: MIT */

/* A hardware context: the state that the GPU saves and restores when it
 * switches from one context's work to another's.
 */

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

/* The size in dwords of a context's copy of the registers 0x2400 to 0x267f.
 * These are the registers for predication, for indirect draws and for general
 * use.
 */
#define STREAMER_REGISTERS 160

struct shader_state {
   /* `counted` is true if the driver has turned on this stage's pipeline
    * statistics, such as its number of invocations.
    */
   bool enabled, counted;

   uint64_t kernel_offset;

   /* `cost` caches the shader's instruction counts, from which a draw's
    * duration is estimated. scanned_batch is the serial number of the batch
    * during which the instructions were counted, and `cost` is valid only for
    * the rest of that batch. Binding a shader sets scanned_batch to 0, which
    * invalidates `cost`.
    */
   uint64_t scanned_batch;

   struct kernel_cost cost;
};

struct context_image {
   /* The true values of the context's pipeline statistics, such as vertices and
    * shader invocations, indexed by enum statistic.
    */
   uint64_t statistics[STATISTICS];

   /* A batch reads pipeline statistic i as statistics[i] + statistics_bias[i].
    * This offset lets a register start near its overflow, or be overwritten,
    * while the true count is kept.
    */
   uint64_t statistics_bias[STATISTICS];

   uint32_t registers[STREAMER_REGISTERS];
   uint32_t so_offsets[4];

   struct shader_state shaders[STAGES];
   bool vf_counted, clip_counted, so_counted, so_enabled;
   bool clip_rejects, rendering_disabled, has_depth;
   bool gpgpu_selected;
   uint32_t topology;

   /* The size in pixels of the drawing rectangle, to which the GPU clips all
    * rendering. `width` is 0 if the driver left the rectangle unbounded.
    */
   uint32_t width, height;

   uint32_t viewport_offset;

   /* The GPU address of vertex buffer 0. The driver blits by drawing a
    * rectangle, so the simulator reads the vertices in this buffer to find a
    * blit's size.
    */
   uint64_t vertex_address;

   uint64_t instruction_base, dynamic_base, descriptor_offset;
   uint64_t index_address;
   uint32_t index_size_B, cut_index;
   bool cut_enabled;
};

enum engine {
   ENGINE_RENDER,
   ENGINE_COPY,
};

/* The state that the GPU saves and restores for one command queue of an i915
 * context. A context has one queue for each entry in its list of engines: iris,
 * for example, has queues for rendering, compute and blits.
 */
struct hw_context {
   /* The serial number of the i915 context that owns this state. The
    * simulator's log shows it as "ctx".
    */
   uint32_t serial;

   uint8_t slot;
   enum engine engine;
   struct context_image image;

   /* What each performance counter has counted while this context was running.
    */
   uint64_t totals[COUNTERS];
   uint64_t run_ns, preemptions;

   /* The part of run_ns (the time that this context has spent on the GPU) that
    * is missing from the context's own clock, the CTX_TIMESTAMP register. That
    * register can lose time when more work is queued for a running context. The
    * simulator option lite_restore imitates the loss by adding to this member.
    */
   uint64_t uncounted_ns;
};

/* Returns a number that identifies the hardware context. It is never 0, and is
 * never reused for another context.
 */
static inline uint64_t
hw_context_id(const struct hw_context *context)
{
   return (uint64_t)context->serial << 8 | context->slot;
}

void context_image_init(struct context_image *image);

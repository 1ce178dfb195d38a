/* SPDX-License-Identifier: MIT */

/* The chip: one render engine that runs jobs in order.
 *
 * The command streamer has a time of its own, and a command takes effect only
 * once the clock has reached it. The streamer runs ahead of the one piece of
 * work in the pipeline unless a command makes it wait, so a snapshot without a
 * stall sees that work half done.
 */

#pragma once

#include "model.h"

#include <sys/queue.h>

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

enum {
   REG_NOOPID = 0x2094,
   REG_GEN6_SO_NEEDED = 0x2280,
   REG_GEN6_SO_WRITTEN = 0x2288,
   REG_CS_INVOCATIONS = 0x2290,
   REG_HS_INVOCATIONS = 0x2300, /* the first of eleven, as in enum statistic */
   REG_TIMESTAMP = 0x2358,
   REG_PREDICATE_SRC0 = 0x2400,
   REG_PREDICATE_SRC1 = 0x2408,
   REG_PREDICATE_RESULT = 0x2418,
   REG_START_VERTEX = 0x2430,
   REG_VERTEX_COUNT = 0x2434,
   REG_INSTANCE_COUNT = 0x2438,
   REG_DISPATCH_X = 0x2500,
   REG_GPR = 0x2600,
   REG_GPR_END = 0x2680,
   REG_OACONTROL = 0x2b00,
   REG_OASTATUS = 0x2b08,
   REG_OAHEAD = 0x2b0c,
   REG_OATAIL = 0x2b10,
   REG_SO_WRITTEN = 0x5200,
   REG_SO_NEEDED = 0x5240,
   REG_SO_OFFSET = 0x5280,
   REG_PERFCNT = 0x91b8,
   REG_RPSTAT1 = 0xa01c,
};

/* As command_opcode() gives them. */
enum opcode {
   MI_NOOP = 0x00,
   MI_USER_INTERRUPT = 0x02,
   MI_WAIT_FOR_EVENT = 0x03,
   MI_FLUSH = 0x04,
   MI_ARB_ON_OFF = 0x08,
   MI_BATCH_BUFFER_END = 0x0a,
   MI_PREDICATE = 0x0c,
   MI_DISPLAY_FLIP = 0x14,
   MI_SEMAPHORE_MBOX = 0x16,
   MI_SET_CONTEXT = 0x18,
   MI_MATH = 0x1a,
   MI_STORE_DATA_IMM = 0x20,
   MI_STORE_DATA_INDEX = 0x21,
   MI_LOAD_REGISTER_IMM = 0x22,
   MI_UPDATE_GTT = 0x23,
   MI_STORE_REGISTER_MEM = 0x24,
   MI_REPORT_PERF_COUNT = 0x28,
   MI_LOAD_REGISTER_MEM = 0x29,
   MI_LOAD_REGISTER_REG = 0x2a,
   MI_COPY_MEM_MEM = 0x2e,
   MI_BATCH_BUFFER_START = 0x31,
   XY_COLOR_BLT = 0x5400,
   XY_SRC_COPY_BLT = 0x54c0,
   STATE_BASE_ADDRESS = 0x6101,
   STATE_VF_STATISTICS = 0x680b,
   MEDIA_INTERFACE_DESCRIPTOR_LOAD = 0x7002,
   GPGPU_WALKER = 0x7105,
   STATE_PIPELINED_POINTERS = 0x7800,
   STATE_DEPTH_BUFFER = 0x7805,
   STATE_INDEX_BUFFER = 0x780a,
   STATE_GEN4_VF_STATISTICS = 0x780b,
   STATE_VF = 0x780c,
   STATE_VS = 0x7810,
   STATE_GS = 0x7811,
   STATE_CLIP = 0x7812,
   STATE_WM = 0x7814,
   STATE_SO_DECL_LIST = 0x7917,
   STATE_HS = 0x781b,
   STATE_DS = 0x781d,
   STATE_STREAMOUT = 0x781e,
   STATE_PS = 0x7820,
   STATE_VF_TOPOLOGY = 0x784b,
   STATE_PS_EXTRA = 0x784f,
   STATE_DRAWING_RECTANGLE = 0x7900,
   STATE_GEN4_DEPTH_BUFFER = 0x7905,
   PIPE_CONTROL = 0x7a00,
   PRIMITIVE = 0x7b00,
};

#define MI_GLOBAL_GTT BIT(22)

struct shader_state {
   bool enabled, counted;
   uint64_t kernel_offset;
   uint64_t scanned_batch; /* in which `cost` was read from the kernel */
   struct kernel_cost cost;
};

/* What the hardware saves and restores with a context. */
struct context_image {
   uint64_t statistics[STATISTICS];      /* true totals */
   uint64_t statistics_bias[STATISTICS]; /* what the registers add to them */
   uint32_t registers[(REG_GPR_END - REG_PREDICATE_SRC0) / 4];
   uint32_t so_offsets[4];

   struct shader_state shaders[STAGES];
   bool vf_counted, clip_counted, so_counted, so_enabled;
   bool clip_rejects, rendering_disabled, has_depth;
   uint32_t topology, width, height;
   uint64_t instruction_base, dynamic_base, descriptor_offset;
   uint64_t index_address;
   uint32_t index_size_B, cut_index;
   bool cut_enabled;
};

struct context {
   unsigned refs;
   uint32_t serial; /* names it in the log; never reused */
   bool recoverable, bannable, banned, lacks_render;
   unsigned engine_count;
   int64_t priority;
   uint32_t guilty_resets;
   struct context_image image;
};

struct bo;

struct binding {
   uint64_t address, size_B;
   uint8_t *memory;
   struct bo *bo;
};

enum job_kind {
   JOB_BATCH,
   JOB_FOREIGN,
   JOB_CONFIG
};

struct job {
   TAILQ_ENTRY(job) link;
   enum job_kind kind;
   struct context *context;
   uint64_t submit_ns, start_ns;
   bool started, ending;

   uint64_t duration_ns;  /* JOB_FOREIGN, JOB_CONFIG */
   struct wiring *wiring; /* JOB_CONFIG */
   bool opens_stream;

   uint64_t serial;
   const uint32_t *next, *end;
   const uint32_t *return_next, *return_end; /* from a second-level batch */
   const uint32_t *hang_at;
   uint32_t *shadow; /* the command parser's copy */
   bool unprivileged, hung;
   unsigned jumps;
   char uuid_at_submit[UUID_LENGTH + 1];
   /* Options as they were at submission, so that tests need not wait. */
   uint64_t draw_time_ns, long_count, long_time_ns;

   unsigned binding_count;
   struct binding bindings[]; /* by address */
};

/* A PIPE_CONTROL's write, which follows the work down the pipeline. */
struct post_sync {
   unsigned operation;
   uint8_t *memory;
   uint64_t address, immediate;
};

struct work {
   bool running;
   uint64_t start_ns, end_ns;
   uint64_t counts[COUNTERS], counted[COUNTERS];
   uint64_t statistics[STATISTICS], statistics_counted[STATISTICS];
   uint64_t *statistics_totals;
   struct post_sync post_syncs[16];
   unsigned post_sync_count;
};

struct gpu {
   TAILQ_HEAD(job_list, job) jobs;
   uint64_t submitted, retired; /* batch serials */
   uint64_t now_ns;             /* how far counters and reports have got */
   uint64_t streamer_ns;        /* when the next command may run */
   struct job *job;             /* the one running */
   uint32_t loaded_serial;      /* the last context to run */
   struct work work;
   bool undrained; /* work was issued after the last stall */
   uint32_t noop_id;
   struct context_image shared_image;
   /* The first batch that `next_draw` and `reset` apply to. */
   uint64_t next_draw_from, reset_from;

   bool thread_started;
   pthread_cond_t wake;
};

extern struct gpu gpu;

/* gpu.c */
void gpu_init(void);
void gpu_submit(struct job *job, struct job *after);
/* Does all that is due by now, after which gpu.now_ns is the present. */
void gpu_catch_up(void);
void gpu_wake(void);
void gpu_update_speed(void);
void gpu_hang(const char *cause);
uint8_t *gpu_memory(uint64_t address, uint64_t size_B, uint64_t *available_B);

/* commands.c */
enum opcode command_opcode(uint32_t header);
/* In dwords; 0 if the render engine has no such command. */
unsigned command_length(uint32_t header);
uint64_t command_address(const uint32_t *dw);
/* Returns when the next command is due, which is past limit_ns unless the
 * batch is ending.
 */
uint64_t commands_run(struct job *job, uint64_t limit_ns);
void post_sync_write(const struct post_sync *write);

/* registers.c */
void context_image_init(struct context_image *image);
struct context_image *statistics_image(void);
int register_statistic(uint32_t reg);
uint32_t register_read(uint32_t reg);
uint64_t register_read64(uint32_t reg);
void register_write(uint32_t reg, uint32_t value);
void registers_do_math(const uint32_t *dw, unsigned length);
void registers_set_predicate(uint32_t header);

/* state.c */
void state_record(enum opcode opcode, const uint32_t *dw);
struct kernel_cost state_kernel_cost(enum stage stage);

/* work.c */
void work_draw(const uint32_t *dw);
void work_dispatch(const uint32_t *dw);
void work_blit(const uint32_t *dw);
void work_foreign(uint64_t duration_ns);

/* counters.c */
void counters_advance(uint64_t until_ns);
void counters_rebase(bool to_zero);
void counters_log(const uint64_t *counters, const uint64_t *statistics);
/* Begins an event of the running job, with the totals so far. */
bool counters_log_totals(const char *event);

/* The kernel's side of a job's end. */
void job_retire(struct job *job);

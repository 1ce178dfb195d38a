/* SPDX-License-Identifier: MIT */

/*
 * How the command and its GL layer talk: through mapped files in a temporary
 * folder, so that a row is safe once written, however the program ends.
 *
 * The command writes the file "session". Each GL context appends records to a
 * file named by its number. Both ends come from one build, so the layout is
 * private and may change.
 */

#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define SPOOL_VARIABLE     "CROCUS_PERF_SPOOL"
#define SPOOL_SESSION_FILE "session"

/* A record never straddles chunks. A size of 0 ends a chunk. */
#define SPOOL_CHUNK_B     65536
#define SPOOL_MAX_METRICS 1024
#define SPOOL_MAX_TEXT_B  1024 /* with the terminator */
#define SPOOL_MAX_NAME_B  128

enum spool_level {
   SPOOL_FRAME,
   SPOOL_PASS,
   SPOOL_DRAW,
};

enum spool_frame_end {
   SPOOL_END_SWAP,
   SPOOL_END_FINISH,
   SPOOL_END_FLUSH,
};

/* In the order of the chain. */
enum spool_provider {
   SPOOL_PROVIDER_NONE,
   SPOOL_PROVIDER_COUNTERS,
   SPOOL_PROVIDER_TIMER,
   SPOOL_PROVIDER_STATISTICS,
   SPOOL_PROVIDER_CALLS,
   SPOOL_PROVIDER_CPU,
   SPOOL_PROVIDER_COUNT,
};

/* A row's status is the driver's Result Status, or one of these. */
enum spool_status {
   SPOOL_EXACT = 0,
   SPOOL_PROGRAM_QUERY = 1000,
   SPOOL_UNCOUNTABLE,
   SPOOL_UNMATCHED,
};

struct spool_metric {
   char symbol[SPOOL_MAX_NAME_B];
   char counter_name[SPOOL_MAX_NAME_B]; /* in GL_AMD_performance_monitor */
   bool needs_set;
};

struct spool_options {
   enum spool_level level;
   enum spool_frame_end frame_end;
   uint64_t first_frame;
   uint64_t last_frame;
   bool stop_after_last_frame;
   bool is_replay;
};

struct spool_session {
   struct spool_options options;

   /* Shared by every process of the program. */
   _Atomic uint64_t frames_ended;
   _Atomic uint32_t context_count;
   _Atomic uint32_t open_frames; /* measured, and not yet ended */
   _Atomic uint64_t unread_rows; /* ended, and not yet written */
   _Atomic int error;            /* an errno that cost rows */

   bool has_not_started;
   uint32_t metric_count;
   struct spool_metric metrics[];
};

enum spool_record_type {
   SPOOL_CONTEXT, /* always first */
   SPOOL_ROW,
   SPOOL_SHADER,
};

/* Followed by size_B bytes: the type's struct, its array, then its texts. */
struct spool_header {
   _Atomic uint32_t size_B;
   uint32_t type;
};

/* Array: a uint8_t provider for each metric. Texts: renderer, version. */
struct spool_context {
   uint64_t first_frame;
   uint32_t process_id;
   uint32_t is_gles;
};

/* Array: a double for each metric, NaN where there is none.
 * Texts: call, program's label, debug group, framebuffer's label.
 *
 * A frame's row follows its passes or draws. It has values only where the
 * session's level is SPOOL_FRAME.
 */
struct spool_row {
   uint64_t frame;
   uint64_t start_ns; /* CLOCK_MONOTONIC */
   uint64_t cpu_ns;
   uint64_t frame_ns; /* with the wait in the swap; 0 if there was no swap */
   uint32_t level;
   uint32_t pass;
   uint32_t draw;
   uint32_t draw_count;
   uint32_t program;
   uint32_t framebuffer;
   uint32_t status;
};

/* No array. Text: the driver's message. */
struct spool_shader {
   uint32_t program;
   uint32_t link; /* counts the context's links */
};

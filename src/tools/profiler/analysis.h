/* SPDX-License-Identifier: MIT */

/* What one reading of the table tells: totals, and where the cost lies. */

#pragma once

#include "table.h"
#include "totals.h"

#define SLOWEST_FRAMES 5

struct context_info {
   unsigned number;
   unsigned process_id;
   bool is_gles;
   char *renderer;
   char *version;
};

/* One compiled stage of a program. Numbers are -1 where the message has none.
 */
struct shader {
   unsigned context;
   unsigned program;
   char *label;
   char *message;
   char *stage;
   int simd_width;
   int instructions;
   int spills;
   int fills;
};

/* A pass or draw at one place in the frame, over all the frames that have it.
 */
struct hot_spot {
   struct hot_spot_key {
      unsigned context, pass, draw, program, framebuffer;
      GQuark call;
   } key;
   uint64_t count;
   double cost;
   double vertices;
   double fragments;
   double worst_cost;
   uint64_t worst_frame;
   char *name; /* its labels in the worst frame */
};

struct slow_frame {
   uint64_t frame;
   double time_ns;
   double cost;
   double rank; /* the longer of its times; in a replay, the cost */
};

struct analysis {
   const struct profile *profile;
   GArray *contexts; /* struct context_info */
   GArray *shaders;  /* struct shader */
   const char *device;
   const char *driver;
   bool is_simulated;

   uint64_t row_count;
   uint64_t unread_rows;
   uint64_t origin_ns;
   uint64_t disagreeing_rows;
   uint64_t first_disagreeing_frame;
   GHashTable *rows_by_status; /* status to uint64_t, but for SPOOL_EXACT */

   struct totals frames;
   GArray *frame_times_ns; /* double, sorted: from swap to swap */
   GArray *gpu_times_ns;   /* double, sorted: of each frame */
   GArray *gpu_to_cpu;     /* double, sorted: each frame's ratio of times */
   struct slow_frame slowest[SLOWEST_FRAMES];
   unsigned slowest_count;

   unsigned cost_column; /* by which passes and draws are ranked */
   double total_cost;
   GPtrArray *hot_spots[SPOOL_DRAW + 1]; /* by level, the costliest first */
};

void analysis_init(struct analysis *analysis, const struct profile *profile);
void analysis_clear(struct analysis *analysis);

int compare_doubles(const void *a, const void *b);

/* By nearest rank. NaN for an empty array. */
double percentile(const GArray *sorted, unsigned percent);

/* The mean for a frame, or NaN. */
double analysis_per_frame(const struct analysis *analysis, const char *symbol);

/* Fills in contexts and shaders, and each metric's providers. */
void analysis_read_contexts(struct analysis *analysis);

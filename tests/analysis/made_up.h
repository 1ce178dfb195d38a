/* SPDX-License-Identifier: MIT */

/* A profile from tables, with no program, GPU, file or clock behind it. */

#pragma once

#include "profiler/analysis/analysis.h"

#define US 1e3
#define MS 1e6

/* It stands in every frame from `first` to `last`, so many times. */
struct made_up_draw {
   int64_t first, last;
   int64_t program;
   double gpu_ns, vertices, fragments;
   unsigned times;   /* 0 stands for 1 */
   const char *call; /* NULL stands for a plain draw */
   uint64_t code_key;
};

/* The thread's time in each of those frames. A later entry adds to it. */
struct made_up_time {
   int64_t first, last;
   enum spool_activity activity;
   double ns;
};

/* It is enqueued 2 us before it starts. Without a kernel it is a transfer. */
struct made_up_command {
   int64_t frame;
   const char *kernel;
   double start_ns, gpu_ns;
   double wait_ns; /* from its start; 0 for none */
   int64_t program;
};

#define MADE_UP_ROOM 8

/* The first two tables end at an entry with a time of 0. */
struct made_up {
   int64_t frame_count;
   struct made_up_draw draws[MADE_UP_ROOM];
   struct made_up_time times[MADE_UP_ROOM];
   const struct made_up_command *commands;
   size_t command_count;
};

/* Valid until the next call. */
const struct analysis *analyse(const struct made_up *tables,
                               struct frame_range range);

/* Of the latest analysis. */
struct frame frame_at(int64_t number);

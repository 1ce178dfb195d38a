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
   double call_ns; /* the CPU time of the call */
   const struct experiment *experiment;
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

/* What a thread does in each of those frames. A thread's entries follow each
 * other from the start of the frame, and it waits for the rest of the frame.
 * Thread 0 ends the frames. Each millisecond counts as one stack sample.
 *
 * A stack is written from the outermost function in, as "main;libc:read". The
 * names before a colon stand for modules: see made_up_samples.c.
 */
struct made_up_sample {
   int64_t first, last;
   int64_t thread;
   double ns;
   const char *stack;
   enum thread_state state;
   enum wait_kind wait;
   int64_t waits_for; /* a thread other than 0, or else 0 */
};

#define MADE_UP_ROOM    8
#define MADE_UP_THREADS 3
#define THREAD_ID(n)    (100 + (n))

/* All tables but the commands end at an entry with a time of 0. */
struct made_up {
   int64_t frame_count;
   struct made_up_draw draws[MADE_UP_ROOM];
   struct made_up_time times[MADE_UP_ROOM];
   const struct made_up_command *commands;
   size_t command_count;
   struct made_up_sample samples[MADE_UP_ROOM];
   bool is_software;
   bool sleeps_quietly;   /* the whole process does, as far as the layer sees */
   const char *wait_call; /* that of SPOOL_IN_WAIT */

   /* If set, it may change a frame's times after the tables have set them. */
   void (*vary)(int64_t frame, double time_ns[SPOOL_ACTIVITY_COUNT]);
};

void add_made_up_samples(struct stacks *stacks, const struct made_up *tables,
                         int64_t frame, double from_ns, double to_ns);

/* Valid until the next call. */
const struct analysis *analyse(const struct made_up *tables,
                               struct frame_range range);

/* Of the latest analysis. */
struct frame frame_at(int64_t number);

/* Both return how many of their tests failed. */
int run_mixed_cause_tests(void);
int run_cpu_cause_tests(void);

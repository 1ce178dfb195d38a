/* SPDX-License-Identifier: MIT */

/* A total adds up the cost of all rows that belong to one thing that a
 * programmer can change, such as a shader program, a pass or a kernel.
 */

#pragma once

#include "row.h"

/* Rows with equal keys are added to the same total. */
struct total_key {
   uint64_t hash;
   int64_t numbers[2];
   const char *text;

   /* The number of totals of each kind is limited. Beyond the limit, a new key
    * is reduced to program_id and, for a draw, "text", so that the remaining
    * rows share a few totals.
    */
   int64_t program_id;
   int64_t group_id;
};

/* How heavily a fragment shader uses the texture sampler, in rising order. */
enum sampling {
   SAMPLES_LITTLE, /* no texels, or a few next to a loop of arithmetic */
   SAMPLES_SOME,   /* a few texels, and no loop that would outweigh them */
   SAMPLES_MUCH,   /* many texels, or some in a loop */
};

/* What the source text of a code object suggests about its cost. */
struct code_traits {
   enum sampling sampling;
   bool makes_vertices; /* it has a tessellation or geometry shader */
};

struct total {
   struct total_key key;
   int64_t id;

   /* This total collects the rows that came after the limit on the number of
    * totals was reached.
    */
   bool is_rest;

   const char *name;
   const char *label;

   /* A representative row: the costliest one of the total's costliest frame, or
    * a kernel's longest launch. Its pointers row::values and row::experiment
    * are no longer valid, so "known" has a copy of a launch's values.
    */
   struct row row;
   double known[KNOWN_COUNT];

   int64_t count;         /* the number of rows */
   int64_t missing_count; /* how many of the rows have no cost */
   int64_t frame_count;
   double total; /* the sum of the known costs, or NaN if there is none */
   double least;

   /* The mean cost per frame, over the frames in which the total has rows and
    * all of those have a cost. For a kernel, it is the mean per launch.
    */
   double mean;
   double whole_frames_total;
   int64_t whole_frame_count;
   double worst_cost; /* the highest cost in any one frame */

   /* The total's part of the frame that is still being added up. */
   struct {
      double cost;
      bool lacks_row;
      struct row costliest;
   } open;

   double share;
   double percent;

   /* Sums by enum known, which skip the rows that lack the value. */
   double sums[SUMMED_COUNT];

   int64_t sum_counts[SUMMED_COUNT];
   double bottleneck_ns[BOTTLENECK_COUNT];
   int bottleneck;

   /* Only for a shader program. */
   GPtrArray *sources; /* struct source */
   struct code_traits traits;

   /* Only for a draw: all experiments on it (or NULL), and the one that is
    * chosen for the outputs.
    */
   GPtrArray *tried;
   struct experiment experiment;

   /* Only for a kernel: the advice on the longest of its launches that got any
    * advice.
    */
   const char *advice;
   double advised_ns;
   double longest_advised_ns;

   /* Only for a transfer: sums over the rows that have both a size and a time,
    * and their quotient in bytes per second.
    */
   double rated_B;
   double rated_ns;
   double rate;
};

/* The CPU time of one of the program's functions. */
struct function_total {
   const char *name;
   const char *module;
   const char *file; /* NULL without debug information */
   int64_t line;

   /* The thread on which the function ran longest. */
   int64_t thread;
   const char *thread_name;

   /* The time for which the function is responsible, as
    * analysis/code_map.h defines that. Draws, uploads and the other timed calls
    * are left out, because they have totals of their own.
    */
   double time_ns;
   double driver_ns; /* the part of time_ns in API calls */
   double mean_ns;   /* time_ns per frame, or NaN if there are no frames */
   double share;     /* time_ns as a fraction of that of all functions */
   int64_t sample_count;

   double inclusive_ns; /* time_ns plus that of the functions that it calls */
};

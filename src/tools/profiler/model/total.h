/* SPDX-License-Identifier: MIT */

/* The cost of something that a programmer can change, over many rows. */

#pragma once

#include "row.h"

/* Rows of one kind of total belong together if their keys are equal. */
struct total_key {
   uint64_t hash;
   int64_t numbers[2];
   const char *text;

   /* Once the table is full, further rows keep only this and, for a draw, the
    * text.
    */
   int64_t program_id;
   int64_t group_id;
};

/* How much a fragment shader asks of the sampler, in rising order. */
enum sampling {
   SAMPLES_LITTLE, /* nothing, or a few texels beside a loop of arithmetic */
   SAMPLES_SOME,   /* a few texels, with no loop that would outweigh them */
   SAMPLES_MUCH,   /* many texels, or some in a loop */
};

/* What a code object's text tells of its cost. */
struct code_traits {
   enum sampling sampling;
   bool makes_vertices; /* by tessellation, or in a geometry shader */
};

struct total {
   struct total_key key;
   int64_t id;
   bool is_rest; /* it stands for all that found no room in the table */
   const char *name;
   const char *label;

   /* The costliest row of its worst frame, or a kernel's longest launch with
    * its values. The row's own pointers are void.
    */
   struct row row;
   double known[KNOWN_COUNT];

   int64_t count;         /* of rows */
   int64_t missing_count; /* of those, that lack the cost's metric */
   int64_t frame_count;
   double total; /* over the others; missing if there are none */
   double least;

   /* For a frame in which it has rows, and none of them lacks the metric. Of a
    * kernel, for a launch.
    */
   double mean;
   double whole_frames_total;
   int64_t whole_frame_count;
   double worst_cost; /* in one frame */

   /* Its part of the latest frame that has it. */
   struct {
      double cost;
      bool lacks_row;
      struct row costliest;
   } open;

   double share;
   double percent;
   double sums[SUMMED_COUNT]; /* over the rows that have each value */
   int64_t sum_counts[SUMMED_COUNT];
   double bottleneck_ns[BOTTLENECK_COUNT];
   int bottleneck;

   /* A program's. */
   GPtrArray *sources; /* struct source */
   struct code_traits traits;

   /* A draw's: all of its experiments, or NULL; and the one that it shows. */
   GPtrArray *tried;
   struct experiment experiment;

   /* A kernel's: the advice on its costliest launch that got any. */
   const char *advice;
   double advised_ns;
   double longest_advised_ns;

   /* A transfer's: over the rows that have both a size and a time. */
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

   /* The thread on which it ran longest. */
   int64_t thread;
   const char *thread_name;

   /* The time for which the function is responsible, as
    * analysis/code_map.h defines that. Draws, uploads and the other timed calls
    * are left out, because they have totals of their own.
    */
   double time_ns;
   double driver_ns; /* the part of time_ns in API calls */
   double mean_ns;   /* time_ns for a frame; missing without frames */
   double share;     /* of all functions' time_ns */
   int64_t sample_count;

   double inclusive_ns; /* with the time_ns of the functions that it calls */
};

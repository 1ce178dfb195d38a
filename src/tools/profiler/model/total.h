/* SPDX-License-Identifier: MIT */

/* A total adds up the cost of all measurements (rows) that belong to one thing
 * that a programmer can change, such as a shader program, a pass or a kernel.
 */

#pragma once

#include "row.h"

/* Identifies the pass, shader program, draw, kernel or the like that a
 * measurement belongs to. Measurements with equal keys are added up together.
 */
struct total_key {
   uint64_t hash;
   int64_t numbers[2];
   const char *text;

   /* For a draw, program_id and group_id are the total::id of its shader
    * program and of its debug group. To bound memory, the number of distinct
    * keys is limited. Once the limit is reached, a new key keeps only
    * program_id and, for a draw, the call's name in "text", so that many
    * measurements are added up together.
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

/* What the source text of a shader program suggests about its cost. */
struct code_traits {
   enum sampling sampling;
   bool makes_vertices; /* it has a tessellation or geometry shader */
};

struct total {
   struct total_key key;
   int64_t id;

   /* To bound memory, only a limited number of passes, shader programs and
    * debug groups get a struct total of their own. This is set in the one
    * struct that lumps together all those that came after the limit was
    * reached.
    */
   bool is_rest;

   const char *name;
   const char *label;

   /* One of the summed measurements, which the outputs show as an example: the
    * costliest one in the costliest frame, or a kernel's longest launch. Its
    * row.values and row.experiment are no longer valid, so "known" has a copy
    * of its values, indexed by enum known.
    */
   struct row row;
   double known[KNOWN_COUNT];

   int64_t count;         /* the number of measurements added */
   int64_t missing_count; /* how many measurements lack a cost */
   int64_t frame_count;
   double total; /* the sum of the known costs, or NaN if there is none */
   double least;

   /* The mean cost per frame, over the frames in which this work occurs and all
    * its measurements have a cost. For a kernel, it is the mean per launch.
    */
   double mean;
   double whole_frames_total;
   int64_t whole_frame_count;
   double worst_cost; /* the highest cost in any one frame */

   /* A struct total adds up measurements frame by frame. This is the running
    * state for the current frame: the sum of its measurements' costs so far,
    * whether any of them lacked a cost, and the costliest of them.
    */
   struct {
      double cost;
      bool lacks_row;
      struct row costliest;
   } open;

   double share;
   double percent;

   /* For the first few metrics of enum known, such as vertices, the sum over
    * the measurements that have a value, and the number of those measurements.
    */
   double sums[SUMMED_COUNT];

   int64_t sum_counts[SUMMED_COUNT];
   double bottleneck_ns[BOTTLENECK_COUNT];
   int bottleneck;

   /* "sources" and "traits" are set only for the sum of a shader program's
    * draws.
    */
   GPtrArray *sources; /* struct source */
   struct code_traits traits;

   /* These are set only for a draw. --explain repeats a draw with changes to
    * find its bottleneck, possibly in several frames. "tried" has all those
    * results, or is NULL. "experiment" is the one that the outputs show.
    */
   GPtrArray *tried;
   struct experiment experiment;

   /* These are set only for a kernel. A launch of it may be set up badly, for
    * example with unsuitable work sizes. advised_ns is the time of all such
    * launches, and longest_advised_ns is the time of the longest of them.
    * "advice" tells the user what is wrong with that longest launch. It is
    * reset to NULL if advised_ns is only a small share of the kernel's time.
    */
   const char *advice;
   double advised_ns;
   double longest_advised_ns;

   /* These are set only for a transfer. rated_B and rated_ns are sums over the
    * commands that have both a size and a time. "rate" is their quotient, in
    * bytes per second.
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

   /* The time in which this was the innermost of the program's own functions on
    * the stack, so time in libraries is included. Draws, uploads and the other
    * API calls that the profiler times are left out, because they are listed
    * separately.
    */
   double time_ns;
   double driver_ns; /* the part of time_ns in API calls */
   double mean_ns;   /* time_ns per frame, or NaN if there are no frames */

   /* time_ns divided by the sum of all functions' time_ns. */
   double share;

   int64_t sample_count;

   double inclusive_ns; /* time_ns plus that of the functions that it calls */
};

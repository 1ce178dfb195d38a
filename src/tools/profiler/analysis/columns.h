/* SPDX-License-Identifier: MIT */

/* The metrics that the analysis knows by name. */

#pragma once

#include <math.h>

#include "profiler/profile.h"

/* Each is NO_COLUMN if it was not measured. */
struct columns {
   int gpu_time;
   int vertices;
   int fragments;
   int vertex_cycles;
   int fragment_cycles;
   int memory_read_bytes;
   int memory_write_bytes;
   int samplers_busy;
   int sampler_bottleneck;
};

static inline struct columns
columns_find(const GPtrArray *metrics)
{
   return (struct columns){
      .gpu_time = metrics_find(metrics, "gpu_time"),
      .vertices = metrics_find(metrics, "vertices"),
      .fragments = metrics_find(metrics, "fragments"),
      .vertex_cycles = metrics_find(metrics, "vertex_cycles"),
      .fragment_cycles = metrics_find(metrics, "fragment_cycles"),
      .memory_read_bytes = metrics_find(metrics, "memory_read_bytes"),
      .memory_write_bytes = metrics_find(metrics, "memory_write_bytes"),
      .samplers_busy = metrics_find(metrics, "SamplersBusy"),
      .sampler_bottleneck = metrics_find(metrics, "SamplerBottleneck"),
   };
}

static inline double
row_value(const struct row *row, int column)
{
   return column == NO_COLUMN ? NAN : row->values[column];
}

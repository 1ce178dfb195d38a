/* SPDX-License-Identifier: MIT */

/* Makes the index that tells the layer a trace's call numbers and object names.
 * layers/gl/trace_index.h has its layout.
 */

#pragma once

#include <glib.h>

#include "capture/spool.h"

struct trace_lists {
   GBytes *index; /* NULL if the trace's version is not one that we can read */
   uint64_t frame_count;
   bool is_cut_short; /* before the last frame that the options ask for */
};

/* Reads as much of the trace as the options ask for. False if it is no trace.
 */
bool trace_lists_make(struct trace_lists *lists, const char *trace,
                      const struct spool_options *options);

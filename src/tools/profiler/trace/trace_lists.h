/* SPDX-License-Identifier: MIT */

/*
 * This folder implements `crocus-perf replay`, which profiles a trace that
 * apitrace recorded. apitrace's own player runs the trace with the GL layer
 * loaded, several times if need be, so a replay can measure more counters than
 * the hardware counts at once.
 *
 * The measurements should show the call numbers and object names of the trace,
 * but the player does not pass those on. So crocus-perf first scans the trace
 * and builds an index, which the layer follows while the trace plays. This
 * header builds that index. Its layout is in layers/gl/trace_index.h.
 */

#pragma once

#include <glib.h>

#include "capture/spool.h"

struct trace_lists {
   /* The call numbers and GL object names found in the trace, in the layout of
    * layers/gl/trace_index.h. Our library in apitrace's player labels its
    * measurements with them. It is NULL if we cannot read this version of the
    * trace format.
    */
   GBytes *index;

   uint64_t frame_count;

   /* The file is truncated or damaged before the last requested frame. */
   bool is_cut_short;
};

/* Collects the trace's call numbers and GL object names, so that the
 * measurements of a replay can be labelled with them. It reads only as far as
 * the last frame that the options ask for. Returns false if the file is not a
 * trace.
 */
bool trace_lists_make(struct trace_lists *lists, const char *trace,
                      const struct spool_options *options);

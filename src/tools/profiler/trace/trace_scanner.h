/* SPDX-License-Identifier: MIT */

/*
 * A parser for apitrace's file format, which is described in apitrace's
 * FORMAT.markdown. It extracts only call numbers and object names. Using
 * `apitrace dump` for this would take longer than the replay itself.
 */

#pragma once

#include "trace_stream.h"

struct trace_call {
   void *function; /* what trace_visitor::find_function returned */
   uint32_t number;

   /* An array of uint32_t, with the unsigned integers that occur in the call's
    * array arguments and in its result. For glGen*() and glCreate*(), these are
    * the names of the new objects.
    */
   GArray *names;
};

struct trace_visitor {
   /* Called once for each function that occurs in the trace. Returns a pointer
    * to pass on in trace_call::function, or NULL to skip the function's calls.
    */
   void *(*find_function)(const char *name, void *data);

   /* Called for each call, in the order in which the calls returned, which is
    * the order in which apitrace replays them. Return false to stop the scan.
    */
   bool (*visit)(const struct trace_call *call, void *data);

   void *data;
};

enum trace_end {
   TRACE_COMPLETE, /* read to the end, or until the visitor stopped the scan */

   /* Truncated or damaged; the calls before that point were visited. */
   TRACE_CUT_SHORT,

   TRACE_OF_OTHER_VERSION,
};

enum trace_end trace_scan(struct trace_stream *stream,
                          const struct trace_visitor *visitor);

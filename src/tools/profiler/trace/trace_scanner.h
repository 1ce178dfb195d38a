/* SPDX-License-Identifier: MIT */

/*
 * Finds calls in an apitrace file, by the grammar in apitrace's
 * FORMAT.markdown. Having `apitrace dump` print them takes longer than the
 * replay itself.
 */

#pragma once

#include "trace_stream.h"

struct trace_call {
   void *function; /* from trace_visitor::find_function */
   uint32_t number;

   /* The unsigned numbers in its arrays, and its result: all that it creates.
    */
   GArray *names;
};

struct trace_visitor {
   /* Once for each function. NULL if its calls are of no interest. */
   void *(*find_function)(const char *name, void *data);

   /* In the order in which calls returned, as the player plays them. False ends
    * the scan.
    */
   bool (*visit)(const struct trace_call *call, void *data);

   void *data;
};

enum trace_end {
   TRACE_COMPLETE,  /* as far as the visitor wanted it */
   TRACE_CUT_SHORT, /* or damaged; the calls before that place were shown */
   TRACE_OF_OTHER_VERSION,
};

enum trace_end trace_scan(struct trace_stream *stream,
                          const struct trace_visitor *visitor);

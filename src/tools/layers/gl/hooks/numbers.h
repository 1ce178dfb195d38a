/* SPDX-License-Identifier: MIT */

/*
 * During a replay, finds the call number in the trace of each call that reaches
 * a hook.
 */

#pragma once

#include "layers/gl/state/trace.h"

/* During the replay of an apitrace file, returns the number that the call now
 * being played has in that file, or SPOOL_NO_CALL_NUMBER. "list" holds the
 * numbers of the called function. Any frames whose glFrameTerminatorGREMEDY()
 * precedes the call in the file are ended first. "is_work" is true for a call
 * that gives the GPU work.
 */
uint64_t numbers_next_call(struct trace_list *list, bool is_work);

#define TRACE_NUMBER(list_name, is_work)                                       \
   ({                                                                          \
      static struct trace_list list = {.name = (list_name)};                   \
      list.is_found && !list.left ? SPOOL_NO_CALL_NUMBER                       \
                                  : numbers_next_call(&list, is_work);         \
   })

#define WORK_NUMBER(function) TRACE_NUMBER(#function, true)
#define CALL_NUMBER(function) TRACE_NUMBER(#function, false)

/* During the replay of a trace, ends a frame for each
 * glFrameTerminatorGREMEDY() that directly follows the last played call. Call
 * this before apitrace's player unbinds or destroys its context.
 */
void numbers_end_due_frames(void);

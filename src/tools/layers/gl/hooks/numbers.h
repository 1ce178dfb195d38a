/* SPDX-License-Identifier: MIT */

/*
 * During a replay, finds the call number in the trace of each call that reaches
 * a hook.
 */

#pragma once

#include "layers/gl/state/trace.h"

/* Returns the number of the function's next call, or SPOOL_NO_CALL_NUMBER. It
 * first ends any frames whose glFrameTerminatorGREMEDY() comes before that call
 * in the trace. "is_work" is true for a call that gives the GPU work.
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

/* Ends a frame for each glFrameTerminatorGREMEDY() that directly follows the
 * last played call. Call this before the player unbinds or destroys its
 * context.
 */
void numbers_end_due_frames(void);

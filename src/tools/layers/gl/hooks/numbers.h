/* SPDX-License-Identifier: MIT */

/* In a replay, the trace's number of the call that a hook has received. */

#pragma once

#include "layers/gl/state/trace.h"

/* First ends the frames that the player has ended since its last call. */
uint64_t numbers_next_call(struct trace_list *list, bool is_work);

#define TRACE_NUMBER(list_name, is_work)                                       \
   ({                                                                          \
      static struct trace_list list = {.name = (list_name)};                   \
      list.is_found && !list.left ? SPOOL_NO_CALL_NUMBER                       \
                                  : numbers_next_call(&list, is_work);         \
   })

#define WORK_NUMBER(function) TRACE_NUMBER(#function, true)
#define CALL_NUMBER(function) TRACE_NUMBER(#function, false)

/* Before the player lets its context go: ends the frames that come next. */
void numbers_end_due_frames(void);

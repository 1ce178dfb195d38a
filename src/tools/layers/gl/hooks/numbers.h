/* SPDX-License-Identifier: MIT */

/*
 * When an apitrace file is replayed, finds the number that each intercepted
 * call has in that file, so that the user can look a measured call up in
 * apitrace's tools.
 */

#pragma once

#include "layers/gl/state/trace.h"

/*
 * During the replay of an apitrace file, returns the number that the call now
 * being played has in that file, or SPOOL_NO_CALL_NUMBER. "list" holds the
 * numbers of all calls of this GL function. This also ends a frame for each
 * glFrameTerminatorGREMEDY() that precedes the call in the file, because
 * apitrace's player never calls that function.
 *
 * Set "is_work" for a call that gives the GPU work. If any call that precedes
 * it in the file has not reached the layer by then, the player must have
 * skipped that call. Its number is then discarded, so that a later call does
 * not get it.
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

/* During the replay of an apitrace file, ends a frame for each
 * glFrameTerminatorGREMEDY() that comes directly after the last played call in
 * that file. apitrace's player never calls that function, so the layer normally
 * ends such a frame when it intercepts the next GL call. Call this before the
 * player unbinds or destroys its context, since there may then be no next call.
 */
void numbers_end_due_frames(void);

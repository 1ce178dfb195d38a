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
 * numbers of all calls of this GL function. It also ends a frame for each
 * glFrameTerminatorGREMEDY() before the call, which the player does not play.
 *
 * Set "is_work" for a call that gives the GPU work. Earlier calls of any
 * function that have not been seen by then are taken as skipped by the player,
 * so that their numbers are not given to later calls.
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
 * glFrameTerminatorGREMEDY() that directly follows the last played call. The
 * player never calls that function, so such a frame is normally ended at the
 * next call. Call this before the player unbinds or destroys its context, when
 * there may be no next call.
 */
void numbers_end_due_frames(void);

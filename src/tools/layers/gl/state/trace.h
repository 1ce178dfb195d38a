/* SPDX-License-Identifier: MIT */

/*
 * When an apitrace file is replayed, reads the lists of call numbers and object
 * names that crocus-perf extracted from it (see ../trace_index.h). No locking
 * is needed, because apitrace's player runs only one thread at a time. Outside
 * a replay, every list is empty.
 */

#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "capture/spool.h"
#include "layers/gl/trace_index.h"

struct trace_list {
   const char *name;
   _Atomic bool is_found;
   const struct trace_item *items;
   size_t left;
};

/* "list" holds call numbers or object names from the apitrace file that is
 * being replayed. This removes the list's next item and returns its value, or
 * SPOOL_NO_CALL_NUMBER if the list is empty.
 */
uint64_t trace_list_next(struct trace_list *list);

/* "list" holds calls from the apitrace file that is being replayed. This
 * returns the position of the list's next call among all calls of the file, in
 * the order in which they are played. The call stays in the list. Returns
 * UINT32_MAX if the list is empty.
 */
uint32_t trace_list_next_position(struct trace_list *list);

/*
 * While an apitrace file is replayed, "list" has an item for each call of one
 * GL function in that file. This removes and returns the item for the call that
 * is being played now, or returns NULL if the list is empty.
 *
 * apitrace's player skips some calls, and their items must not be returned for
 * later calls. To detect that, set "is_work" for a draw or another call that
 * gives the GPU work. Any item of any function's list that should have been
 * played before that call is then known to be skipped, and is discarded.
 */
const struct trace_item *trace_list_next_call(struct trace_list *list,
                                              bool is_work);

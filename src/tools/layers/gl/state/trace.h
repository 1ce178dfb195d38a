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

/* Removes the list's next item and returns its value, which is a call number or
 * an object name from the replayed trace. Returns SPOOL_NO_CALL_NUMBER at the
 * end.
 */
uint64_t trace_list_next(struct trace_list *list);

/* Returns the position, in the order in which the trace's calls are played, of
 * the list's next item. The item is not removed. Returns UINT32_MAX at the end
 * of the list.
 */
uint32_t trace_list_next_position(struct trace_list *list);

/*
 * "list" has an item for each call of one GL function in the trace that is
 * being replayed. Removes and returns the item for the call that is being
 * played now, or returns NULL at the end.
 *
 * apitrace's player skips some calls, whose items must be dropped. So set
 * "is_work" for a call that gives the GPU work: from then on, the lists of all
 * functions drop the items that come before this call in playing order.
 */
const struct trace_item *trace_list_next_call(struct trace_list *list,
                                              bool is_work);

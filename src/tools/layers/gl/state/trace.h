/* SPDX-License-Identifier: MIT */

/* Follows a replay through the trace's index. The player runs one thread at a
 * time. In a live program there is no index, and nothing is found.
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

/* A list's next item, or SPOOL_NO_CALL_NUMBER. */
uint64_t trace_list_next(struct trace_list *list);

/* The turn of a list's next item, or UINT32_MAX. */
uint32_t trace_list_next_position(struct trace_list *list);

/* The function's call that is being played, or NULL. */
const struct trace_item *trace_list_next_call(struct trace_list *list,
                                              bool is_work);

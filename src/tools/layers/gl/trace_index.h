/* SPDX-License-Identifier: MIT */

/*
 * What the layer needs to know of a trace. The player does not say which call
 * it is playing, but it plays each function's calls in order, so the command
 * leaves a list for each function in a file of the spool.
 *
 * The file: a struct trace_index, then the lists' items.
 */

#pragma once

#include <stdint.h>

#define TRACE_INDEX_FILE "trace-index"

/* A list named as a function holds the numbers of its calls. These hold the
 * numbers of all swaps, and the names that the traced program was given.
 */
#define TRACE_LIST_SWAPS        "swaps"
#define TRACE_LIST_TERMINATORS  "glFrameTerminatorGREMEDY"
#define TRACE_LIST_PROGRAMS     "programs" /* and shaders */
#define TRACE_LIST_FRAMEBUFFERS "framebuffers"
#define TRACE_LIST_TEXTURES     "textures"

struct trace_item {
   uint32_t
      position; /* rises as calls are played; across threads numbers may not */
   uint32_t value;
};

struct trace_index {
   uint64_t list_count;
   struct trace_list_place {
      char name[64];
      uint64_t offset_B;
      uint64_t count; /* of struct trace_item */
   } lists[];
};

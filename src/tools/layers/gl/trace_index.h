/* SPDX-License-Identifier: MIT */

/*
 * The index of a trace, from which the layer learns the trace's call numbers
 * and object names during a replay. apitrace's player does not say which call
 * it is playing. But it plays each function's calls in order, so crocus-perf
 * writes a list of call numbers for each function, and the layer takes the next
 * item each time that function is called.
 *
 * The file is in the folder that crocus-perf shares with the layer. It has a
 * struct trace_index, followed by the items of all lists.
 */

#pragma once

#include <stdint.h>

#define TRACE_INDEX_FILE "trace-index"

/* Before it replays an apitrace file, crocus-perf writes lists of numbers from
 * that file for the layer. These are the names of some of the lists. Most
 * lists, including TRACE_LIST_TERMINATORS, are named after a GL function and
 * hold the numbers of its calls. TRACE_LIST_SWAPS holds the numbers of the
 * calls of all buffer swap functions. The lists of programs, framebuffers and
 * textures hold the names that GL gave to those objects during recording, in
 * order of creation.
 */
#define TRACE_LIST_SWAPS        "swaps"
#define TRACE_LIST_TERMINATORS  "glFrameTerminatorGREMEDY"
#define TRACE_LIST_PROGRAMS     "programs" /* includes shaders */
#define TRACE_LIST_FRAMEBUFFERS "framebuffers"
#define TRACE_LIST_TEXTURES     "textures"

struct trace_item {
   /* The call's position in the replay order. Call numbers cannot be used
    * for ordering, since calls of different threads may be played out of
    * numerical order.
    */
   uint32_t position;

   uint32_t value;
};

struct trace_index {
   uint64_t list_count;
   struct trace_list_place {
      char name[64];
      uint64_t offset_B;
      uint64_t count; /* number of struct trace_item */
   } lists[];
};

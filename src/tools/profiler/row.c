/* SPDX-License-Identifier: MIT */

#include "row.h"

#include <string.h>

const char *const activity_names[] = {
   [SPOOL_IN_COMPILE] = "compile",   [SPOOL_IN_UPLOAD] = "upload",
   [SPOOL_IN_READBACK] = "readback", [SPOOL_IN_WAIT] = "wait",
   [SPOOL_IN_DRAW] = "draw_calls",   [SPOOL_IN_GPU] = "gpu",
   [SPOOL_IN_SWAP] = "swap",         [SPOOL_IN_PROGRAM] = "program",
   [SPOOL_IN_SLEEP] = "sleep",       [SPOOL_IN_PROFILER] = "profiler",
};

const char *const cause_names[] = {
   [CAUSE_GPU] = "gpu",
   [CAUSE_COMPILE] = "compile",
   [CAUSE_UPLOAD] = "upload",
   [CAUSE_READBACK] = "readback",
   [CAUSE_DRAW_CALLS] = "draw calls",
   [CAUSE_PROGRAM] = "program",
   [CAUSE_IDLE] = "idle",
   [CAUSE_UNKNOWN] = "unknown",
};

const char *const bottleneck_names[] = {
   [BOTTLENECK_VERTEX] = "vertex",   [BOTTLENECK_FRAGMENT] = "fragment",
   [BOTTLENECK_SAMPLER] = "sampler", [BOTTLENECK_MEMORY] = "memory",
   [BOTTLENECK_COMPUTE] = "compute", [BOTTLENECK_PIXEL] = "pixel",
   [BOTTLENECK_UNKNOWN] = "unknown",
};

struct row
row_blank(enum spool_level level)
{
   return (struct row){
      .level = level,
      .state = NO_ID,
      .call_number = SPOOL_NO_CALL_NUMBER,
      .status = STATUS_EXACT,
      .call = "",
      .label = "",
      .group = "",
      .framebuffer_label = "",
      .ids = {NO_ID, NO_ID, NO_ID, NO_ID},
      .bottleneck = BOTTLENECK_UNKNOWN,
   };
}

/* A saved profile has only the names. Any other name is that of a fault. */
static int
severity(const char *status)
{
   return spool_status_severity(
      strcmp(status, STATUS_EXACT) == 0        ? SPOOL_EXACT
      : strcmp(status, STATUS_UNVERIFIED) == 0 ? SPOOL_UNVERIFIED
      : strcmp(status, STATUS_COMPILED) == 0   ? SPOOL_COMPILED
                                               : SPOOL_NO_RESULT);
}

const char *
status_of_both(const char *first, const char *second)
{
   return severity(second) > severity(first) ? second : first;
}

void
count_flagged(json_t *counts, const char *status)
{
   if (strcmp(status, STATUS_EXACT) == 0)
      return;

   json_t *count = json_object_get(counts, status);
   if (count)
      json_integer_set(count, json_integer_value(count) + 1);
   else
      json_object_set_new(counts, status, json_integer(1));
}

void
frame_info_copy(struct frame_info *to, const struct frame_info *from)
{
   frame_info_clear(to);
   *to = *from;
   for (unsigned i = 0; i < SPOOL_ACTIVITY_COUNT; i++)
      json_incref(to->longest_call[i]);
   json_incref(to->culprit);
}

void
frame_info_clear(struct frame_info *info)
{
   for (unsigned i = 0; i < SPOOL_ACTIVITY_COUNT; i++)
      json_decref(info->longest_call[i]);
   json_decref(info->culprit);
   *info = (struct frame_info){0};
}

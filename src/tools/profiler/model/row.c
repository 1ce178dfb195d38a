/* SPDX-License-Identifier: MIT */

#include "row.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *const level_names[] = {"frame", "pass", "draw", NULL};

const char *const activity_names[SPOOL_ACTIVITY_COUNT + 1] = {
   [SPOOL_IN_COMPILE] = "compile",
   [SPOOL_IN_UPLOAD] = "upload",
   [SPOOL_IN_READBACK] = "readback",
   [SPOOL_IN_WAIT] = "wait",
   [SPOOL_IN_DRAW] = "draw_calls",
   [SPOOL_IN_GPU] = "gpu",
   [SPOOL_IN_SWAP] = "swap",
   [SPOOL_IN_ALLOCATE] = "allocate",
   [SPOOL_IN_PROGRAM] = "program",
   [SPOOL_IN_SLEEP] = "sleep",
   [SPOOL_IN_STARVED] = "starved",
   [SPOOL_IN_PROFILER] = "profiler",
   [SPOOL_IN_OTHER_WINDOWS] = "other_windows",
};

const char *const cause_names[CAUSE_COUNT + 1] = {
   "gpu",     "compile", "upload",  "readback", "draw calls", "driver",
   "program", "io",      "starved", "idle",     "unknown"};

const char *const bottleneck_names[BOTTLENECK_COUNT + 1] = {
   "vertex", "fragment", "sampler", "memory", "compute", "pixel", "unknown"};

const char *const work_kind_names[] = {"kernel", "transfer", "map",
                                       "fill",   "draw",     NULL};

struct row
row_blank(const struct columns *columns, enum spool_level level)
{
   struct row row = {
      .columns = columns, .level = level, .status = STATUS_EXACT};
   row.api = columns->api;
   row.api_name = row.call = row.label = row.group = row.framebuffer_label = "";
   row.frame = row.program = row.context = row.pass = row.draw = NONE;
   row.draw_count = row.framebuffer = row.state = row.call_number = NONE;
   row.thread = row.wait_thread = NONE;
   row.queue = row.kind = row.bottleneck = NONE;
   row.compile_ns = row.device_start_ns = row.wait_start_ns = row.released_ns =
      NAN;
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++)
      row.ids[kind] = NONE;
   return row;
}

struct frame
frame_blank(const struct columns *columns)
{
   struct frame frame = {.row = row_blank(columns, SPOOL_FRAME),
                         .context_count = 1,
                         .window = NONE,
                         .cause = NONE};
   frame.frame_ns = frame.time_ns[0] = frame.upload_B = frame.readback_B = NAN;
   return frame;
}

/* Ranks a measurement's status: the higher the result, the less its values can
 * be trusted. It goes by the name, because a saved profile does not have the
 * numeric codes. Any status other than "exact", "unverified" and "compiled"
 * means that values are missing.
 */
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
flags_add(GPtrArray *flags, const char *status)
{
   FOR_EACH(struct flag, flag, flags) {
      if (strcmp(flag->status, status) == 0) {
         flag->count++;
         return;
      }
   }
   if (strcmp(status, STATUS_EXACT) != 0)
      list_add(flags, (struct flag){status, 1, ""});
}

const char *
sizes_text(const struct sizes *sizes, char separator)
{
   char text[G_N_ELEMENTS(sizes->of) * 24] = "", *end = text;
   for (unsigned i = 0; i < sizes->count; i++)
      end += sprintf(end, "%c%" PRId64, separator, sizes->of[i]);
   return text_keep(text + 1);
}

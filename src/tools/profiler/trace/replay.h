/* SPDX-License-Identifier: MIT */

/* The steps of `crocus-perf replay`. `compare` also uses them to play traces.
 */

#pragma once

#include "profiler/request.h"
#include "trace_lists.h"

struct trace_file {
   const char *name; /* the path as the user typed it, for messages */
   char *path;
   struct trace_lists lists;
};

struct playing {
   const struct steering_options *steering;
   bool is_quiet; /* show neither the progress bar nor the player's warnings */

   /* When to stop the player, on g_get_monotonic_time(), or 0 for never. */
   gint64 deadline_us;
};

/* Checks that "shown", a path as the user typed it, is a readable apitrace
 * file. Collects the trace's call numbers and GL object names, so that the
 * measurements of a replay can be labelled with them. On failure, prints an
 * error and returns false. The caller must call replay_close_trace() in either
 * case.
 */
bool replay_open_trace(struct trace_file *file, const char *shown,
                       const struct spool_options *options);
void replay_close_trace(struct trace_file *file);

/* Decides how often to replay the trace, and with which counters each time.
 * Returns REQUEST_CONTINUE, or an exit status on failure.
 */
int replay_plan(struct request *request);

/* Plays the trace once for each set of counters that replay_plan() has put in
 * profile::rounds. Returns false if a replay failed or the trace is truncated.
 * The profile then still has the frames that were played.
 */
bool replay_play(struct profile *profile, const struct trace_file *file,
                 const struct playing *playing);

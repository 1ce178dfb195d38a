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
   gint64 deadline_us; /* see launch::deadline_us */
};

/* Checks and indexes the trace. On failure, prints an error and returns false.
 * The caller must call replay_close_trace() in either case.
 */
bool replay_open_trace(struct trace_file *file, const char *shown,
                       const struct spool_options *options);
void replay_close_trace(struct trace_file *file);

/* Plans the replay passes. Returns REQUEST_CONTINUE or an exit status. */
int replay_plan(struct request *request);

/* Plays the trace once for each of the profile's rounds. Returns false if a
 * round failed or the trace is truncated. The profile then still has the frames
 * that were played.
 */
bool replay_play(struct profile *profile, const struct trace_file *file,
                 const struct playing *playing);

/* SPDX-License-Identifier: MIT */

/* The steps of `replay`, which `compare` takes too. */

#pragma once

#include "profiler/request.h"
#include "trace_lists.h"

struct trace_file {
   const char *name; /* as the user gave it */
   char *path;
   struct trace_lists lists;
};

struct playing {
   const struct steering_options *steering;
   bool is_quiet;      /* no progress bar, and none of the player's warnings */
   gint64 deadline_us; /* as launch::deadline_us */
};

/* False after an error message. Close the file either way. */
bool replay_open_trace(struct trace_file *file, const char *shown,
                       const struct spool_options *options);
void replay_close_trace(struct trace_file *file);

/* Plans the replay passes. Returns REQUEST_CONTINUE or an exit status. */
int replay_plan(struct request *request);

/* Plays the trace once for each of the profile's rounds. False if one failed,
 * or if the trace breaks off; the profile then still has its first frames.
 */
bool replay_play(struct profile *profile, const struct trace_file *file,
                 const struct playing *playing);

/* SPDX-License-Identifier: MIT */

/* Runs a program under the layer, and stands in for it: signals go on to it,
 * and its end becomes ours.
 */

#pragma once

#include "profiler/model/profile.h"
#include "steering.h"

struct launch {
   char **command;
   const struct profile *profile; /* whose round it is; NULL for a probe */
   struct profile *sampled; /* it gets the program's stack samples; or NULL */
   bool hides_output;
   bool keeps_errors; /* in the round's LAUNCH_ERRORS_FILE, unshown */

   /* NULL for a trial of ours, which the user does not steer. */
   const struct steering_options *steering;
   bool shows_status;

   /* When to stop the program, on g_get_monotonic_time(); 0 for never. */
   gint64 deadline_us;

   /* Optional; called once the round has its spool, before the program starts.
    */
   void (*prepare)(const struct round *round, void *data);

   /* Optional; called many times a second. */
   void (*tick)(const struct round *round, void *data);
   void *data;
};

#define LAUNCH_FAILED      (-1)
#define LAUNCH_ERRORS_FILE "errors"

/* From here on no signal ends us: they are the program's. */
void launch_hold_signals(void);

/* Once it has ended, a further Ctrl-C or SIGTERM is meant for us. */
void launch_release_signals(void);

/* The last signal that asked us to end, or 0. */
int launch_interruption(void);

/* The same, but it also takes a signal that came while no program ran. */
int launch_poll_interruption(void);

/* Fills the round's spool afresh. Returns a status as from wait(), or
 * LAUNCH_FAILED after an error message.
 */
int launch_round(const struct launch *launch, struct round *round,
                 const struct spool_options *options);

/* Whether the last launch got as far as the program. */
bool launch_has_started(void);

/* Returns the program's exit status, or dies of its signal. */
int launch_pass_on(int status);

/* After the last round: compiles the first one's shaders for their statistics.
 */
void launch_shader_statistics(const struct profile *profile);

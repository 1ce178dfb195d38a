/* SPDX-License-Identifier: MIT */

/*
 * This folder starts the program with the layers (our libraries that measure
 * API calls) loaded into it, turns measuring on and off while it runs, and
 * explains a run that measured nothing.
 *
 * crocus-perf stays the program's parent, so that it can read the layers'
 * measurements afterwards even if the program crashes. To a shell or to Steam
 * it must still behave as the program would. So it forwards signals to the
 * program, and finally exits with the program's status or dies of the same
 * signal.
 */

#pragma once

#include "profiler/model/profile.h"
#include "steering.h"

struct launch {
   char **command;

   /* The profile that this execution belongs to. Its settings are saved beside
    * the measurements, so that `report` can read those if crocus-perf dies. It
    * is NULL if the command is one of crocus-perf's own tests of the driver.
    */
   const struct profile *profile;

   /* The profile that receives samples of the call stacks, or NULL to take
    * none.
    */
   struct profile *sampled;

   bool hides_output;

   /* Redirect the program's standard error to LAUNCH_ERRORS_FILE, in the
    * execution's temporary folder.
    */
   bool keeps_errors;

   /* When to start and stop measuring. It is NULL for crocus-perf's own tests
    * of the driver, which the user does not control.
    */
   const struct steering_options *steering;
   bool shows_status;

   /* When to stop the program, on g_get_monotonic_time(); 0 for never. */
   gint64 deadline_us;

   /* An optional callback for when round->folder has been created, before the
    * program starts.
    */
   void (*prepare)(const struct round *round, void *data);

   /* An optional callback that runs many times a second while the program runs.
    */
   void (*tick)(const struct round *round, void *data);
   void *data;
};

#define LAUNCH_FAILED      (-1)
#define LAUNCH_ERRORS_FILE "errors"

/* Blocks the signals that would end crocus-perf, so that they can be forwarded
 * to the program.
 */
void launch_hold_signals(void);

/* Call this after the program has ended, so that Ctrl-C and SIGTERM end
 * crocus-perf again.
 */
void launch_release_signals(void);

/* Returns the last signal that asked crocus-perf to end, or 0. */
int launch_interruption(void);

/* Returns the last signal that asked crocus-perf to end, or 0. Unlike
 * launch_interruption(), it also notices a signal that is still blocked,
 * because it arrived while no program was running.
 */
int launch_poll_interruption(void);

/* Runs the program once, and creates round->folder for the measurements of that
 * execution. Returns a status as wait() does, or LAUNCH_FAILED after an error
 * message.
 */
int launch_round(const struct launch *launch, struct round *round,
                 const struct spool_options *options);

/* Returns whether the last launch_round() succeeded in executing the program.
 */
bool launch_has_started(void);

/* Takes a result of launch_round(). Returns the program's exit status, or, if a
 * signal killed the program, kills this process with the same signal.
 */
int launch_pass_on(int status);

/* Gets the shader compiler's statistics, by compiling the program's shaders
 * again in a helper process. If the program was executed several times, the
 * shaders are those recorded in the first execution. Call this after the last
 * execution has ended.
 */
void launch_shader_statistics(const struct profile *profile);

/* SPDX-License-Identifier: MIT */

/*
 * A trial finds out whether a GL driver works and has this project's counter
 * code. It runs a small helper program that creates a context, so that the
 * driver is never loaded into crocus-perf itself.
 */

#pragma once

#include <stdbool.h>

enum trial_outcome {
   TRIAL_NO_CONTEXT,
   TRIAL_WITHOUT_MODULE,
   TRIAL_WITH_MODULE, /* the driver has this project's counter code */
};

/* Returns the EGL platform, "x11" or "surfaceless", on which a test context
 * gets the same GL driver as the user's program will.
 */
const char *driver_trial_platform(bool is_headless);

/* Creates a GL context on this EGL platform in a child process, to find out
 * whether the driver works and has this project's counter code. "prepare" is
 * called in the child to set up its environment, and may be NULL.
 */
enum trial_outcome driver_trial(const char *platform, bool (*prepare)(void));

/* Runs a helper program from <libdir>/crocus-perf/, with "platform" and
 * "argument" as its arguments. "prepare" is called in the child to set up its
 * environment, and may be NULL. Returns the program's standard output, or NULL
 * if it could not be run.
 */
char *driver_trial_run(const char *program, const char *platform,
                       const char *argument, bool (*prepare)(void));

/* Call this before exec(). If driver_trial_platform() has connected to the X
 * server, this keeps the connection open across the exec(), because an X server
 * resets when its last client disconnects.
 */
void driver_trial_keep_display_open(void);

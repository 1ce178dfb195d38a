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
 * gets the same GL driver as the user's program will. Pass true for is_headless
 * if that program will use no display.
 */
const char *driver_trial_platform(bool is_headless);

/* Creates a GL context on this EGL platform in a child process, to find out
 * whether the driver works and has this project's counter code. "prepare" is
 * called in the child to set up its environment, and may be NULL.
 */
enum trial_outcome driver_trial(const char *platform, bool (*prepare)(void));

/* Runs "program", a helper in <libdir>/crocus-perf/ that uses the GL driver so
 * that crocus-perf need not load it. The helper gets two arguments: the EGL
 * platform, and "argument", whose meaning is up to the helper. "prepare" is
 * called in the child to set up its environment, and may be NULL. Returns the
 * helper's standard output, or NULL if it could not be run.
 */
char *driver_trial_run(const char *program, const char *platform,
                       const char *argument, bool (*prepare)(void));

/* Call this before exec() of the user's program. If driver_trial_platform() has
 * connected to the X server, this keeps the connection open across the exec().
 * An X server resets when its last client disconnects, and could refuse the
 * program meanwhile.
 */
void driver_trial_keep_display_open(void);

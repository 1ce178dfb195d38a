/* SPDX-License-Identifier: MIT */

/* Asks a GL driver what it is, by making a context on it in a child process. */

#pragma once

#include <stdbool.h>

enum trial_outcome {
   TRIAL_NO_CONTEXT,
   TRIAL_WITHOUT_MODULE,
   TRIAL_WITH_MODULE, /* the driver has our counter module */
};

/* The EGL platform on which a trial meets the driver that a program would:
 * "x11" or "surfaceless".
 */
const char *driver_trial_platform(bool is_headless);

/* `prepare` sets the child's environment, and may be NULL. */
enum trial_outcome driver_trial(const char *platform, bool (*prepare)(void));

/* Runs another program of the private folder in the same way, with the platform
 * and one more argument. Returns its output, or NULL.
 */
char *driver_trial_run(const char *program, const char *platform,
                       const char *argument, bool (*prepare)(void));

/* Before this process becomes the program: keeps the X server from resetting in
 * between, if a trial has connected to it.
 */
void driver_trial_keep_display_open(void);

/* SPDX-License-Identifier: MIT */

/*
 * Completes the records of the commands that are still pending when the program
 * exits.
 */

#pragma once

/* If this is the main thread, arranges for it to wait briefly for unfinished
 * OpenCL commands at exit. No other thread can arrange that, so call this
 * wherever the main thread might enter the layer.
 */
void teardown_note_thread(void);

/* Call this for each enqueued command. It installs the handlers that record the
 * last commands' times at exit, unless they are already installed.
 */
void teardown_arm(void);

/* Call this if the loader will call clDeinitLayer(). That runs
 * teardown_finish(), so no atexit() handler is installed for it.
 */
void teardown_leave_to_loader(void);

/* Records the times of the commands that have finished, without waiting for the
 * others.
 */
void teardown_finish(void);

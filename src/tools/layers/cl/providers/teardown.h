/* SPDX-License-Identifier: MIT */

/*
 * When the program exits, records the times of the commands that the layer has
 * not yet seen to finish.
 */

#pragma once

/* If the calling thread is the main thread, registers a thread-local destructor
 * that waits briefly for unfinished OpenCL commands when the program exits.
 * Only the main thread can register that for itself, so call this wherever the
 * main thread might enter the layer.
 */
void teardown_note_thread(void);

/* Call this for each enqueued command. It installs the handlers that record the
 * last commands' times at exit, unless they are already installed.
 */
void teardown_arm(void);

/* Call this if the OpenCL loader will call clDeinitLayer() when it shuts down.
 * The last commands' times are then recorded in that call, and not in an
 * atexit() handler.
 */
void teardown_leave_to_loader(void);

/* Records the times of the commands that have finished, without waiting for the
 * others.
 */
void teardown_finish(void);

/* SPDX-License-Identifier: MIT */

/*
 * When the program exits, records the times of the commands that the layer has
 * not yet seen to finish.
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

/* Call this if the OpenCL loader will call clDeinitLayer() when it shuts down.
 * The last commands' times are then recorded in that call, and not in an
 * atexit() handler.
 */
void teardown_leave_to_loader(void);

/* Records the times of the commands that have finished, without waiting for the
 * others.
 */
void teardown_finish(void);

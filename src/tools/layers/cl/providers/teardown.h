/* SPDX-License-Identifier: MIT */

/* The rows of commands that are still pending when the program ends. */

#pragma once

/* Called wherever the main thread may pass, which alone can wait at exit. */
void teardown_note_thread(void);

/* Called for each command. The first calls set up the handlers for exit(). */
void teardown_arm(void);

/* The loader will call teardown_finish(), so no atexit() handler may. */
void teardown_leave_to_loader(void);

/* Takes the times of the commands that have ended, without waiting. */
void teardown_finish(void);

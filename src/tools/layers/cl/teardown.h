/* SPDX-License-Identifier: MIT */

/* The rows of commands that are still pending when the program ends. */

#pragma once

/* Called for each command. The first calls set up the handlers for exit(). */
void teardown_arm(void);

/* The loader will call teardown_finish(), so no atexit() handler may. */
void teardown_leave_to_loader(void);

/* Writes a row for every pending command, without waiting. */
void teardown_finish(void);

/* SPDX-License-Identifier: MIT */

/*
 * Keeps the sampling timers from harming the program. stack_guards.c wraps the
 * libc functions after which a timer's signal would be unsafe, and stops or
 * pauses the timers before it passes the call on.
 */

#pragma once

#include <stdbool.h>

/* Call this once in each process, and in the child of a fork(), before timers
 * start.
 */
void stack_guards_begin(void);

/* Whether the process may have a seccomp filter of its own. Such a filter could
 * kill it for any system call that sampling makes.
 */
bool stack_guards_is_sandboxed(void);

/* While sampling timers run, call this before creating a thread. It stops them
 * if the new thread could receive the signal of one of the program's own
 * timers.
 */
void stack_guards_note_new_thread(void);

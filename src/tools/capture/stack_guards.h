/* SPDX-License-Identifier: MIT */

/*
 * Stack sampling gives each thread a timer that interrupts it with a signal.
 * This module keeps those timers from harming the program. stack_guards.c wraps
 * the libc functions after which a timer's signal would be unsafe, and stops or
 * pauses the timers before it passes the call on.
 */

#pragma once

#include <stdbool.h>

/* Records this process as the owner of the stack-sampling timers, and forgets
 * what was known of the program's own timers. Call it once in each process,
 * including the child of a fork(), before sampling starts.
 */
void stack_guards_begin(void);

/* Whether the process may have a seccomp filter of its own. Such a filter could
 * kill the process for any system call that stack sampling makes.
 */
bool stack_guards_is_sandboxed(void);

/* While the timers for stack sampling run, call this before creating a thread.
 * It stops those timers if the new thread could receive the signal of one of
 * the program's own timers. Our sampling handler blocks all signals while it
 * runs, so the kernel would often deliver that signal to the new thread
 * instead, and interrupt its sleep.
 */
void stack_guards_note_new_thread(void);

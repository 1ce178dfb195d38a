/* SPDX-License-Identifier: MIT */

/*
 * The signal with which a thread's timer interrupts it, and the handler that
 * copies the thread's registers and stack.
 *
 * SIGPROF is unsuitable: programs use it, block it, and receive it with
 * sigwait() or signalfd(), and a blocked signal that is pending ends the next
 * ppoll() with EINTR. glibc keeps signal 33 for its own setuid(), and lets no
 * program block it, wait for it or handle it. So we share that signal with
 * glibc. glibc's handler ignores it when it comes from a timer, and our handler
 * calls glibc's when it does not.
 */

#pragma once

#include <stddef.h>

#include "stack_ring.h"

#define STACK_SIGNAL 33

/* What the signal handler needs to copy one thread's stack. The signal of the
 * thread's timer carries a pointer to this struct.
 */
struct stack_target {
   struct stack_ring *ring;
   uint32_t thread_id;

   /* The address at which a copy of the stack ends, a little above the thread's
    * outermost stack frame.
    */
   uintptr_t top;
};

/* Installs our handler for STACK_SIGNAL. glibc uses that signal too, so ours
 * passes glibc's signals on to glibc's handler. Call this again after creating
 * a thread, because glibc replaces our handler when the first thread is
 * created. Returns false if the system refuses.
 */
bool stack_signal_install(void);

/* Unblocks STACK_SIGNAL in the calling thread, which may have inherited a mask
 * that blocks it.
 */
void stack_signal_unblock(void);

/* SPDX-License-Identifier: MIT */

/* A stretch of one thread's time. stacks.h says how these fit together. */

#pragma once

#include "pool.h"

enum thread_state {
   THREAD_RUNNING, /* on a core, in user space or in the kernel */
   THREAD_STARVED, /* it could run, but had no core */
   THREAD_WAITING,
   THREAD_IO, /* blocked on a file, or in a major page fault */
   THREAD_STATE_COUNT,
};

/* What a blocked thread was seen to be in. */
enum wait_kind {
   WAIT_UNKNOWN, /* also for a thread that is not blocked */
   WAIT_SLEEP,   /* for a time or a vertical blank, and for nothing else */
   WAIT_LOCK,    /* a mutex that sample::waits_for holds */
   WAIT_JOIN,    /* the end of sample::waits_for */
   WAIT_FUTEX,   /* a condition variable, a semaphore or another lock */
   WAIT_POLL,   /* poll() and its kin, a socket, a terminal or another device */
   WAIT_PIPE,   /* reading or writing a pipe that has no name */
   WAIT_DEVICE, /* ioctl() */
   WAIT_CHILD,  /* the end of a process */
   WAIT_STOPPED,    /* by a signal or a debugger */
   WAIT_FILE,       /* with THREAD_IO */
   WAIT_PAGE_FAULT, /* with THREAD_IO */
   WAIT_KIND_COUNT,
};

struct sample {
   int64_t thread;  /* among stacks::threads */
   double start_ns; /* from the profile's origin; start-up lies before 0 */
   double duration_ns;
   int state;         /* enum thread_state */
   int wait;          /* enum wait_kind */
   int64_t waits_for; /* among stacks::threads, where observed; else NONE */
   int64_t stack;     /* NONE if none was taken */

   /* How often the thread was seen so: the measure of the evidence. It is 0
    * where the stack is that of the thread's next sample on a core, which
    * stands for all of the CPU time since the one before.
    */
   int64_t count;
};

typedef void sample_visitor(const struct sample *sample, void *data);

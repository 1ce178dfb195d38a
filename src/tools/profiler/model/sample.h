/* SPDX-License-Identifier: MIT */

/* A sample is a stretch of time in which one thread had one state and one call
 * stack. stacks.h explains how samples make up a thread's timeline.
 */

#pragma once

#include "pool.h"

enum thread_state {
   THREAD_RUNNING, /* on a core, in user space or in the kernel */
   THREAD_STARVED, /* ready to run, but waiting for a core */
   THREAD_WAITING,
   THREAD_IO, /* blocked on a file, or in a major page fault */
   THREAD_STATE_COUNT,
};

/* What a blocked thread was waiting for. */
enum wait_kind {
   WAIT_UNKNOWN, /* also used for a thread that is not blocked */
   WAIT_SLEEP,   /* only for time to pass, or for a vertical blank */
   WAIT_LOCK,    /* a mutex; sample::waits_for is its holder */
   WAIT_JOIN,    /* the end of the thread sample::waits_for */
   WAIT_FUTEX,   /* a condition variable, a semaphore or another lock */
   WAIT_POLL,   /* poll() or a similar call, a socket, a terminal or a device */
   WAIT_PIPE,   /* reading or writing an anonymous pipe */
   WAIT_DEVICE, /* ioctl() */
   WAIT_CHILD,  /* the end of a child process */
   WAIT_STOPPED,    /* the thread was stopped by a signal or a debugger */
   WAIT_FILE,       /* file I/O; the state is THREAD_IO */
   WAIT_PAGE_FAULT, /* a major page fault; the state is THREAD_IO */
   WAIT_KIND_COUNT,
};

struct sample {
   int64_t thread; /* an index into stacks::threads */

   /* The start counts from profile::start_ns, so it is negative during the
    * program's start-up.
    */
   double start_ns;

   double duration_ns;
   int state; /* enum thread_state */
   int wait;  /* enum wait_kind */

   /* The thread that this one waits for, as an index into stacks::threads, or
    * NONE if that is not known.
    */
   int64_t waits_for;

   /* The call stack, as an index into stacks::tree, or NONE if none was taken.
    */
   int64_t stack;

   /* How many times the sampler caught the thread in this state and stack. A
    * higher count makes the sample more reliable. It is 0 if the thread ran in
    * this stretch of time without being caught. "stack" is then only a guess:
    * it is the next stack that was taken while the thread ran.
    */
   int64_t count;
};

typedef void sample_visitor(const struct sample *sample, void *data);

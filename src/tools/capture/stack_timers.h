/* SPDX-License-Identifier: MIT */

/*
 * For stack sampling, each thread gets a timer that counts the thread's own CPU
 * time. The handler of the timer's signal copies the thread's stack.
 *
 * Such a timer cannot expire while its thread sleeps, and Linux from 5.10 on
 * raises its signal only when the thread returns to user space. So the signal
 * never wakes a system call. (There is one exception: if the timer expires on
 * the way into a call such as poll(), and the process is stopped and continued
 * during that call, the call ends with EINTR instead of being resumed.)
 *
 * The handler runs on a signal stack of ours, because the thread's own stack,
 * or a coroutine's, may have no room for it.
 */

#pragma once

#include <signal.h>

#include "stack_signal.h"

struct timed_thread {
   struct stack_target target;

   /* Points to the thread's entry in the process-wide array of timers, which
    * holds the kernel's timer id plus one. It is NULL if the thread has no
    * timer.
    */
   _Atomic int *timer;

   /* The start routine and the argument that the program gave for the thread.
    */
   void *(*routine)(void *);
   void *argument;
};

/* Turns the sampling timers on for this process. Their signal handler leaves
 * copies of stacks in `ring`. The child of a fork() must call this again.
 */
void stack_timers_start(struct stack_ring *ring, uint32_t interval_ns);

/* Deletes every thread's sampling timer, and reports `why` to the profiler.
 * From then on, the timer code makes no system calls of its own.
 */
void stack_timers_stop(enum stack_obstacle why);

bool stack_timers_are_on(void);

/* Pauses the calling thread's stack-sampling timer, and returns the time that
 * was left until its next expiry. Pass that to stack_timers_resume().
 */
long stack_timers_pause(void);
void stack_timers_resume(long left_ns);

/* Allocates what one thread needs for stack sampling: a struct timed_thread,
 * and a stack for the signal handler. Returns NULL if the sampling timers are
 * off or memory has run out.
 */
struct timed_thread *timed_thread_new(void);
void timed_thread_free(struct timed_thread *thread);

/* Starts the calling thread's sampling timer, which ends with the thread. Each
 * sample copies the stack up to the address `stack_top`. It calls nothing that
 * a sanitizer replaces, since a new thread can come here before the sanitizer
 * has set it up.
 */
void timed_thread_begin(struct timed_thread *thread, const void *stack_top);

/* Clears our records of the parent's stack-sampling timers, which the child of
 * a fork() does not inherit. Call it in the child before stack_timers_start().
 */
void stack_timers_forget(void);

/* Does the work of sigaltstack() for the program. Our sampling handler runs on
 * a signal stack that we give to each thread. This reports that stack as
 * disabled, so that the program sees what it would without the profiler.
 */
int stack_timers_sigaltstack(const stack_t *wanted, stack_t *old);

/* SPDX-License-Identifier: MIT */

#include "stack_timers.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "stack_kernel_call.h"

#define MAX_TIMERS 4096

/* Each sampled thread gets one mapping: a guard page, a signal stack, and a
 * page with its struct timed_thread. The stack is large because the program's
 * own SA_ONSTACK handlers run on it too. Pages that are never touched cost
 * nothing.
 */
#define PAGE_B         4096
#define SIGNAL_STACK_B (sizeof(void *) == 8 ? 1 << 20 : 1 << 18)
#define MEMORY_B       (PAGE_B + SIGNAL_STACK_B + PAGE_B)

/* A thread is sampled on a signal stack that the program has set up only if
 * that is at least this large. Our signal handler may interrupt one of the
 * program's handlers that is already using that stack, and the kernel's signal
 * frame alone takes up to 12 KiB.
 */
#define MIN_PROGRAM_SIGNAL_STACK_B (32 * 1024)

/* The shared memory in which the threads leave copies of their stacks for the
 * crocus-perf command. It is NULL while the sampling timers are off.
 */
static struct stack_ring *_Atomic ring;
static uint32_t timer_interval_ns;
static pthread_key_t thread_key;
static bool has_key;

/* Each entry is the id of a thread's timer plus one, or 0 if it is unused. The
 * list lets any thread delete all timers.
 */
static _Atomic int timers[MAX_TIMERS];

static void
note_obstacle(enum stack_obstacle obstacle)
{
   struct stack_ring *shared = ring;
   if (shared)
      shared->obstacles |= obstacle;
}

static void
delete_timer(_Atomic int *place)
{
   const int id = place && *place ? atomic_exchange(place, 0) : 0;
   if (id)
      CALL_KERNEL(SYS_timer_delete, id - 1);
}

static void
disarm(struct timed_thread *thread)
{
   delete_timer(thread->timer);
   thread->timer = NULL;
}

/* Sets the thread's stack-sampling timer to expire after `first_ns` and then
 * every timer_interval_ns, or stops it if `first_ns` is 0. Returns the time
 * that was left until its next expiry.
 */
static long
set_timer(const struct timed_thread *thread, long first_ns)
{
   const int id = ring && thread && thread->timer ? *thread->timer : 0;
   if (!id)
      return 0;

   /* The interval and the next expiry, each in seconds and nanoseconds. */
   const long times[] = {0, (long)timer_interval_ns, 0, first_ns};
   long old[4] = {0};
   CALL_KERNEL(SYS_timer_settime, id - 1, 0, times, old);
   return old[3];
}

static void
arm(struct timed_thread *thread)
{
   thread->target.ring = ring;
   if (thread->timer || !thread->target.ring)
      return;

   struct sigevent event = {
      .sigev_notify = SIGEV_THREAD_ID,
      .sigev_signo = STACK_SIGNAL,
      .sigev_value.sival_ptr = &thread->target,
   };
   event._sigev_un._tid = (pid_t)thread->target.thread_id;
   int id = 0;
   if (CALL_KERNEL(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &id) !=
       0) {
      note_obstacle(STACK_NO_TIMER);
      return;
   }

   for (unsigned i = 0; i < MAX_TIMERS && !thread->timer; i++) {
      int none = 0;
      if (atomic_compare_exchange_strong(&timers[i], &none, id + 1))
         thread->timer = &timers[i];
   }
   if (!thread->timer) {
      CALL_KERNEL(SYS_timer_delete, id);
      note_obstacle(STACK_NO_TIMER);
      return;
   }

   /* Except in the main thread, set the first expiry to 1 ns, so that it
    * happens at the kernel's very next tick. Otherwise a thread that runs for
    * less than one interval would never be sampled, and some programs start
    * such a thread for each small job.
    */
   const bool is_main =
      thread->target.thread_id == (uint32_t)CALL_KERNEL(SYS_getpid);
   set_timer(thread, is_main ? (long)timer_interval_ns : 1);
}

static void *
signal_stack_of(struct timed_thread *thread)
{
   return (char *)thread - SIGNAL_STACK_B;
}

/* Whether the address is on the calling thread's own stack. A signal stack in a
 * local variable is unsafe: the program may forget to disable it when the
 * function returns, and our signal would then overwrite other variables.
 */
static bool
is_local_variable(const struct timed_thread *thread, const void *address)
{
   return (uintptr_t)address >= (uintptr_t)__builtin_frame_address(0) &&
          (uintptr_t)address < thread->target.top;
}

/* Starts the thread's sampling timer if its signal handler has a safe stack to
 * run on. A thread without a signal stack gets ours. If the program has set up
 * its own signal stack, that stack must be large enough and must not be in a
 * local variable.
 */
static void
follow_signal_stack(struct timed_thread *thread)
{
   stack_t current = {0};
   if (CALL_KERNEL(SYS_sigaltstack, NULL, &current) != 0)
      return;
   if (current.ss_flags & SS_DISABLE) {
      current = (stack_t){signal_stack_of(thread), 0, SIGNAL_STACK_B};
      if (CALL_KERNEL(SYS_sigaltstack, &current, NULL) != 0)
         return;
   }
   if (current.ss_size >= MIN_PROGRAM_SIGNAL_STACK_B &&
       !is_local_variable(thread, current.ss_sp))
      arm(thread);
   else
      note_obstacle(STACK_UNSAFE_SIGNAL_STACK);
}

static void
end_thread(void *data)
{
   struct timed_thread *thread = data;
   if (!ring)
      return;
   disarm(thread);

   const stack_t none = {.ss_flags = SS_DISABLE};
   stack_t current = {0};
   if (CALL_KERNEL(SYS_sigaltstack, NULL, &current) == 0 &&
       (current.ss_sp != signal_stack_of(thread) ||
        CALL_KERNEL(SYS_sigaltstack, &none, NULL) == 0))
      timed_thread_free(thread);
}

static struct timed_thread *
this_thread(void)
{
   return has_key ? pthread_getspecific(thread_key) : NULL;
}

void
stack_timers_start(struct stack_ring *shared, uint32_t interval_ns)
{
   has_key = has_key || pthread_key_create(&thread_key, end_thread) == 0;
   if (!has_key || !stack_signal_install()) {
      shared->obstacles |= STACK_NO_TIMER;
      return;
   }
   timer_interval_ns = interval_ns;
   ring = shared;

   /* In the child of a fork(), the forking thread already has its struct but
    * needs a new timer.
    */
   struct timed_thread *thread = this_thread();
   if (thread)
      timed_thread_begin(thread, (void *)thread->target.top);
}

void
stack_timers_stop(enum stack_obstacle why)
{
   note_obstacle(why);
   ring = NULL;
   for (unsigned i = 0; i < MAX_TIMERS; i++)
      delete_timer(&timers[i]);
}

bool
stack_timers_are_on(void)
{
   return ring;
}

long
stack_timers_pause(void)
{
   return set_timer(this_thread(), 0);
}

/* Restarts the calling thread's timer with the time that stack_timers_pause()
 * found left on it. That is 0 if the timer was already paused, because a signal
 * handler jumped out of an earlier pause. The timer then gets a whole interval.
 */
void
stack_timers_resume(long left_ns)
{
   set_timer(this_thread(), left_ns ? left_ns : (long)timer_interval_ns);
}

void
stack_timers_forget(void)
{
   ring = NULL;
   for (unsigned i = 0; i < MAX_TIMERS; i++) {
      if (timers[i])
         timers[i] = 0;
   }
   struct timed_thread *thread = this_thread();
   if (thread)
      thread->timer = NULL;
}

struct timed_thread *
timed_thread_new(void)
{
   if (!ring)
      return NULL;

   /* Make the system call directly, because a sanitizer replaces mmap(). The
    * sanitizer would record the mapping, but would miss its removal, which
    * timed_thread_free() does with a direct system call while the thread ends.
    */
   const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
#ifdef SYS_mmap2
   const long call = SYS_mmap2;
#else
   const long call = SYS_mmap;
#endif
   char *memory = (char *)CALL_KERNEL(call, NULL, (size_t)MEMORY_B,
                                      PROT_READ | PROT_WRITE, flags, -1, 0L);
   if ((uintptr_t)memory > (uintptr_t)-PAGE_B) {
      note_obstacle(STACK_NO_TIMER);
      return NULL;
   }
   CALL_KERNEL(SYS_mprotect, memory, (size_t)PAGE_B, PROT_NONE);
   return (struct timed_thread *)(memory + PAGE_B + SIGNAL_STACK_B);
}

void
timed_thread_free(struct timed_thread *thread)
{
   CALL_KERNEL(SYS_munmap, (char *)signal_stack_of(thread) - PAGE_B,
               (size_t)MEMORY_B);
}

void
timed_thread_begin(struct timed_thread *thread, const void *stack_top)
{
   const int saved_errno = errno;
   if (ring && pthread_setspecific(thread_key, thread) == 0) {
      thread->target.thread_id = CALL_KERNEL(SYS_gettid);
      thread->target.top = (uintptr_t)stack_top;
      stack_signal_unblock();
      follow_signal_stack(thread);
   }
   errno = saved_errno;
}

int
stack_timers_sigaltstack(const stack_t *wanted, stack_t *old)
{
   /* The child of a vfork() sees its parent's struct timed_thread but does not
    * own the timer, so compare the thread id before touching the timer.
    */
   struct timed_thread *thread = this_thread();
   const bool follows = thread && wanted && ring &&
                        thread->target.thread_id == (uint32_t)gettid();
   if (follows)
      disarm(thread);

   const long result = CALL_KERNEL(SYS_sigaltstack, wanted, old);
   if (result == 0 && thread && old && old->ss_sp == signal_stack_of(thread))
      *old = (stack_t){.ss_flags = SS_DISABLE};
   if (follows)
      follow_signal_stack(thread);
   if (result < 0)
      errno = (int)-result;
   return result < 0 ? -1 : 0;
}

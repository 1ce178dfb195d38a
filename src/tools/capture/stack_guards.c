/* SPDX-License-Identifier: MIT */

#include "stack_guards.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "session.h"
#include "stack_kernel_call.h"
#include "stack_timers.h"

/* The parameters of our wrapper of syscall(). The compiler may overwrite the
 * stack slot of any parameter that a function declares, which would corrupt a
 * caller that passed fewer arguments. So the wrapper declares only the call's
 * number and the arguments that come in registers. It ends in a tail call, so
 * the real function still finds any further arguments on the stack.
 */
#ifdef __x86_64__
#define SYSCALL_PARAMETERS long number, long a, long b, long c, long d, long e
#define SYSCALL_ARGUMENTS  number, a, b, c, d, e
#else
#define SYSCALL_PARAMETERS long number
#define SYSCALL_ARGUMENTS  number
#endif
typedef long syscall_function(SYSCALL_PARAMETERS);

static struct {
   syscall_function *syscall;
   __typeof__(&setitimer) setitimer;
   __typeof__(&timer_create) timer_create;
   __typeof__(&sigsuspend) sigsuspend;
   __typeof__(&ppoll) ppoll;
   __typeof__(&pselect) pselect;
   __typeof__(&epoll_pwait) epoll_pwait;
} next;

/* The id of the process that owns the timers for stack sampling. The child of a
 * vfork() shares our variables, and must not stop its parent's timers. We
 * recognize such a child by its different process id.
 */
static pid_t own_process;
static bool is_sandboxed;

/* Two sets with a bit for each signal. timer_signals are those that the
 * program's own timers send to the whole process. shared_signals are those that
 * some thread besides the main one leaves unblocked. Stack sampling stops if a
 * signal is in both, because our sampling handler blocks all signals while it
 * runs. The kernel would then often deliver the program's signal to one of
 * those other threads, and interrupt its sleep.
 */
static _Atomic uint64_t timer_signals, shared_signals;

/* Looks up the libc functions that we wrap. The wrappers call it too, because
 * another library's constructor may use them before this constructor has run.
 */
__attribute__((constructor)) static void
find_next(void)
{
   if (next.epoll_pwait)
      return;
   next.syscall = dlsym(RTLD_NEXT, "syscall");
   next.setitimer = dlsym(RTLD_NEXT, "setitimer");

   /* Ask for the symbol's version explicitly. Before glibc 2.36, plain dlsym()
    * returns an old version of timer_create(), whose timer_t is incompatible.
    */
   next.timer_create = dlvsym(RTLD_NEXT, "timer_create", "GLIBC_2.34");
   next.sigsuspend = dlsym(RTLD_NEXT, "sigsuspend");
   next.ppoll = dlsym(RTLD_NEXT, "ppoll");
   next.pselect = dlsym(RTLD_NEXT, "pselect");
   next.epoll_pwait = dlsym(RTLD_NEXT, "epoll_pwait");
}

void
stack_guards_begin(void)
{
   own_process = getpid();
   timer_signals = shared_signals = 0;
}

bool
stack_guards_is_sandboxed(void)
{
   return is_sandboxed;
}

static void
stop_timers(enum stack_obstacle why)
{
   if (is_sandboxed || (own_process && getpid() != own_process))
      return;
   is_sandboxed = why == STACK_SANDBOX;
   stack_timers_stop(why);
}

/* Adds `signals`, which has a bit for each signal, to `set`, which is
 * timer_signals or shared_signals. It then stops the sampling timers if one of
 * the program's timers sends a signal that a second thread accepts.
 *
 * The sampling handler blocks all signals. While it runs, the kernel hands a
 * signal for the whole process to another thread, whose sleep ends with EINTR.
 * A program must allow for that, but with its own timers it would happen all
 * the time: a CPU-time timer even expires at the same tick as ours.
 */
static void
note_signals(_Atomic uint64_t *set, uint64_t signals)
{
   *set |= signals;
   if (timer_signals & shared_signals)
      stop_timers(STACK_PROGRAM_TIMER);
}

static void
note_timer_signal(int number)
{
   if (number >= 1 && number <= 64)
      note_signals(&timer_signals, UINT64_C(1) << (number - 1));
}

static void
note_interval_timer(int which, const struct itimerval *times)
{
   if (which == ITIMER_REAL ? timerisset(&times->it_interval)
                            : timerisset(&times->it_value))
      note_timer_signal(which == ITIMER_REAL   ? SIGALRM
                        : which == ITIMER_PROF ? SIGPROF
                                               : SIGVTALRM);
}

void
stack_guards_note_new_thread(void)
{
   /* Stack sampling can disturb the program's own timers, so we must know them
    * all. Check here for the ITIMER_PROF timer of a program built for gprof,
    * because glibc sets that timer without calling our wrapper of setitimer().
    */
   struct itimerval times;
   if (getitimer(ITIMER_PROF, &times) == 0)
      note_interval_timer(ITIMER_PROF, &times);

   /* The new thread inherits the caller's signal mask, so note which signals it
    * will accept. The threads that Mesa creates block every signal, so they add
    * nothing.
    */
   sigset_t mask;
   uint64_t blocked;
   if (pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0) {
      memcpy(&blocked, &mask, sizeof(blocked));
      note_signals(&shared_signals, ~blocked);
   }
}

EXPORTED int
setitimer(__itimer_which_t which, const struct itimerval *times,
          struct itimerval *old)
{
   find_next();
   const int result = next.setitimer(which, times, old);
   if (result == 0 && times)
      note_interval_timer(which, times);
   return result;
}

/* Wraps timer_create() to learn the signals of the program's own CPU-time
 * timers, so that stack sampling can stop if it would disturb them. (Our
 * sampling handler blocks all signals while it runs, which makes the kernel
 * deliver them to another thread.) A negative clock id is the CPU-time clock of
 * a particular thread or process.
 */
EXPORTED int
timer_create(clockid_t clock, struct sigevent *event, timer_t *timer)
{
   find_next();
   const int result = next.timer_create(clock, event, timer);
   const bool counts_cpu_time = clock == CLOCK_PROCESS_CPUTIME_ID ||
                                clock == CLOCK_THREAD_CPUTIME_ID || clock < 0;
   if (result == 0 && counts_cpu_time &&
       (!event || event->sigev_notify == SIGEV_SIGNAL))
      note_timer_signal(event ? event->sigev_signo : SIGALRM);
   return result;
}

/* Defines a wrapper that pauses the thread's sampling timer during a call that
 * unblocks signals only while it waits. Suppose that a signal for the program
 * ends the wait while our timer's signal is pending too. The kernel runs our
 * handler first, and restores the signal mask from before the call when that
 * handler returns, which blocks the program's signal again. The call would fail
 * with EINTR although the program's handler had not run.
 */
#define MASKED_WAIT(function, parameters, arguments)                           \
   EXPORTED int function parameters                                            \
   {                                                                           \
      find_next();                                                             \
      if (!mask)                                                               \
         return next.function arguments;                                       \
      const long left_ns = stack_timers_pause();                               \
      const int result = next.function arguments;                              \
      stack_timers_resume(left_ns);                                            \
      return result;                                                           \
   }

/* clang-format off */
MASKED_WAIT(ppoll,
            (struct pollfd *fds, nfds_t count, const struct timespec *limit, const sigset_t *mask),
            (fds, count, limit, mask))
MASKED_WAIT(pselect,
            (int count, fd_set *in, fd_set *out, fd_set *odd, const struct timespec *limit, const sigset_t *mask),
            (count, in, out, odd, limit, mask))
MASKED_WAIT(epoll_pwait,
            (int fd, struct epoll_event *events, int count, int limit_ms, const sigset_t *mask),
            (fd, events, count, limit_ms, mask))
/* clang-format on */

EXPORTED int
sigsuspend(const sigset_t *mask)
{
   find_next();
   const long left_ns = stack_timers_pause();
   const int result = next.sigsuspend(mask);
   stack_timers_resume(left_ns);
   return result;
}

#ifdef CAN_USE_TIMERS

EXPORTED int
sigaltstack(const stack_t *wanted, stack_t *old)
{
   return stack_timers_sigaltstack(wanted, old);
}

/* Whether a prctl() option may lead to a sandbox that forbids the system calls
 * of the signal handler with which we sample stacks. PR_SET_NO_NEW_PRIVS counts
 * because an unprivileged process must set it before it installs a seccomp
 * filter. Syscall User Dispatch counts because Wine uses it to trap system
 * calls from outside libc.
 */
static bool
starts_sandbox(int option)
{
   return option == PR_SET_NO_NEW_PRIVS || option == PR_SET_SECCOMP ||
          option == PR_SET_SYSCALL_USER_DISPATCH;
}

/* Makes a system call for the program. It first stops the timers for stack
 * sampling if the call sets up a sandbox, or changes the action of
 * STACK_SIGNAL, which those timers send. For example, Chromium uses syscall()
 * after fork() to reset every signal to its default action, and STACK_SIGNAL
 * would then kill the process.
 */
static long
call_guarded(long number, long a, long b, long c, long d, long e, long f)
{
   if (number == SYS_rt_sigaction && (int)a == STACK_SIGNAL && b)
      stop_timers(STACK_SIGNAL_TAKEN);
   else if (number == SYS_seccomp ||
            (number == SYS_prctl && starts_sandbox((int)a)))
      stop_timers(STACK_SANDBOX);

   const long result = call_kernel(number, a, b, c, d, e, f);
   if (result >= 0 || result < -4095)
      return result;
   errno = (int)-result;
   return -1;
}

EXPORTED syscall_function wrap_syscall __asm__("syscall");

/* Replaces libc's syscall(). It does not call find_next() to look up the real
 * syscall(), because a memory allocator may call this while it initializes,
 * when dlsym() is not safe yet. Until the real one is known, call_guarded()
 * makes every system call itself.
 */
long
wrap_syscall(SYSCALL_PARAMETERS)
{
   syscall_function *volatile target = next.syscall;
   if (!target || number == SYS_rt_sigaction || number == SYS_seccomp ||
       number == SYS_prctl)
      target = (syscall_function *)(void (*)(void))call_guarded;
   /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage) */
   return target(SYSCALL_ARGUMENTS);
}

EXPORTED int
prctl(int option, ...)
{
   long words[4];
   va_list arguments;
   va_start(arguments, option);
   for (unsigned i = 0; i < 4; i++)
      words[i] = va_arg(arguments, long);
   va_end(arguments);

   return (int)call_guarded(SYS_prctl, option, words[0], words[1], words[2],
                            words[3], 0);
}

#endif

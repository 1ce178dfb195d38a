/* SPDX-License-Identifier: MIT */

/* Usage: hazards SCENE
 *
 * Programs that a sampler could break. Each ends with status 0 only if it saw
 * nothing that it would not see alone, and each spends time in busy().
 */

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <ucontext.h>

#include "scene.h"

#define CANARY 0x5a

static volatile sig_atomic_t handled;

static KEEP void
busy(int ms)
{
   spin(ms);
}

static void *
busy_thread(void *unused)
{
   busy(60);
   return unused;
}

static void
run_in_thread(void *(*routine)(void *), size_t stack_B)
{
   pthread_attr_t attributes;
   pthread_t thread;
   void *result;
   pthread_attr_init(&attributes);
   CHECK(pthread_attr_setstacksize(&attributes, stack_B) == 0);
   CHECK(pthread_create(&thread, &attributes, routine, &stack_B) == 0);
   CHECK(pthread_join(thread, &result) == 0 && result == &stack_B);
   pthread_attr_destroy(&attributes);
}

static void
count_signal(int number)
{
   handled++;
}

/* The calls that no SA_RESTART restarts, with every signal blocked in between.
 * Nearly all of the thread's time goes into entering them.
 */
static void
waits(void)
{
   sigset_t all, none;
   sigfillset(&all);
   sigemptyset(&none);
   sigprocmask(SIG_SETMASK, &all, NULL);
   const int epoll = epoll_create1(0);
   const struct timespec brief = {0, 1000};
   struct epoll_event event;
   sem_t never;
   sem_init(&never, 0, 0);

   busy(60);
   for (int i = 0; i < 1500; i++) {
      struct timespec soon;
      CHECK(ppoll(NULL, 0, &brief, &none) == 0);
      CHECK(pselect(0, NULL, NULL, NULL, &brief, &none) == 0);
      CHECK(epoll_pwait(epoll, &event, 1, i % 16 == 0, &none) == 0);
      CHECK(nanosleep(&brief, NULL) == 0);
      CHECK(sigtimedwait(&all, NULL, &brief) == -1 && errno == EAGAIN);
      clock_gettime(CLOCK_REALTIME, &soon);
      CHECK(sem_timedwait(&never, &soon) == -1 && errno == ETIMEDOUT);
   }
}

static void
own_signals(void)
{
   /* No signal that a program can use has a handler, or is blocked. */
   sigset_t set;
   sigprocmask(SIG_SETMASK, NULL, &set);
   for (int number = 1; number <= SIGRTMAX; number++) {
      struct sigaction action;
      CHECK(sigaction(number, NULL, &action) != 0 ||
            action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
      CHECK(sigismember(&set, number) != 1);
      signal(number, count_signal);
   }
   busy(60);
   CHECK(handled == 0);

   /* Each of its own timers fires exactly once. */
   const struct itimerval once = {.it_value.tv_usec = 5000};
   timer_t timer;
   CHECK(setitimer(ITIMER_PROF, &once, NULL) == 0);
   CHECK(setitimer(ITIMER_VIRTUAL, &once, NULL) == 0);
   CHECK(setitimer(ITIMER_REAL, &once, NULL) == 0);
   CHECK(timer_create(CLOCK_THREAD_CPUTIME_ID,
                      &(struct sigevent){.sigev_notify = SIGEV_SIGNAL,
                                         .sigev_signo = SIGRTMIN},
                      &timer) == 0);
   timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 5000000},
                 NULL);
   for (int i = 0; i < 100 && handled < 4; i++)
      busy(20);
   busy(20);
   CHECK(handled == 4);

   /* With all of them blocked, none becomes pending. */
   struct signalfd_siginfo info;
   sigfillset(&set);
   sigprocmask(SIG_SETMASK, &set, NULL);
   const int fd = signalfd(-1, &set, SFD_NONBLOCK);
   busy(60);
   CHECK(read(fd, &info, sizeof(info)) == -1 && errno == EAGAIN);
   CHECK(sigpending(&set) == 0 && sigisemptyset(&set));
}

/* Counts the signals that find the thread about to repeat a system call. */
static void
count_restart(int number, siginfo_t *info, void *context)
{
   const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
#ifdef __x86_64__
   handled += registers[REG_RCX] == registers[REG_RIP] + 2 &&
              registers[REG_RAX] == SYS_readv;
#else
   const unsigned char *code = (const unsigned char *)registers[REG_EIP];
   handled +=
      code[0] == 0xcd && code[-2] == 0x0f && registers[REG_EAX] == SYS_readv;
#endif
}

/* A signal without SA_RESTART must end a blocking read, also when a timer has
 * expired on the way into that read.
 */
static void
interruptions(void)
{
   int ends[2];
   CHECK(pipe(ends) == 0);
   sigaction(SIGALRM,
             &(struct sigaction){.sa_sigaction = count_restart,
                                 .sa_flags = SA_SIGINFO},
             NULL);
   busy(60);

   /* The kernel works through this list before it blocks. */
   static struct iovec parts[1024];
   for (int i = 0; i < 1024; i++)
      parts[i] = (struct iovec){parts, 1};
   setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
   for (int i = 0; i < 8000; i++) {
      CHECK(syscall(SYS_readv, ends[0], parts, 1024) == -1 && errno == EINTR);
      getppid(); /* so that rcx no longer points into syscall() */
   }
   setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
   CHECK(handled == 0);
}

/* Each of these calls fails with EINTR only after it has run a handler. Nearly
 * all of the thread's time goes into the calls, so timers expire within them.
 */
static void
masked_waits(void)
{
   sigset_t one, none;
   sigemptyset(&none);
   sigemptyset(&one);
   sigaddset(&one, SIGUSR1);
   sigprocmask(SIG_SETMASK, &one, NULL);
   signal(SIGUSR1, count_signal);
   const int epoll = epoll_create1(0);
   struct epoll_event event;

   FOR_CPU_MS(300) {
      for (int call = 0; call < 4; call++) {
         handled = 0;
         kill(getpid(), SIGUSR1);
         const int result = call == 0   ? sigsuspend(&none)
                            : call == 1 ? ppoll(NULL, 0, NULL, &none)
                            : call == 2
                               ? pselect(0, NULL, NULL, NULL, NULL, &none)
                               : epoll_pwait(epoll, &event, 1, -1, &none);
         CHECK(result == -1 && errno == EINTR && handled == 1);
      }
   }
   busy(60);
}

static void *
wait_on_pipe(void *end)
{
   const int epoll = epoll_create1(0);
   struct epoll_event event = {.events = EPOLLIN};
   epoll_ctl(epoll, EPOLL_CTL_ADD, *(int *)end, &event);
   CHECK(epoll_wait(epoll, &event, 1, -1) == 1);
   return NULL;
}

/* Linux gives the signal of a CPU-time timer to the thread that is running, so
 * it never interrupts the other thread's wait.
 */
static void
profile_beside_thread(bool thread_blocks_signals)
{
   int ends[2];
   pthread_t thread;
   sigset_t all, old;
   sigfillset(&all);
   CHECK(pipe(ends) == 0);
   sigprocmask(SIG_BLOCK, thread_blocks_signals ? &all : NULL, &old);
   CHECK(pthread_create(&thread, NULL, wait_on_pipe, ends) == 0);
   sigprocmask(SIG_SETMASK, &old, NULL);

   signal(SIGPROF, count_signal);
   setitimer(ITIMER_PROF, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL);
   busy(200);
   setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
   CHECK(handled > 0);
   CHECK(write(ends[1], "", 1) == 1 && pthread_join(thread, NULL) == 0);
}

static void
own_profiler(void)
{
   profile_beside_thread(true);
}

static void
own_profiler_and_thread(void)
{
   profile_beside_thread(false);
}

/* As Chromium does, this bypasses libc, which would keep its own signals. */
static void
default_actions(void)
{
   const uint64_t action[4] = {0};
   for (int number = 1; number <= 64; number++)
      syscall(SYS_rt_sigaction, number, action, NULL, sizeof(uint64_t));
   busy(100);
}

static void *
wait_for_new_id(void *unused)
{
   while (!handled)
      busy(5);
   return unused;
}

/* glibc passes a change of ids to each thread with the signal that we share. */
static void
changed_ids(void)
{
   pthread_t thread;
   CHECK(pthread_create(&thread, NULL, wait_for_new_id, NULL) == 0);
   for (int i = 0; i < 20; i++) {
      CHECK(setuid(getuid()) == 0);
      busy(3);
   }
   handled = 1;
   CHECK(pthread_join(thread, NULL) == 0);
}

static void *
busy_until_cancelled(void *unused)
{
   /* NOLINTNEXTLINE(cert-pos47-c) */
   pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
   handled = 1;
   for (;;)
      STAY();
   return NULL;
}

static void *
exit_early(void *result)
{
   pthread_exit(result);
}

static int
count_lines(const char *path)
{
   FILE *file = fopen(path, "re");
   int count = 0;
   for (int byte; file && (byte = fgetc(file)) != EOF;)
      count += byte == '\n';
   if (file)
      fclose(file);
   return count;
}

/* Threads that end in any way leave no memory and no timer behind. */
static void
many_threads(void)
{
   pthread_t thread;
   void *result;
   CHECK(pthread_create(&thread, NULL, busy_until_cancelled, NULL) == 0);
   while (!handled)
      busy(10);
   CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0 &&
         result == PTHREAD_CANCELED);
   run_in_thread(busy_thread, 1 << 16);
   run_in_thread(exit_early, 1 << 16);

   const int timers = count_lines("/proc/self/timers");
   const int mappings = count_lines("/proc/self/maps");
   for (int i = 0; i < 300; i++)
      run_in_thread(exit_early, 1 << 16);
   CHECK(count_lines("/proc/self/maps") <= mappings + 10);
   CHECK(count_lines("/proc/self/timers") == timers);
}

static void
expect_success(pid_t child)
{
   int status;
   CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

/* Most of the time goes into execve(), so timers expire there too. */
static void
children(void)
{
   char *const words[] = {"/proc/self/exe", "nothing", NULL};
   busy(60);
   for (int i = 0; i < 40; i++) {
      pid_t child = fork();
      if (child == 0) {
         busy(i % 5);
         execv(words[0], words);
         _exit(99);
      }
      expect_success(child);
      CHECK(posix_spawn(&child, words[0], NULL, NULL, words, environ) == 0);
      expect_success(child);
   }
}

/* Works with only a few hundred bytes of the stack left. */
static void *
busy_at_the_end_of_the_stack(void *result)
{
   pthread_attr_t attributes;
   void *lowest;
   size_t size_B;
   pthread_getattr_np(pthread_self(), &attributes);
   pthread_attr_getstack(&attributes, &lowest, &size_B);
   pthread_attr_destroy(&attributes);
   busy(1);

   volatile char *rest =
      __builtin_alloca((char *)&size_B - (char *)lowest - 700);
   rest[0] = 0;
   busy(60);
   STAY();
   return result;
}

static void
busy_coroutine(void)
{
   busy(60);
   STAY();
}

static void
busy_handler(int number)
{
   busy(100);
   STAY();
}

/* The end of a block of canaries. */
static char *
new_canaries(void)
{
   const size_t size_B = 1 << 17;
   char *block = mmap(NULL, size_B, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
   return (char *)memset(block, CANARY, size_B) + size_B;
}

static void
check_canaries_below(const char *stack)
{
   for (int i = 1; i <= 1 << 15; i++)
      CHECK(stack[-i] == CANARY);
}

static void
small_stacks(void)
{
   run_in_thread(busy_at_the_end_of_the_stack, 32 << 10);

   ucontext_t caller, coroutine;
   getcontext(&coroutine);
   coroutine.uc_link = &caller;
   coroutine.uc_stack = (stack_t){new_canaries() - 1024, 0, 1024};
   makecontext(&coroutine, busy_coroutine, 0);
   CHECK(swapcontext(&caller, &coroutine) == 0);
   check_canaries_below(coroutine.uc_stack.ss_sp);
}

static void
run_on_signal_stack(size_t size_B)
{
   const stack_t own = {new_canaries() - size_B, 0, size_B};
   stack_t old;
   busy(1);
   CHECK(sigaltstack(&own, &old) == 0 && old.ss_flags == SS_DISABLE);
   sigaction(
      SIGUSR1,
      &(struct sigaction){.sa_handler = busy_handler, .sa_flags = SA_ONSTACK},
      NULL);
   raise(SIGUSR1);
   check_canaries_below(own.ss_sp);
   CHECK(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &old) == 0 &&
         old.ss_sp == own.ss_sp && old.ss_size == size_B);
}

/* It has room for one signal frame, and not for two. */
static void
small_signal_stack(void)
{
   run_on_signal_stack(sysconf(_SC_MINSIGSTKSZ) + 1024);
}

static void
large_signal_stack(void)
{
   run_on_signal_stack(1 << 16);
}

static KEEP void
forget_signal_stack(void)
{
   char local[1 << 16];
   CHECK(sigaltstack(&(stack_t){local, 0, sizeof(local)}, NULL) == 0);
}

static KEEP void
busy_below_canaries(void)
{
   volatile char canaries[1 << 16];
   for (size_t i = 0; i < sizeof(canaries); i++)
      canaries[i] = CANARY;
   busy(100);
   for (size_t i = 0; i < sizeof(canaries); i++)
      CHECK(canaries[i] == CANARY);
}

static void
forgotten_signal_stack(void)
{
   forget_signal_stack();
   busy_below_canaries();
}

/* Installs a filter that kills for the calls which timers need. */
static void
run_in_sandbox(bool uses_prctl)
{
#define KILL_FOR(call)                                                         \
   BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),                            \
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)
   struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      KILL_FOR(SYS_rt_sigreturn),
      KILL_FOR(SYS_process_vm_readv),
      KILL_FOR(SYS_timer_create),
      KILL_FOR(SYS_timer_delete),
      KILL_FOR(SYS_sigaltstack),
      KILL_FOR(SYS_memfd_create),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
   };
   const struct sock_fprog program = {sizeof(filter) / sizeof(*filter), filter};
   CHECK((uses_prctl
             ? prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
             : syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L)) == 0);
   CHECK(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program) == 0);

   busy(100);
   run_in_thread(busy_thread, 1 << 16);
   const pid_t child = fork();
   if (child == 0)
      _exit(0);
   expect_success(child);
}

static void
sandbox(void)
{
   run_in_sandbox(true);
}

static void
sandbox_by_syscall(void)
{
   run_in_sandbox(false);
}

/* Neither errno nor the file descriptors show that we are there. */
static void
invisible(void)
{
   for (int fd = STDERR_FILENO + 1; fd < 256; fd++)
      CHECK(fcntl(fd, F_GETFD) == -1);
   errno = EDOM;
   busy(60);
   CHECK(errno == EDOM);
}

static void
threaded(void)
{
   busy(60);
   run_in_thread(busy_thread, 4 << 20);
}

static void *
small_job(void *result)
{
   busy(1);
   return result;
}

static void
short_threads(void)
{
   for (int i = 0; i < 400; i++)
      run_in_thread(small_job, 1 << 16);
}

static void
nothing(void)
{
}

int
main(int argc, char **argv)
{
#define SCENE(name)                                                            \
   {                                                                           \
#name, name                                                              \
   }
   static const struct {
      const char *name;
      void (*run)(void);
   } scenes[] = {
      SCENE(changed_ids),        SCENE(children),
      SCENE(default_actions),    SCENE(forgotten_signal_stack),
      SCENE(interruptions),      SCENE(invisible),
      SCENE(large_signal_stack), SCENE(many_threads),
      SCENE(masked_waits),       SCENE(nothing),
      SCENE(own_profiler),       SCENE(own_profiler_and_thread),
      SCENE(own_signals),        SCENE(sandbox),
      SCENE(sandbox_by_syscall), SCENE(short_threads),
      SCENE(small_signal_stack), SCENE(small_stacks),
      SCENE(threaded),           SCENE(waits),
   };
   for (size_t i = 0; argc > 1 && i < sizeof(scenes) / sizeof(*scenes); i++) {
      if (strcmp(argv[1], scenes[i].name) == 0) {
         scenes[i].run();
         return 0;
      }
   }
   return 99;
}

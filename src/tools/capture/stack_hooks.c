/* SPDX-License-Identifier: MIT */

/* Sets up stack sampling inside the profiled process. This file shares memory
 * for copies of stacks (the "ring") with the crocus-perf command, and wraps the
 * libc functions that start a thread or unload a library. It is linked only
 * into the profiler's preloaded library, so that a process has one copy of it
 * even if it also loads the profiler's libraries for other APIs.
 */

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <threads.h>

#include "clock.h"
#include "seccomp_filters.h"
#include "session.h"
#include "stack_guards.h"
#include "stack_timers.h"

/* When a thread's stack is copied for sampling, the copy extends this many
 * bytes beyond the stack frame of the thread's start routine. It then includes
 * the frames of that routine's callers, which are in libc or in a sanitizer.
 */
#define ABOVE_ROUTINE_B 2048

extern void *__libc_stack_end;

static struct stack_ring *ring;

static struct {
   __typeof__(&pthread_create) pthread_create;
   __typeof__(&thrd_create) thrd_create;
   __typeof__(&dlclose) dlclose;
} next;

/* Looks up the libc functions that we wrap. It runs on demand, because another
 * library's constructor may call the wrappers before our constructor has run.
 */
static void
find_next(void)
{
   if (next.dlclose)
      return;
   next.pthread_create = dlsym(RTLD_NEXT, "pthread_create");
   next.thrd_create = dlsym(RTLD_NEXT, "thrd_create");
   next.dlclose = dlsym(RTLD_NEXT, "dlclose");
}

/* Sends the descriptor of the shared memory for stacks to the crocus-perf
 * command, over a Unix socket, and returns whether that worked. It does not
 * wait for the command to accept the connection.
 */
static bool
send_to_command(int memory)
{
   /* Connect through /proc/self/fd, because the socket's own path may be too
    * long for a socket address.
    */
   const int file = session_open(STACK_SOCKET_FILE, O_PATH);
   struct sockaddr_un address = {.sun_family = AF_UNIX};
   snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d",
            file);

   _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(memory))] = {0};
   const struct msghdr message = {
      .msg_iov = &(struct iovec){"", 1},
      .msg_iovlen = 1,
      .msg_control = control,
      .msg_controllen = sizeof(control),
   };
   struct cmsghdr *header = CMSG_FIRSTHDR(&message);
   *header = (struct cmsghdr){CMSG_LEN(sizeof(memory)), SOL_SOCKET, SCM_RIGHTS};
   memcpy(CMSG_DATA(header), &memory, sizeof(memory));

   const int fd =
      socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
   const bool is_sent = fd >= 0 &&
                        connect(fd, (void *)&address, sizeof(address)) == 0 &&
                        sendmsg(fd, &message, MSG_NOSIGNAL) == 1;
   if (fd >= 0)
      close(fd);
   if (file >= 0)
      close(file);
   return is_sent;
}

static void
share_ring(const struct spool_session *session)
{
   const size_t size_B = stack_ring_size_B(session->stack_timer_ns);
   const int memory =
      session_exceeds_size_limit(size_B)
         ? -1
         : memfd_create(STACK_RING_NAME, MFD_CLOEXEC | MFD_ALLOW_SEALING);
   if (memory < 0)
      return;

   void *map = MAP_FAILED;
   if (ftruncate(memory, (off_t)size_B) == 0 &&
       fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
      map = mmap(NULL, size_B, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
   if (map != MAP_FAILED && send_to_command(memory)) {
      madvise(map, size_B, MADV_DONTDUMP);
      ring = map;
      stack_guards_begin();
      if (session->stack_timer_ns)
         stack_timers_start(ring, session->stack_timer_ns);
   } else if (map != MAP_FAILED) {
      munmap(map, size_B);
   }
   close(memory);
}

static void
restart_after_fork(void)
{
   const int saved_errno = errno;
   struct stack_ring *inherited = ring;
   ring = NULL;
   stack_timers_forget();
   if (inherited && !stack_guards_is_sandboxed()) {
      munmap(inherited, stack_ring_size_B(session_get()->stack_timer_ns));
      share_ring(session_get());
   }
   errno = saved_errno;
}

/* Whether a launcher has added a seccomp filter since crocus-perf started the
 * program. Such a filter may kill the process for one of our system calls.
 * Flatpak's filter does not count, because it is known to fail a forbidden call
 * with an error instead.
 */
static bool
has_unknown_filter(const struct spool_session *session)
{
   return seccomp_filter_count() > session->seccomp_filters &&
          access("/.flatpak-info", F_OK) != 0;
}

static void
join_sampling_once(void)
{
   const int saved_errno = errno;
   const struct spool_session *session = session_get();
   if (session && session->samples_stacks && !stack_guards_is_sandboxed() &&
       !has_unknown_filter(session)) {
      share_ring(session);
      pthread_atfork(NULL, NULL, restart_after_fork);
   }
   errno = saved_errno;
}

static void
join_sampling(void)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;
   find_next();
   pthread_once(&once, join_sampling_once);
}

__attribute__((constructor)) static void
begin_main_thread(void)
{
   join_sampling();
   const int saved_errno = errno;
   struct timed_thread *thread = timed_thread_new();
   if (thread)
      timed_thread_begin(thread, (char *)__libc_stack_end + sizeof(void *));
   errno = saved_errno;
}

/* Starts the new thread's sampling timer, and runs the program's start routine.
 * The call of that routine is compiled as a tail call, so this function does
 * not appear in the thread's stack samples.
 */
static void *
run_thread(void *data)
{
   struct timed_thread *thread = data;
   timed_thread_begin(thread,
                      (char *)__builtin_frame_address(0) + ABOVE_ROUTINE_B);
   return thread->routine(thread->argument);
}

/* Allocates what a new thread needs for its stack-sampling timer, and stores
 * the program's start routine there for run_thread(). Returns NULL if the
 * thread gets no timer.
 */
static struct timed_thread *
prepare_thread(void *(*routine)(void *), void *argument)
{
   const int saved_errno = errno;
   join_sampling();
   if (stack_timers_are_on())
      stack_guards_note_new_thread();
   struct timed_thread *thread = timed_thread_new();
   if (thread) {
      thread->routine = routine;
      thread->argument = argument;
   }
   errno = saved_errno;
   return thread;
}

static int
finish_creation(struct timed_thread *thread, int error)
{
   if (error)
      timed_thread_free(thread);
   stack_signal_install();
   return error;
}

EXPORTED int
pthread_create(pthread_t *handle, const pthread_attr_t *attributes,
               void *(*routine)(void *), void *argument)
{
   struct timed_thread *thread = prepare_thread(routine, argument);
   return thread
             ? finish_creation(thread, next.pthread_create(handle, attributes,
                                                           run_thread, thread))
             : next.pthread_create(handle, attributes, routine, argument);
}

/* A C11 start routine returns int and a pthread one void *. On x86 both types
 * are returned in the same register, so run_thread(), our wrapper of a pthread
 * start routine, can wrap a C11 one too.
 */
EXPORTED int
thrd_create(thrd_t *handle, thrd_start_t routine, void *argument)
{
   typedef void any_routine(void);
   struct timed_thread *thread =
      prepare_thread((void *(*)(void *))(any_routine *)routine, argument);
   const thrd_start_t run = (thrd_start_t)(any_routine *)run_thread;
   return thread
             ? finish_creation(thread, next.thrd_create(handle, run, thread))
             : next.thrd_create(handle, routine, argument);
}

static int
take_unload_count(struct dl_phdr_info *info, size_t size_B, void *count)
{
   *(uint64_t *)count = info->dlpi_subs;
   return 1;
}

EXPORTED int
dlclose(void *handle)
{
   uint64_t before = 0, after = 0;
   find_next();
   dl_iterate_phdr(take_unload_count, &before);
   const int result = next.dlclose(handle);
   dl_iterate_phdr(take_unload_count, &after);

   if (ring && after != before) {
      ring->unload_ns[ring->unload_count % STACK_UNLOAD_COUNT] = now_ns();
      ring->unload_count++;
   }
   return result;
}

/* SPDX-License-Identifier: MIT */

#include "session.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clock.h"

/* With the option --stop, a profiled process asks crocus-perf to kill it once
 * measuring is over. This is how long it waits for that before it exits by
 * itself. The wait normally takes some milliseconds, unless crocus-perf has
 * itself been killed.
 */
#define STOP_LIMIT_NS (5 * NS_PER_S)

/* The option --stop ends the program after the last frame that the user asked
 * to measure. Other threads' contexts may not have written their measurements
 * by then, so the program may go on for at most this many more frames.
 */
#define STOP_GRACE_FRAMES 16

static char folder[PATH_MAX - 2 * SPOOL_MAX_NAME_B];
static struct spool_session *shared;

int
session_open(const char *name, int flags)
{
   char path[PATH_MAX];
   snprintf(path, sizeof(path), "%s/%s", folder, name);
   return open(path, flags | O_CLOEXEC, 0600);
}

bool
session_exceeds_size_limit(uint64_t size_B)
{
   struct rlimit limit;
   return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size_B > limit.rlim_cur;
}

bool
session_has_file(const char *name)
{
   const int saved_errno = errno;
   const int fd = session_open(name, O_RDONLY);
   if (fd >= 0)
      close(fd);
   errno = saved_errno;
   return fd >= 0;
}

void
session_write_file(const char *name, const void *bytes, size_t size_B)
{
   const int saved_errno = errno;
   const int fd = session_exceeds_size_limit(size_B)
                     ? -1
                     : session_open(name, O_WRONLY | O_CREAT | O_EXCL);
   if (fd >= 0) {
      if (write(fd, bytes, size_B) != (ssize_t)size_B)
         (void)!ftruncate(fd, 0);
      close(fd);
   }
   errno = saved_errno;
}

void *
session_map(const char *name, size_t *size_B)
{
   const int fd = session_open(name, O_RDWR);
   if (fd < 0)
      return NULL;

   struct stat status;
   void *map = MAP_FAILED;
   if (fstat(fd, &status) == 0) {
      *size_B = status.st_size;
      map = mmap(NULL, *size_B, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
   }
   close(fd);
   return map == MAP_FAILED ? NULL : map;
}

static void
map_session(void)
{
   const char *value = getenv(SPOOL_VARIABLE);
   if (!value)
      return;
   snprintf(folder, sizeof(folder), "%s", value);

   const int saved_errno = errno;
   size_t size_B;
   struct spool_session *session = session_map(SPOOL_SESSION_FILE, &size_B);
   if (session && size_B >= sizeof(*session) && session->magic == SPOOL_MAGIC) {
      shared = session;
      shared->process_count++;
   }
   errno = saved_errno;
}

struct spool_session *
session_get(void)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;
   pthread_once(&once, map_session);
   return shared;
}

/* Maps the file that is shared with crocus-perf. This runs before main(),
 * because the program may later clear its environment or enter a sandbox.
 */
__attribute__((constructor)) static void
join_session(void)
{
   session_get();
}

uint64_t
session_take_frame(struct spool_session *session)
{
   const uint64_t wanted = session->frames_ended;
   uint64_t taken = session->frames_taken, frame;
   do
      frame = wanted > taken ? wanted : taken;
   while (
      !atomic_compare_exchange_weak(&session->frames_taken, &taken, frame + 1));
   return frame;
}

void
session_stop_when_complete(struct spool_session *session)
{
   static _Atomic unsigned frames_past;
   if (++frames_past <= STOP_GRACE_FRAMES &&
       (session->open_frames || session->unread_rows ||
        session->pending_commands))
      return;

   fflush(stdout);
   session->asks_to_stop = getpid();

   /* Wait to be killed by crocus-perf, together with the program's other
    * processes. If this one exited by itself, its parent might start a
    * replacement.
    */
   const uint64_t deadline_ns = now_ns() + STOP_LIMIT_NS;
   while (now_ns() < deadline_ns)
      usleep(100000);

   /* Do not call exit(), because its handlers would destroy state that other
    * threads are still using.
    */
   _exit(EXIT_SUCCESS);
}

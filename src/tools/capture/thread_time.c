/* SPDX-License-Identifier: MIT */

#include "thread_time.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "clock.h"

/* The thread's CPU clock takes a system call, so it is read only this often. A
 * longer lap always ends with a reading, and starts at most this long after
 * one.
 */
#define CPU_CLOCK_PERIOD_NS (250 * NS_PER_US)

/* A shorter lap counts as running throughout. */
#define MIN_JUDGED_LAP_NS (100 * NS_PER_US)

/* From this much time off the core, the scheduler is asked why. */
#define MIN_EXPLAINED_NS (1 * NS_PER_MS)

_Thread_local struct spool_times thread_sums;

static _Thread_local struct {
   uint64_t lap_start_ns;
   uint64_t judging_ns; /* ours, at the start of this lap */
   uint64_t read_at_ns;
   uint64_t cpu_ns;
   uint64_t run_queue_ns;
   long sleep_count;
} thread;

static uint64_t
min(uint64_t a, uint64_t b)
{
   return a < b ? a : b;
}

/* How long the thread has waited for a core, in all; 0 if the kernel does not
 * tell. Without this, a program on a busy machine would seem to sleep.
 */
static uint64_t
read_run_queue_ns(void)
{
   const int saved_errno = errno;
   char text[96] = "";
   const int fd = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
   if (fd >= 0) {
      if (read(fd, text, sizeof(text) - 1) < 0)
         text[0] = '\0';
      close(fd);
   }

   char *second;
   strtoull(text, &second, 10);
   const uint64_t total_ns = strtoull(second, NULL, 10);
   errno = saved_errno;
   return total_ns;
}

/* Since this was last asked. */
static bool
has_slept(void)
{
   struct rusage usage;
   if (getrusage(RUSAGE_THREAD, &usage) != 0)
      return true;

   /* A kernel that does not count gives 0 for ever. */
   const long earlier = thread.sleep_count;
   thread.sleep_count = usage.ru_nvcsw;
   return usage.ru_nvcsw != earlier || !usage.ru_nvcsw;
}

static void
judge(struct lap *lap)
{
   const uint64_t cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
   const uint64_t wall_ns = lap->end_ns - thread.read_at_ns;
   const uint64_t off_core_ns = wall_ns - min(wall_ns, cpu_ns - thread.cpu_ns);
   thread.cpu_ns = cpu_ns;
   if (lap->ns < MIN_JUDGED_LAP_NS)
      return;

   lap->blocked_ns = min(off_core_ns, lap->ns);
   lap->running_ns = lap->ns - lap->blocked_ns;
   if (lap->blocked_ns >= MIN_JUDGED_LAP_NS / 2 && !has_slept()) {
      thread.run_queue_ns += lap->blocked_ns;
      lap->blocked_ns = 0;
   } else if (lap->blocked_ns >= MIN_EXPLAINED_NS) {
      const uint64_t total_ns = read_run_queue_ns();
      lap->blocked_ns -=
         min(lap->blocked_ns, total_ns - min(total_ns, thread.run_queue_ns));
      thread.run_queue_ns = total_ns;
   }
}

/* A busy kernel tends to take the core away in the calls that judge() makes.
 * That wait must not count for whatever the program does next.
 */
static void
note_judging_time(void)
{
   thread.read_at_ns = now_ns();
   thread.judging_ns = thread.read_at_ns - thread.lap_start_ns;
   if (thread.judging_ns >= MIN_JUDGED_LAP_NS)
      thread.run_queue_ns += thread.judging_ns;
}

struct lap
thread_time_lap(void)
{
   struct lap lap = {.end_ns = now_ns()};
   if (!thread.lap_start_ns) {
      thread.lap_start_ns = thread.read_at_ns = lap.end_ns;
      thread.cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
      thread.run_queue_ns = read_run_queue_ns();
   }

   lap.ns = lap.running_ns =
      lap.end_ns - thread.lap_start_ns - thread.judging_ns;
   thread_sums.ns[SPOOL_IN_PROFILER] += thread.judging_ns;
   thread.judging_ns = 0;
   thread.lap_start_ns = lap.end_ns;
   if (lap.end_ns - thread.read_at_ns >= CPU_CLOCK_PERIOD_NS) {
      judge(&lap);
      note_judging_time();
   }
   return lap;
}

uint64_t
thread_time_cpu_ns(void)
{
   return thread.cpu_ns;
}

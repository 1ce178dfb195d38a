/* SPDX-License-Identifier: MIT */

#include "thread_time.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "clock.h"

/* Reading the thread's CPU clock needs a system call, so thread_time_lap() does
 * it only if this long has passed since the last reading. In between, the
 * thread is assumed to run without a pause.
 */
#define CPU_CLOCK_PERIOD_NS (250 * NS_PER_US)

/* If less than this time lies between two calls of thread_time_lap(), the
 * profiler does not work out whether the thread slept or waited for a core. It
 * assumes that the thread ran throughout.
 */
#define MIN_CLASSIFIED_LAP_NS (100 * NS_PER_US)

/* If a thread was off the CPU for at least this long, the profiler reads the
 * scheduler's statistics to tell sleeping from waiting for a core.
 */
#define MIN_EXPLAINED_NS (1 * NS_PER_MS)

/* Reading CLOCK_PROCESS_CPUTIME_ID is costly, because the kernel adds up the
 * time of all threads. So as long as a thread neither sleeps nor waits for a
 * core, the profiler reads that clock in it at most this often.
 */
#define PROCESS_CLOCK_PERIOD_NS (2 * NS_PER_MS)

/* An upper bound on the kernel's CPU time for one major page fault, including
 * readahead.
 */
#define MOST_CPU_NS_PER_FAULT (200 * NS_PER_US)

struct usage {
   uint64_t sleep_count;

   /* Only major page faults are counted. */
   uint64_t fault_count;

   uint64_t kernel_ns;
};

_Thread_local struct spool_times thread_sums;
_Thread_local struct thread_laps thread_laps;

static _Thread_local struct {
   /* The profiler makes system calls to find out whether the thread has been
    * running or sleeping. This is how long they took the last time. That time
    * is counted as the profiler's overhead, and not as the program's time.
    */
   uint64_t overhead_ns;

   /* The part of overhead_ns spent waiting for a core that another process had.
    */
   uint64_t starved_overhead_ns;

   uint64_t read_at_ns;
   uint64_t cpu_ns;
   uint64_t run_queue_ns;

   /* run_queue_ns is the kernel's total of the time that the thread has waited
    * for a core. It is not read again after each short time off the CPU, so it
    * can be out of date. This is the sum of those short times since the last
    * reading. When the sum reaches MIN_EXPLAINED_NS, the total is read again.
    */
   uint64_t unexplained_ns;

   struct usage usage;
   long disk_count;
   uint64_t siblings_read_at_ns;

   /* The CPU time of the process's other threads, at siblings_read_at_ns. */
   uint64_t siblings_cpu_ns;
} thread;

static uint64_t
min(uint64_t a, uint64_t b)
{
   return a < b ? a : b;
}

/* Returns the total time that the thread has waited for a core, or 0 if the
 * kernel does not report it. Without this, a program on a busy machine would
 * seem to be sleeping.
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

/* Returns how often this thread has slept, how many major page faults it has
 * had, and how long it has run in the kernel, all since the last call.
 */
static struct usage
read_usage_since_last(void)
{
   struct rusage usage;
   if (getrusage(RUSAGE_THREAD, &usage) != 0)
      return (struct usage){.sleep_count = 1};

   const struct usage earlier = thread.usage;
   thread.usage = (struct usage){usage.ru_nvcsw, usage.ru_majflt,
                                 usage.ru_stime.tv_sec * NS_PER_S +
                                    usage.ru_stime.tv_usec * NS_PER_US};

   /* Some kernels always report 0 voluntary context switches. On those, assume
    * that the thread slept.
    */
   return (struct usage){
      usage.ru_nvcsw ? thread.usage.sleep_count - earlier.sleep_count : 1,
      thread.usage.fault_count - earlier.fault_count,
      thread.usage.kernel_ns - earlier.kernel_ns};
}

/* Estimates how much of the time in "lap" went to major page faults. Stack
 * samples cannot show this, because a fault is often too brief for them to
 * catch. Each fault makes the thread sleep once, so the faults get the same
 * share of the blocked time as they have of the number of sleeps.
 */
static void
note_page_faults(struct lap *lap, const struct usage *usage)
{
   if (!usage->fault_count || !usage->sleep_count)
      return;
   lap->fault_blocked_ns = lap->blocked_ns / usage->sleep_count *
                           min(usage->fault_count, usage->sleep_count);
   lap->fault_running_ns = min(min(lap->running_ns, usage->kernel_ns),
                               usage->fault_count * MOST_CPU_NS_PER_FAULT);
}

/* Returns the CPU time that the process's other threads have used since the
 * last call.
 */
static uint64_t
read_siblings_ns(uint64_t time_ns)
{
   const uint64_t earlier_ns = thread.siblings_cpu_ns;
   const uint64_t process_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
   thread.siblings_read_at_ns = time_ns;
   thread.siblings_cpu_ns = process_ns - min(process_ns, thread.cpu_ns);
   return thread.siblings_cpu_ns - min(thread.siblings_cpu_ns, earlier_ns);
}

/* Returns whether any thread of the process has read from a disk since the last
 * call. Writes are ignored, because they cannot be told from the profiler's own
 * writes.
 */
static bool
has_read_from_disk(void)
{
   struct rusage usage;
   if (getrusage(RUSAGE_SELF, &usage) != 0)
      return true;
   const long earlier = thread.disk_count;
   thread.disk_count = usage.ru_majflt + usage.ru_inblock;
   return thread.disk_count != earlier;
}

static unsigned
allowed_core_count(void)
{
   const int saved_errno = errno;
   cpu_set_t cores;
   const int count =
      sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 0;
   errno = saved_errno;
   return count ? count : CPU_SETSIZE;
}

/* The thread has waited "waited_ns" for a core, while the process's other
 * threads used "siblings_ns" of CPU time. Returns how much of that wait other
 * processes caused. During the wait, every core that the thread may use was
 * busy. The process's own threads, such as a software renderer's, explain at
 * most their CPU time divided by the number of cores. Other processes must
 * account for the rest.
 */
static uint64_t
starved_part_ns(uint64_t waited_ns, uint64_t siblings_ns)
{
   return waited_ns < MIN_CLASSIFIED_LAP_NS
             ? 0
             : waited_ns - min(waited_ns, siblings_ns / allowed_core_count());
}

/* Sets lap->starved_ns (the wait for cores that other processes had) and
 * lap->quiet_ns (the sleep in which the whole process was idle). It derives
 * both from the CPU time that the process's other threads used meanwhile.
 */
static void
classify_by_other_threads(struct lap *lap)
{
   if (lap->ns - lap->running_ns < MIN_CLASSIFIED_LAP_NS &&
       lap->end_ns - thread.siblings_read_at_ns < PROCESS_CLOCK_PERIOD_NS)
      return;

   const uint64_t siblings_ns = read_siblings_ns(lap->end_ns);
   lap->starved_ns =
      starved_part_ns(lap->ns - lap->running_ns - lap->blocked_ns, siblings_ns);
   lap->ns -= lap->starved_ns;
   if (lap->blocked_ns >= MIN_EXPLAINED_NS && !has_read_from_disk())
      lap->quiet_ns = lap->blocked_ns - min(lap->blocked_ns, siblings_ns);
}

/* Records that the thread was off the CPU for "off_core_ns", which is too short
 * to be worth asking the kernel why. If the thread was waiting for a core, the
 * kernel's total of such waits has grown, and our copy of it
 * (thread.run_queue_ns) is out of date. So read the total again once these
 * short times add up. Otherwise its growth would be attributed to the next long
 * sleep, which would be mistaken for a wait for a core.
 */
static void
leave_unexplained(uint64_t off_core_ns)
{
   thread.unexplained_ns += off_core_ns;
   if (thread.unexplained_ns >= MIN_EXPLAINED_NS) {
      thread.run_queue_ns = read_run_queue_ns();
      thread.unexplained_ns = 0;
   }
}

static void
classify(struct lap *lap)
{
   const uint64_t cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
   const uint64_t wall_ns = lap->end_ns - thread.read_at_ns;
   const uint64_t off_core_ns = wall_ns - min(wall_ns, cpu_ns - thread.cpu_ns);
   thread.cpu_ns = cpu_ns;
   if (lap->ns < MIN_CLASSIFIED_LAP_NS) {
      leave_unexplained(off_core_ns);
      return;
   }

   lap->blocked_ns = min(off_core_ns, lap->ns);
   lap->running_ns = lap->ns - lap->blocked_ns;
   const struct usage usage = lap->blocked_ns >= MIN_CLASSIFIED_LAP_NS / 2
                                 ? read_usage_since_last()
                                 : (struct usage){.sleep_count = 1};
   if (!usage.sleep_count) {
      thread.run_queue_ns += lap->blocked_ns;
      lap->blocked_ns = 0;
   } else if (lap->blocked_ns >= MIN_EXPLAINED_NS) {
      const uint64_t total_ns = read_run_queue_ns();
      lap->blocked_ns -=
         min(lap->blocked_ns, total_ns - min(total_ns, thread.run_queue_ns));
      thread.run_queue_ns = total_ns;
      thread.unexplained_ns = 0;
   } else {
      leave_unexplained(off_core_ns);
   }
   note_page_faults(lap, &usage);
   classify_by_other_threads(lap);
}

/* Measures how long the profiler has just spent asking the kernel whether the
 * thread had run or slept. A busy kernel tends to preempt the thread in those
 * system calls, and that wait must not be blamed on whatever the program does
 * next.
 */
static void
measure_overhead(void)
{
   thread.read_at_ns = now_ns();
   thread.overhead_ns = thread.read_at_ns - thread_laps.start_ns;
   if (thread.overhead_ns >= MIN_CLASSIFIED_LAP_NS) {
      thread.run_queue_ns += thread.overhead_ns;
      thread.starved_overhead_ns = starved_part_ns(
         thread.overhead_ns, read_siblings_ns(thread.read_at_ns));
   }
}

struct lap
thread_time_end_long_lap(void)
{
   /* The start time may have been extrapolated from the time-stamp counter, and
    * so be a few nanoseconds ahead. Do not let the end precede it.
    */
   struct lap lap = {.end_ns = now_ns()};
   if (lap.end_ns < thread_laps.start_ns + thread.overhead_ns)
      lap.end_ns = thread_laps.start_ns + thread.overhead_ns;
   if (!thread_laps.start_ns) {
      thread_laps.start_ns = thread.read_at_ns = lap.end_ns;
      thread.cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
      thread.run_queue_ns = read_run_queue_ns();
      read_siblings_ns(lap.end_ns);
      has_read_from_disk();
      read_usage_since_last();
   }

   lap.ns = lap.running_ns =
      lap.end_ns - thread_laps.start_ns - thread.overhead_ns;
   thread_sums.ns[SPOOL_IN_PROFILER] +=
      thread.overhead_ns - thread.starved_overhead_ns;
   thread_sums.ns[SPOOL_IN_STARVED] += thread.starved_overhead_ns;
   thread.overhead_ns = thread.starved_overhead_ns = 0;
   thread_laps.start_ns = lap.end_ns;
   if (lap.end_ns - thread.read_at_ns >= CPU_CLOCK_PERIOD_NS) {
      classify(&lap);
      thread_sums.ns[SPOOL_IN_STARVED] += lap.starved_ns;
      measure_overhead();

      /* Turn off the fast path of the next thread_time_lap(), so that it calls
       * this function, which counts the time that classify() took as the
       * profiler's.
       */
      quick_clock_stop(&thread_laps.clock);
   } else {
      quick_clock_anchor(&thread_laps.clock,
                         thread.read_at_ns + CPU_CLOCK_PERIOD_NS);
   }
   return lap;
}

uint64_t
thread_time_cpu_ns(void)
{
   return thread.cpu_ns;
}

/* SPDX-License-Identifier: MIT */

#include "thread_time.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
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

/* The process's CPU clock adds up all its threads, so it is read less often. */
#define PROCESS_CLOCK_PERIOD_NS (2 * NS_PER_MS)

/* The kernel's work for a major page fault, with reading ahead. */
#define MOST_CPU_NS_PER_FAULT (200 * NS_PER_US)

struct usage {
   uint64_t sleep_count;
   uint64_t fault_count; /* of major page faults */
   uint64_t kernel_ns;
};

_Thread_local struct spool_times thread_sums;
_Thread_local struct thread_laps thread_laps;

static _Thread_local struct {
   uint64_t judging_ns;               /* ours, at the start of this lap */
   uint64_t starved_while_judging_ns; /* part of judging_ns */
   uint64_t read_at_ns;
   uint64_t cpu_ns;
   uint64_t run_queue_ns;
   uint64_t unexplained_ns; /* off the core, since run_queue_ns was read */
   struct usage usage;
   long disk_count;
   uint64_t siblings_read_at_ns;
   uint64_t siblings_cpu_ns; /* of the process's other threads */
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

/* What the kernel has counted for the thread. */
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

   /* A kernel that does not count sleeps gives 0 for ever. */
   return (struct usage){
      usage.ru_nvcsw ? thread.usage.sleep_count - earlier.sleep_count : 1,
      thread.usage.fault_count - earlier.fault_count,
      thread.usage.kernel_ns - earlier.kernel_ns};
}

/* A major page fault sleeps once, and often too briefly for a stack sample. */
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

/* The CPU time that the process's other threads have used since the last call.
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

/* Whether any thread of the process has, since the last call. Writes cannot be
 * told from those to the spool.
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

/* The part of a wait for a core that other processes caused. All the cores that
 * the thread may use were busy during the wait. The process's own threads, such
 * as a software renderer's, can account for only as much of that as they ran.
 */
static uint64_t
starved_part_ns(uint64_t waited_ns, uint64_t siblings_ns)
{
   return waited_ns < MIN_JUDGED_LAP_NS
             ? 0
             : waited_ns - min(waited_ns, siblings_ns / allowed_core_count());
}

/* Compares the lap's time off the core with what the other threads did. */
static void
judge_by_siblings(struct lap *lap)
{
   if (lap->ns - lap->running_ns < MIN_JUDGED_LAP_NS &&
       lap->end_ns - thread.siblings_read_at_ns < PROCESS_CLOCK_PERIOD_NS)
      return;

   const uint64_t siblings_ns = read_siblings_ns(lap->end_ns);
   lap->starved_ns =
      starved_part_ns(lap->ns - lap->running_ns - lap->blocked_ns, siblings_ns);
   lap->ns -= lap->starved_ns;
   if (lap->blocked_ns >= MIN_EXPLAINED_NS && !has_read_from_disk())
      lap->quiet_ns = lap->blocked_ns - min(lap->blocked_ns, siblings_ns);
}

/* Short waits for a core add up in the scheduler's sum. They must not be taken
 * for starvation in the next long sleep.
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
judge(struct lap *lap)
{
   const uint64_t cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
   const uint64_t wall_ns = lap->end_ns - thread.read_at_ns;
   const uint64_t off_core_ns = wall_ns - min(wall_ns, cpu_ns - thread.cpu_ns);
   thread.cpu_ns = cpu_ns;
   if (lap->ns < MIN_JUDGED_LAP_NS) {
      leave_unexplained(off_core_ns);
      return;
   }

   lap->blocked_ns = min(off_core_ns, lap->ns);
   lap->running_ns = lap->ns - lap->blocked_ns;
   const struct usage usage = lap->blocked_ns >= MIN_JUDGED_LAP_NS / 2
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
   judge_by_siblings(lap);
}

/* A busy kernel tends to take the core away in the calls that judge() makes.
 * That wait must not count for whatever the program does next.
 */
static void
note_judging_time(void)
{
   thread.read_at_ns = now_ns();
   thread.judging_ns = thread.read_at_ns - thread_laps.start_ns;
   if (thread.judging_ns >= MIN_JUDGED_LAP_NS) {
      thread.run_queue_ns += thread.judging_ns;
      thread.starved_while_judging_ns = starved_part_ns(
         thread.judging_ns, read_siblings_ns(thread.read_at_ns));
   }
}

struct lap
thread_time_end_long_lap(void)
{
   /* The quick clock may have run a few nanoseconds ahead. */
   struct lap lap = {.end_ns = now_ns()};
   if (lap.end_ns < thread_laps.start_ns + thread.judging_ns)
      lap.end_ns = thread_laps.start_ns + thread.judging_ns;
   if (!thread_laps.start_ns) {
      thread_laps.start_ns = thread.read_at_ns = lap.end_ns;
      thread.cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
      thread.run_queue_ns = read_run_queue_ns();
      read_siblings_ns(lap.end_ns);
      has_read_from_disk();
      read_usage_since_last();
   }

   lap.ns = lap.running_ns =
      lap.end_ns - thread_laps.start_ns - thread.judging_ns;
   thread_sums.ns[SPOOL_IN_PROFILER] +=
      thread.judging_ns - thread.starved_while_judging_ns;
   thread_sums.ns[SPOOL_IN_STARVED] += thread.starved_while_judging_ns;
   thread.judging_ns = thread.starved_while_judging_ns = 0;
   thread_laps.start_ns = lap.end_ns;
   if (lap.end_ns - thread.read_at_ns >= CPU_CLOCK_PERIOD_NS) {
      judge(&lap);
      thread_sums.ns[SPOOL_IN_STARVED] += lap.starved_ns;
      note_judging_time();

      /* The next lap must come here too, to settle the judging time. */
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

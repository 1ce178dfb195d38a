/* SPDX-License-Identifier: MIT */

#include "workers.h"

#include <pthread.h>

#include "clock.h"
#include "session.h"

/* When the thread that swaps buffers sleeps, it may be waiting for another
 * thread's API calls, such as uploads. The profiler checks for that only if the
 * sleep lasted at least this long.
 */
#define MIN_WAIT_NS (1 * NS_PER_MS)

/* When the thread that swaps buffers has slept, the profiler assumes that it
 * was waiting for other threads' API calls if it woke soon after the last of
 * those calls ended. "Soon" means within this fraction of the sleep's length.
 */
#define WAKE_UP_SHARE 0.1

struct calls {
   struct culprit longest;
   uint64_t ns;
   uint64_t size_B;
   uint32_t count;
};

/* Totals of the API calls that workers (threads that never swap buffers) have
 * made, and that no frame has been charged for yet. take_calls() moves them to
 * a frame at each swap, and whenever the swapping thread has waited for the
 * workers.
 */
static struct workers {
   pthread_mutex_t lock;
   struct calls of[SPOOL_ACTIVITY_COUNT];

   /* How long the worker threads were ready to run during their API calls, but
    * had to wait because other processes were using the CPU cores.
    */
   uint64_t starved_ns;

   /* When a worker thread's latest API call ended, or 0 if there has been no
    * call since these totals were reset.
    */
   _Atomic uint64_t last_end_ns;

   _Atomic unsigned open_calls;
} workers = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool is_excluded, is_in_call;

static void
forget_after_fork(void)
{
   workers = (struct workers){.lock = PTHREAD_MUTEX_INITIALIZER};
}

__attribute__((constructor)) static void
prepare_for_forks(void)
{
   pthread_atfork(NULL, NULL, forget_after_fork);
}

void
workers_exclude_thread(void)
{
   is_excluded = true;
}

void
workers_begin_call(void)
{
   /* Count the call in "workers" only if it comes from a background thread,
    * which is one that never ends a frame. Before the program's first swap we
    * cannot tell which threads those are, so no call is counted.
    */
   if (!is_excluded && !is_in_call && session_get()->frames_ended) {
      is_in_call = true;
      workers.open_calls++;
   }
}

void
workers_end_call(const struct timed_call *call, const struct lap *lap)
{
   culprits_charge(call, lap->ns);
   if (!is_in_call)
      return;

   pthread_mutex_lock(&workers.lock);
   struct calls *calls = &workers.of[call->activity];
   calls->ns += lap->ns;
   workers.starved_ns += lap->starved_ns;
   calls->size_B += call->size_B;
   calls->count++;
   if (lap->ns > calls->longest.ns)
      calls->longest = (struct culprit){.call = *call, .ns = lap->ns};
   workers.last_end_ns = lap->end_ns;
   workers.open_calls--;
   pthread_mutex_unlock(&workers.lock);
   is_in_call = false;
}

/* Moves the API calls that background threads (those that never swap) have made
 * into the calling thread's frame. The calling thread has slept for "sleep_ns"
 * while it waited for them. Up to that much time is moved from its total for
 * sleep to its totals for the activities of those calls, such as uploading. The
 * bytes that the calls transferred are always added in full.
 */
static void
take_calls(uint64_t sleep_ns)
{
   struct spool_times *sums = thread_time_sums();
   pthread_mutex_lock(&workers.lock);
   uint64_t total_ns = workers.starved_ns;
   for (unsigned i = 0; i < SPOOL_ACTIVITY_COUNT; i++)
      total_ns += workers.of[i].ns;
   const double share =
      sleep_ns < total_ns ? (double)sleep_ns / (double)total_ns : 1;

   for (unsigned i = 0; i < SPOOL_ACTIVITY_COUNT; i++) {
      struct calls *calls = &workers.of[i];
      const uint64_t ns = (uint64_t)(share * (double)calls->ns);
      if (ns) {
         const uint64_t longest_ns =
            calls->longest.ns < ns ? calls->longest.ns : ns;
         culprits_charge(&calls->longest.call, longest_ns);
         calls->size_B -= calls->longest.call.size_B;
         sums->calls[i] += calls->count - 1;
         sums->ns[i] += ns - longest_ns;
         sums->ns[SPOOL_IN_SLEEP] -= ns;
      }
   }
   const uint64_t starved_ns = (uint64_t)(share * (double)workers.starved_ns);
   sums->ns[SPOOL_IN_STARVED] += starved_ns;
   sums->ns[SPOOL_IN_SLEEP] -= starved_ns;
   workers.starved_ns = 0;
   sums->upload_B += workers.of[SPOOL_IN_UPLOAD].size_B;
   sums->readback_B += workers.of[SPOOL_IN_READBACK].size_B;
   memset(workers.of, 0, sizeof(workers.of));
   workers.last_end_ns = 0;
   pthread_mutex_unlock(&workers.lock);
}

void
workers_charge_program(const struct lap *lap)
{
   thread_time_charge(lap, SPOOL_IN_PROGRAM, SPOOL_IN_SLEEP);
   thread_time_sums()->quiet_sleep_ns += lap->quiet_ns;
   thread_time_sums()->fault_running_ns += lap->fault_running_ns;
   thread_time_sums()->fault_blocked_ns += lap->fault_blocked_ns;
   if (lap->blocked_ns < MIN_WAIT_NS || !is_excluded || workers.open_calls)
      return;

   /* "lap" is a stretch of the thread's time. We know how long the thread slept
    * during it, but not when. So assume that the sleep came first, which gives
    * the earliest time at which it can have woken. If other threads' API calls
    * went on until about then, it was waiting for them.
    */
   const uint64_t earliest_wake_ns =
      lap->end_ns - lap->ns - lap->starved_ns + lap->blocked_ns;
   if (workers.last_end_ns +
          (uint64_t)(WAKE_UP_SHARE * (double)lap->blocked_ns) >=
       earliest_wake_ns)
      take_calls(lap->blocked_ns);
}

void
workers_end_frame(void)
{
   if (workers.last_end_ns)
      take_calls(0);
}

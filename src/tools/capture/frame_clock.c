/* SPDX-License-Identifier: MIT */

#include "frame_clock.h"

#include <errno.h>
#include <pthread.h>

#include "clock.h"
#include "id_map.h"
#include "session.h"
#include "workers.h"

/* The profiler remembers when each window was last swapped, but cannot see when
 * one is destroyed. To bound its memory, it forgets all windows once there are
 * more than this many.
 */
#define MAX_WINDOWS 4096

struct window {
   uint64_t number;
   uint64_t last_swap_ns;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct id_map windows;

static _Thread_local struct {
   /* Identifies the thread, and is 0 until it is first needed. Unlike a thread
    * ID, it is never reused.
    */
   uint64_t number;

   uint64_t start_ns;

   /* The thread's CPU time when it last released a context. */
   uint64_t left_cpu_ns;
} thread;

static void
forget_after_fork(void)
{
   lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
   windows = (struct id_map){0};
}

__attribute__((constructor)) static void
prepare_for_forks(void)
{
   pthread_atfork(NULL, NULL, forget_after_fork);
}

static uint64_t
min(uint64_t a, uint64_t b)
{
   return a < b ? a : b;
}

uint64_t
frame_clock_start_ns(void)
{
   return thread.start_ns;
}

bool
frame_clock_start(uint64_t time_ns)
{
   if (thread.start_ns)
      return false;
   thread.start_ns = time_ns;
   culprits_restart();
   return true;
}

void
frame_clock_stop(void)
{
   thread.start_ns = 0;
}

void
frame_clock_leave(struct frame_clock *clock)
{
   static _Atomic uint64_t thread_count;
   if (!thread.start_ns)
      return;
   if (!thread.number)
      thread.number = ++thread_count;

   clock->left_ns = workers_leave_program();
   clock->thread = thread.number;
   clock->start_ns = thread.start_ns;
   clock->cpu_ns = thread.left_cpu_ns = thread_time_cpu_ns();
   clock->sums = *thread_time_sums();
   clock->culprits = *culprits_of_thread();
   pthread_getcpuclockid(pthread_self(), &clock->cpu_clock);
}

/* A context has moved from another thread to the calling one. This estimates
 * how long the program was running, rather than sleeping, between the other
 * thread's release of the context (recorded in "clock") and now. The estimate
 * is the other thread's CPU time, plus the time in which the calling thread ran
 * or waited for a core. If the other thread has exited, its time counts as 0.
 */
static uint64_t
running_since(const struct frame_clock *clock, const struct lap *lap)
{
   const int saved_errno = errno;
   const uint64_t first_ns = clock_ns(clock->cpu_clock);
   errno = saved_errno;
   return first_ns - min(first_ns, clock->cpu_ns) + thread_time_cpu_ns() -
          thread.left_cpu_ns + lap->starved_ns +
          (lap->ns - lap->running_ns - lap->blocked_ns);
}

void
frame_clock_enter(struct frame_clock *clock, bool ends_frames)
{
   const bool has_moved = clock->thread && clock->thread != thread.number;
   clock->thread = 0;
   if (!has_moved || (!ends_frames && thread.start_ns))
      return;

   const struct lap lap = thread_time_lap();
   const uint64_t gap_ns = lap.end_ns - clock->left_ns;
   const uint64_t running_ns = min(gap_ns, running_since(clock, &lap));
   struct spool_times *sums = thread_time_sums();
   *sums = clock->sums;
   sums->ns[SPOOL_IN_PROGRAM] += running_ns;
   sums->ns[SPOOL_IN_SLEEP] += gap_ns - running_ns;
   *culprits_of_thread() = clock->culprits;
   thread.start_ns = clock->start_ns;
   if (ends_frames)
      workers_exclude_thread();
}

/* Records that the window "handle" was swapped at "end_ns". Returns the
 * window's number and the time of its previous swap. For a new window, that
 * time is the start of the calling thread's current frame.
 */
static struct window
note_swap(uintptr_t handle, uint64_t end_ns)
{
   struct window before = {.last_swap_ns = thread.start_ns};
   pthread_mutex_lock(&lock);
   if (id_map_count(&windows) > MAX_WINDOWS)
      id_map_clear(&windows);

   struct window *window = id_map_get(&windows, handle, sizeof(*window));
   if (window) {
      if (!window->number)
         *window =
            (struct window){++session_get()->window_count, thread.start_ns};
      before = *window;
      window->last_swap_ns = end_ns;
   }
   pthread_mutex_unlock(&lock);
   return before;
}

/* "sums" has the time that this thread has spent on each activity since its
 * previous swap. That is longer than the frame if another thread has swapped
 * the same window in between. This removes the difference, "excess_ns", so that
 * the totals add up to the frame's duration. The thread most likely slept
 * through the difference, so its total for sleep is reduced first.
 */
static void
subtract_excess(struct spool_times *sums, uint64_t excess_ns)
{
   for (unsigned i = SPOOL_IN_SLEEP + SPOOL_ACTIVITY_COUNT; i > SPOOL_IN_SLEEP;
        i--) {
      uint64_t *ns = &sums->ns[i % SPOOL_ACTIVITY_COUNT];
      const uint64_t taken_ns = min(*ns, excess_ns);
      *ns -= taken_ns;
      excess_ns -= taken_ns;
   }
}

void
frame_clock_end_frame(uintptr_t handle, uint64_t end_ns,
                      struct row_queue *queue, struct sample *frame_row,
                      culprit_namer *name)
{
   const struct window window = note_swap(handle, end_ns);
   const uint64_t start_ns = min(window.last_swap_ns, end_ns - 1);
   workers_exclude_thread();
   workers_end_frame();

   if (frame_row) {
      struct spool_times *sums = thread_time_sums();
      struct spool_row *row = &frame_row->row;
      if (start_ns <= thread.start_ns) {
         sums->ns[SPOOL_IN_OTHER_WINDOWS] = thread.start_ns - start_ns;
      } else {
         subtract_excess(sums, start_ns - thread.start_ns);
         row->cpu_ns -= min(row->cpu_ns, start_ns - thread.start_ns);
      }
      sums->window = window.number;
      row->start_ns = start_ns;
      row->frame_ns = end_ns - start_ns;
      culprits_attach(queue, frame_row, name);
   }
   thread.start_ns = end_ns;
   culprits_restart();
}

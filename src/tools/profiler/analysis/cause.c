/* SPDX-License-Identifier: MIT */

#include "cause.h"

#include <string.h>

#include "bottleneck.h"
#include "statistics.h"

/* The time that measuring one draw adds on a software renderer. The profiler
 * flushes the renderer for each measured draw, and each flush has to wake the
 * renderer's threads. */
#define MEASURING_A_SOFTWARE_DRAW_NS 100e3

/* The time of a software renderer's draw call, without shading its vertices. */
#define SOFTWARE_CALL_NS 30e3

/* A draw with at most these numbers of vertices and fragments gives a software
 * renderer's threads almost no work. If it takes long all the same, those
 * threads were waiting for a core. The draw's time then counts as the
 * profiler's overhead and not as GPU work, up to LONGEST_WAIT_FOR_A_CORE_NS. */
#define TINY_DRAW_VERTICES         64
#define TINY_DRAW_FRAGMENTS        256
#define LONGEST_WAIT_FOR_A_CORE_NS 30e6

/* On a software renderer, a small draw can take long merely because the
 * renderer's threads waited for a CPU core. That is assumed if similar draws
 * were quick, and the draw's time then counts as the profiler's overhead.
 * Similar draws were quick if the same shader program has already made at least
 * MANY_DRAWS draws in this frame, and at least the share MOSTLY_TRIVIAL of them
 * took almost no time. A small draw has at most TINY_DRAW_VERTICES vertices and
 * SMALL_DRAW_FRAGMENTS fragments. If its fragments were not counted, at most
 * TIME_SLICE_NS, one time slice of the scheduler, counts as overhead. */
#define SMALL_DRAW_FRAGMENTS 4096
#define MANY_DRAWS           20
#define MOSTLY_TRIVIAL       0.8
#define TIME_SLICE_NS        4e6

/* The GPU limits the frame rate if it is busy for this share of the frame. */
#define GPU_FILLS_FRAME 0.85

/* A wait in the swap is taken for vsync only if the frame lasts at least one
 * refresh of a 250 Hz display. A software renderer's swap also copies the
 * picture, which takes milliseconds, so there the limit is a 75 Hz display.
 */
#define SHORTEST_REFRESH_NS          4e6
#define SHORTEST_SOFTWARE_REFRESH_NS 13e6

/* The time that a readback is assumed to need for copying one byte. Any further
 * time in the readback call may be a wait for the GPU. The slow rate is used if
 * the measured GPU time may include time in which the GPU was idle. Such a GPU
 * time is weak evidence of a wait, and the slow rate leaves less of the call's
 * time to blame on the GPU. */
#define FAST_READBACK_NS_PER_B 0.25
#define SLOW_READBACK_NS_PER_B 2.0

/* A software renderer's threads can be kept waiting for a CPU core. The stack
 * samples are searched for such waits only in frames with at least this much
 * rendering time, because they are too coarse to show the waits in a shorter
 * time. */
#define LEAST_STARVED_RENDERING_NS 8e6

/* On a busy machine, a frame that does more work also waits longer for a CPU
 * core. So an unusually slow frame is blamed on its extra work, and not on the
 * waiting, if the extra work took at least DECISIVE_GROWTH_FRAMES times a
 * normal frame's time and at least DECISIVE_GROWTH_NS. A smaller increase can
 * come from sharing a core's caches with other processes. */
#define DECISIVE_GROWTH_FRAMES 2
#define DECISIVE_GROWTH_NS     10e6

/* Recent frame times are kept for at most this many windows. Beyond that, all
 * are dropped, to bound the memory. */
#define MAX_HISTORIES 1024

/* The state of dividing one frame's time. The profiler has measured what the
 * render thread was doing, such as drawing or waiting (`time_ns`). That time is
 * moved, piece by piece, to the reasons that are reported, such as a busy GPU
 * or vsync (`cause_ns`). */
struct ledger {
   /* For each activity, the time that has not been given to a cause yet. */
   double time_ns[SPOOL_ACTIVITY_COUNT];
   double *cause_ns;
   double gpu_ns; /* the frame's GPU time, or NaN if it was not measured */

   /* Whether gpu_ns holds only time in which the GPU worked. If not, it is
    * weaker evidence that the GPU limited the frame. For example, a timer query
    * around several calls also runs while the GPU waits for the next call. */
   bool gpu_time_is_pure;
};

static void
free_history(void *history)
{
   recent_clues_clear(&((struct history *)history)->clues);
   g_free(history);
}

void
cause_finder_init(struct cause_finder *finder, const struct totals *totals,
                  const struct evidence *evidence)
{
   *finder = (struct cause_finder){totals->profile, totals, evidence};
   finder->histories = g_hash_table_new_full(NULL, NULL, NULL, free_history);
   candidates_init(&finder->candidates);
}

void
cause_finder_clear(struct cause_finder *finder)
{
   g_hash_table_unref(finder->histories);
   candidates_clear(&finder->candidates);
}

/* If `frame` differs from finder->frame, this starts on the new frame by
 * clearing the GPU times added up so far. That also drops the measurements of a
 * frame that never ended. */
static void
enter_frame(struct cause_finder *finder, int64_t frame)
{
   if (frame == finder->frame)
      return;
   finder->frame = frame;
   finder->has_rows = false;
   memset(finder->bottleneck_ns, 0, sizeof(finder->bottleneck_ns));
   finder->draw_count = 0;
   finder->work_ns = finder->measuring_ns = 0;
   candidates_end_frame(&finder->candidates, false);
}

/* The time that the GPU needs to start any work and to report its end. */
static double
round_trip_ns(const struct cause_finder *finder)
{
   return finder->profile->first.is_software
             ? MEASURING_A_SOFTWARE_DRAW_NS
             : finder->profile->columns.api->measuring_ns;
}

/* A software renderer shades vertices inside the draw call. Returns the part of
 * the draw's GPU time that remains without that shading.
 */
static double
time_beside_shading_ns(const struct cause_finder *finder,
                       const struct row *draw)
{
   if (draw->api->submits_whole_work)
      return INFINITY;
   const double shading_ns =
      (draw->cpu_ns - draw->compile_ns) - SOFTWARE_CALL_NS;
   return fmax(row_value(draw, KNOWN_GPU_TIME) - shading_ns, 0);
}

static double
measuring_limit_ns(const struct cause_finder *finder, const struct row *draw,
                   const struct candidate *program)
{
   const double vertices = row_value(draw, KNOWN_VERTICES);
   const double fragments = row_value(draw, KNOWN_FRAGMENTS);
   if (!finder->profile->first.is_software || !(vertices > 0))
      return round_trip_ns(finder);

   const struct total *item = total_of(finder->totals, draw, TOTAL_PROGRAM);
   if (vertices > TINY_DRAW_VERTICES || (item && item->traits.makes_vertices))
      return fmin(round_trip_ns(finder), time_beside_shading_ns(finder, draw));

   const bool is_mostly_trivial =
      program->row_count >= MANY_DRAWS &&
      (double)program->trivial_count >=
         MOSTLY_TRIVIAL * (double)program->row_count;
   if (fragments <=
       (is_mostly_trivial ? SMALL_DRAW_FRAGMENTS : TINY_DRAW_FRAGMENTS))
      return LONGEST_WAIT_FOR_A_CORE_NS;
   return is_mostly_trivial && isnan(fragments) ? TIME_SLICE_NS
                                                : round_trip_ns(finder);
}

void
cause_finder_add_row(struct cause_finder *finder, const struct row *row)
{
   const double gpu_ns = fmax(row_value(row, KNOWN_GPU_TIME), 0);
   enter_frame(finder, row->frame);
   finder->has_rows = true;

   struct candidate *candidate =
      row->level == SPOOL_FRAME
         ? NULL
         : candidates_find(&finder->candidates, finder->totals, row);
   double work_ns = gpu_ns;
   if (row->level == SPOOL_DRAW) {
      work_ns -= fmin(gpu_ns, measuring_limit_ns(finder, row, candidate));
      candidate->trivial_count += gpu_ns <= round_trip_ns(finder);
      finder->draw_count++;
      finder->measuring_ns += gpu_ns - work_ns;
      finder->work_ns += work_ns;
   }
   if (candidate)
      candidate_add_row(candidate, row, gpu_ns, work_ns);
   finder->bottleneck_ns[row->bottleneck] += work_ns;
}

/* `ledger` holds, for each activity of the render thread, the part of the
 * frame's time that has not yet been attributed to a cause such as the GPU or
 * vsync. This removes up to `limit_ns` from that time for `activity`. It
 * returns the amount removed, which the caller can attribute to a cause. */
static double
take(struct ledger *ledger, enum spool_activity activity, double limit_ns)
{
   const double taken_ns = fmin(ledger->time_ns[activity], fmax(limit_ns, 0));
   ledger->time_ns[activity] -= taken_ns;
   return taken_ns;
}

static void
give(struct ledger *ledger, enum spool_activity activity, enum cause cause)
{
   ledger->cause_ns[cause] += take(ledger, activity, INFINITY);
}

/* Removes the profiler's overhead from the render thread's times in `ledger`,
 * so that it is not blamed on the program. The overhead includes the thread's
 * waits for the GPU time that measuring added.
 */
static void
take_out_our_time(const struct cause_finder *finder, struct ledger *ledger)
{
   static const enum spool_activity waits[] = {SPOOL_IN_GPU, SPOOL_IN_WAIT,
                                               SPOOL_IN_SWAP};
   double ours_ns = finder->measuring_ns;
   for (unsigned i = 0; i < G_N_ELEMENTS(waits); i++)
      ours_ns -= take(ledger, waits[i], ours_ns);
   take(ledger, SPOOL_IN_PROFILER, INFINITY);
   take(ledger, SPOOL_IN_OTHER_WINDOWS, INFINITY);

   /* In a replay, the time between API calls is apitrace's and not the
    * program's, so it is removed too. */
   if (finder->profile->options.is_replay) {
      take(ledger, SPOOL_IN_PROGRAM, INFINITY);
      take(ledger, SPOOL_IN_SLEEP, INFINITY);
      take(ledger, SPOOL_IN_STARVED, INFINITY);
   }
}

/* Returns the median time that the current window's recent frames spent on
 * `cause`, an enum cause such as CAUSE_GPU. If `cause` is CAUSE_COUNT, it
 * returns the median of the frames' whole times. */
static double
recent_median(const struct cause_finder *finder, unsigned cause)
{
   double values[RECENT_FRAMES];
   const unsigned count = MIN(finder->history->frame_count, RECENT_FRAMES);
   for (unsigned i = 0; i < count; i++)
      values[i] = cause == CAUSE_COUNT
                     ? sum_of(finder->history->recent_ns[i], CAUSE_COUNT)
                     : finder->history->recent_ns[i][cause];
   return median_of(values, count);
}

static bool
is_hitch(const struct cause_finder *finder, double net_ns)
{
   return is_hitch_after(finder->history->frame_count,
                         recent_median(finder, CAUSE_COUNT), net_ns);
}

/* Counts the render thread's waits in this frame as compile time, as far as
 * they are longer than in recent frames. Some drivers compile on a background
 * thread, so the program does not wait in the compile call, but in the next
 * call that waits for the driver. A long buffer swap may also be due to vsync,
 * so the swap is treated this way only in an unusually slow frame. */
static void
share_out_waits_for_compiler(const struct cause_finder *finder,
                             struct ledger *ledger, double net_ns)
{
   const double *left_ns = ledger->time_ns;
   ledger->cause_ns[CAUSE_COMPILE] += take(
      ledger, SPOOL_IN_WAIT,
      left_ns[SPOOL_IN_WAIT] - fmax(recent_median(finder, CAUSE_READBACK), 0));
   if (is_hitch(finder, net_ns))
      ledger->cause_ns[CAUSE_COMPILE] +=
         take(ledger, SPOOL_IN_SWAP,
              left_ns[SPOOL_IN_SWAP] - recent_median(finder, CAUSE_IDLE));
}

static void
share_out_waits_in_draws(const struct cause_finder *finder,
                         const struct frame *frame, struct ledger *ledger,
                         double work_ns)
{
   const bool is_known = ledger->gpu_time_is_pure && !isnan(frame->gpu_ns);
   ledger->cause_ns[CAUSE_GPU] +=
      take(ledger, SPOOL_IN_GPU, is_known ? work_ns : INFINITY);

   /* Some drivers wait for vsync in the next draw rather than in the buffer
    * swap. So any waiting in draws that the GPU's work does not explain is
    * added to the swap's time. A software renderer waits in draws only for the
    * flushes that the profiler adds, so for such a renderer the remaining wait
    * is dropped. */
   const double rest_ns = take(ledger, SPOOL_IN_GPU, INFINITY);
   if (!finder->profile->first.is_software)
      ledger->time_ns[SPOOL_IN_SWAP] += rest_ns;
}

/* Decides what the render thread's waits in this frame were for, such as the
 * GPU, a readback or vsync. They count as CAUSE_GPU up to the time for which
 * the GPU had work. `busy_ns` is the time that the thread spent outside those
 * waits. */
static void
share_out_waits(const struct cause_finder *finder, const struct frame *frame,
                struct ledger *ledger, double busy_ns)
{
   const bool is_software = finder->profile->first.is_software;
   const double net_ns = sum_of(ledger->time_ns, SPOOL_ACTIVITY_COUNT);
   double *cause_ns = ledger->cause_ns;

   cause_ns[CAUSE_READBACK] +=
      take(ledger, SPOOL_IN_READBACK,
           frame->call_counts[SPOOL_IN_READBACK] * round_trip_ns(finder) +
              frame->readback_B * (ledger->gpu_time_is_pure
                                      ? FAST_READBACK_NS_PER_B
                                      : SLOW_READBACK_NS_PER_B));

   double work_ns = fmax(ledger->gpu_ns, 0) +
                    sum_of(finder->history->overrun_ns, QUEUED_FRAMES);
   share_out_waits_in_draws(finder, frame, ledger, work_ns);
   cause_ns[CAUSE_GPU] +=
      take(ledger, SPOOL_IN_WAIT, work_ns - cause_ns[CAUSE_GPU]);
   cause_ns[CAUSE_GPU] +=
      take(ledger, SPOOL_IN_READBACK, work_ns - cause_ns[CAUSE_GPU]);

   /* If the GPU is not fully loaded, it did part of its work while the render
    * thread was busy (`busy_ns`). That part cannot have delayed the buffer
    * swap, so it is not used to explain the swap's wait.
    */
   if (!is_software && work_ns < GPU_FILLS_FRAME * net_ns)
      work_ns -= busy_ns;
   cause_ns[CAUSE_GPU] +=
      take(ledger, SPOOL_IN_SWAP, work_ns - cause_ns[CAUSE_GPU]);

   /* Without a GPU time, nothing shows what the remaining waits were for. */
   if (isnan(frame->gpu_ns)) {
      give(ledger, SPOOL_IN_WAIT, CAUSE_UNKNOWN);
      give(ledger, SPOOL_IN_READBACK, CAUSE_UNKNOWN);
      give(ledger, SPOOL_IN_SWAP, CAUSE_UNKNOWN);
   }
   if (!is_software && frame->call_counts[SPOOL_IN_COMPILE])
      share_out_waits_for_compiler(finder, ledger, net_ns);
   give(ledger, SPOOL_IN_WAIT, CAUSE_READBACK);
   give(ledger, SPOOL_IN_READBACK, CAUSE_READBACK);
   if (net_ns >=
          (is_software ? SHORTEST_SOFTWARE_REFRESH_NS : SHORTEST_REFRESH_NS) &&
       !finder->profile->options.is_replay)
      give(ledger, SPOOL_IN_SWAP, CAUSE_IDLE);
   else if (!is_software)
      give(ledger, SPOOL_IN_SWAP, CAUSE_DRAW_CALLS);
   /* A software renderer may do rendering during the buffer swap that the
    * profiler has not timed, so the swap counts as GPU time. With an API that
    * submits all work in command buffers, all rendering has been timed, so the
    * cause of the swap's time is unknown. */
   else
      give(ledger, SPOOL_IN_SWAP,
           finder->profile->columns.api->submits_whole_work ? CAUSE_UNKNOWN
                                                            : CAUSE_GPU);
}

/* Call this for a frame in which the GPU was always busy. It raises the time
 * blamed on the GPU (CAUSE_GPU) to the frame's whole GPU time, and removes the
 * added time from the CPU work that ran meanwhile. Shortening that CPU work
 * would not speed up the frame, and the driver may have waited for the GPU
 * inside any call. The time is raised in full even if there is too little CPU
 * work to remove, because GPU work can also overlap the profiler's overhead or
 * continue into the next frames. */
static void
let_gpu_set_the_pace(struct ledger *ledger)
{
   static const enum spool_activity beside[] = {
      SPOOL_IN_DRAW,   SPOOL_IN_SLEEP,    SPOOL_IN_PROGRAM,
      SPOOL_IN_UPLOAD, SPOOL_IN_ALLOCATE, SPOOL_IN_STARVED};
   double *gpu_ns = &ledger->cause_ns[CAUSE_GPU];
   for (unsigned i = 0; i < G_N_ELEMENTS(beside); i++)
      *gpu_ns += take(ledger, beside[i], ledger->gpu_ns - *gpu_ns);
   *gpu_ns = fmax(*gpu_ns, ledger->gpu_ns);
}

static bool
gpu_time_is_pure(const struct cause_finder *finder)
{
   const int column = finder->profile->columns.known[KNOWN_GPU_TIME];
   return finder->draw_count ||
          finder->profile->columns.api->submits_whole_work ||
          (column != NONE &&
           metric_at(finder->profile->columns.metrics, column)->providers ==
              1u << SPOOL_PROVIDER_COUNTERS);
}

/* Whether the GPU's time accounts for nearly the whole frame, or, in an
 * unusually slow frame, for nearly all of the added time. `net_ns` is the
 * frame's time without the profiler's overhead. */
static bool
gpu_fills_frame(const struct cause_finder *finder, double gpu_ns, double net_ns)
{
   if (gpu_ns >= GPU_FILLS_FRAME * net_ns)
      return true;
   if (!is_hitch(finder, net_ns))
      return false;

   double recent_ns[RECENT_FRAMES];
   memcpy(recent_ns, finder->history->recent_work_ns, sizeof(recent_ns));
   const double usual_gpu_ns =
      median_of(recent_ns, MIN(finder->history->frame_count, RECENT_FRAMES));
   return gpu_ns - usual_gpu_ns >=
          GPU_FILLS_FRAME * (net_ns - recent_median(finder, CAUSE_COUNT));
}

/* The profiler times only some API calls, such as draws and uploads. This
 * divides the rest of the frame's time among the causes, according to the stack
 * samples. Without samples, the part in which the render thread ran counts as
 * CAUSE_PROGRAM. Blocked time that the samples do not explain counts as
 * CAUSE_IO if the kernel reported major page faults, and as CAUSE_IDLE only if
 * the whole process did nothing meanwhile. */
static void
share_out_untimed(const struct cause_finder *finder, const struct frame *frame,
                  struct ledger *ledger)
{
   struct recent_clues *clues = &finder->history->clues;
   double *cause_ns = ledger->cause_ns;
   cause_ns[CAUSE_IO] +=
      take(ledger, SPOOL_IN_PROGRAM, frame->fault_running_ns);
   const double running_ns = take(ledger, SPOOL_IN_PROGRAM, INFINITY);
   double blocked_ns = take(ledger, SPOOL_IN_SLEEP, INFINITY);
   recent_clues_add_frame(clues, frame,
                          frame->frame_ns > 0 &&
                             is_hitch(finder, sum_of(cause_ns, CAUSE_COUNT) +
                                                 running_ns + blocked_ns));

   if (clues->thread == NONE) {
      cause_ns[CAUSE_PROGRAM] += running_ns;
   } else {
      const double unexplained_ns =
         recent_clues_share_out(clues, WHILE_RUNNING, running_ns, cause_ns);
      cause_ns[CAUSE_UNKNOWN] += unexplained_ns;
      blocked_ns =
         recent_clues_share_out(clues, WHILE_BLOCKED, blocked_ns, cause_ns);
   }
   const double fault_ns = fmin(blocked_ns, frame->fault_blocked_ns);
   const double quiet_ns = fmin(blocked_ns - fault_ns, frame->quiet_sleep_ns);
   cause_ns[CAUSE_IO] += fault_ns;
   cause_ns[CAUSE_IDLE] += quiet_ns;
   cause_ns[CAUSE_UNKNOWN] += blocked_ns - fault_ns - quiet_ns;
}

/* The GPU may itself spend time on uploads, readbacks and compiles. For each of
 * these three, this works out its share of `gpu_ns`, the frame's GPU time. It
 * moves that share of the time blamed on the GPU (CAUSE_GPU) to CAUSE_UPLOAD,
 * CAUSE_READBACK or CAUSE_COMPILE. */
static void
share_out_device_work(struct frame *frame, double gpu_ns)
{
   static const enum cause causes[G_N_ELEMENTS(frame->device_work)] = {
      [SPOOL_IN_COMPILE] = CAUSE_COMPILE,
      [SPOOL_IN_UPLOAD] = CAUSE_UPLOAD,
      [SPOOL_IN_READBACK] = CAUSE_READBACK,
   };
   const double held_ns = frame->cause_ns[CAUSE_GPU];
   for (unsigned i = 0; gpu_ns > 0 && i < G_N_ELEMENTS(causes); i++) {
      const double moved_ns =
         fmin(held_ns * frame->device_work[i].time_ns / gpu_ns,
              frame->cause_ns[CAUSE_GPU]);
      frame->cause_ns[CAUSE_GPU] -= moved_ns;
      frame->cause_ns[causes[i]] += moved_ns;
   }
}

static void
share_out(struct cause_finder *finder, struct frame *frame)
{
   const double gpu_ns = frame->gpu_ns;
   struct ledger ledger = {
      .cause_ns = frame->cause_ns,
      .gpu_ns = finder->draw_count &&
                      finder->profile->columns.known[KNOWN_GPU_TIME] != NONE
                   ? finder->work_ns
                   : gpu_ns,
      .gpu_time_is_pure = gpu_time_is_pure(finder),
   };
   memcpy(ledger.time_ns, frame->time_ns, sizeof(ledger.time_ns));
   const double whole_ns = sum_of(frame->time_ns, SPOOL_ACTIVITY_COUNT);

   take_out_our_time(finder, &ledger);
   const double *left_ns = ledger.time_ns;
   const double net_ns = sum_of(left_ns, SPOOL_ACTIVITY_COUNT);
   share_out_waits(finder, frame, &ledger,
                   left_ns[SPOOL_IN_COMPILE] + left_ns[SPOOL_IN_UPLOAD] +
                      left_ns[SPOOL_IN_DRAW] + left_ns[SPOOL_IN_PROGRAM] +
                      left_ns[SPOOL_IN_SLEEP] + left_ns[SPOOL_IN_ALLOCATE] +
                      left_ns[SPOOL_IN_STARVED]);
   if (ledger.gpu_time_is_pure ? gpu_fills_frame(finder, ledger.gpu_ns, net_ns)
                               : ledger.gpu_ns > HITCH_FACTOR * whole_ns)
      let_gpu_set_the_pace(&ledger);
   share_out_device_work(frame, fmax(gpu_ns, ledger.gpu_ns));

   give(&ledger, SPOOL_IN_COMPILE, CAUSE_COMPILE);
   give(&ledger, SPOOL_IN_UPLOAD, CAUSE_UPLOAD);
   give(&ledger, SPOOL_IN_DRAW, CAUSE_DRAW_CALLS);
   give(&ledger, SPOOL_IN_ALLOCATE, CAUSE_DRIVER);
   give(&ledger, SPOOL_IN_STARVED, CAUSE_STARVED);
   share_out_untimed(finder, frame, &ledger);
   if (finder->profile->first.is_software &&
       frame->cause_ns[CAUSE_GPU] >= LEAST_STARVED_RENDERING_NS) {
      const double starved_ns = evidence_starved_renderer_ns(
         finder->evidence, frame, frame->cause_ns[CAUSE_GPU]);
      frame->cause_ns[CAUSE_GPU] -= starved_ns;
      frame->cause_ns[CAUSE_STARVED] += starved_ns;
   }

   finder->history
      ->recent_work_ns[finder->history->frame_count % RECENT_FRAMES] =
      fmax(ledger.gpu_ns, 0);
   finder->history->overrun_ns[finder->history->frame_count % QUEUED_FRAMES] =
      fmax(ledger.gpu_ns - whole_ns, 0);
}

static enum cause
cause_behind_starvation(const struct cause_finder *finder,
                        const double grown_ns[CAUSE_COUNT])
{
   double work_ns[CAUSE_COUNT];
   memcpy(work_ns, grown_ns, sizeof(work_ns));
   work_ns[CAUSE_STARVED] = work_ns[CAUSE_IDLE] = work_ns[CAUSE_UNKNOWN] = 0;
   if (finder->profile->first.is_software &&
       finder->history->clues.thread == NONE)

      /* Without stack samples, an increase in a software renderer's time is not
       * counted as extra work, because the renderer's own threads may just have
       * waited for a CPU core. */
      work_ns[CAUSE_GPU] = 0;

   const int cause = index_of_largest(work_ns, CAUSE_COUNT, CAUSE_STARVED);
   const double usual_ns =
      recent_median(finder, CAUSE_COUNT) - recent_median(finder, CAUSE_STARVED);
   return work_ns[cause] >=
                fmax(DECISIVE_GROWTH_FRAMES * usual_ns, DECISIVE_GROWTH_NS)
             ? cause
             : CAUSE_STARVED;
}

/* Sets frame->is_hitch, which says that the frame is unusually slow, and
 * frame->cause, the activity that its time is blamed on. In an unusually slow
 * frame that is the activity whose time grew most over the recent frames, and
 * otherwise the one with the most time. Returns that growth or time, in ns. */
static double
find_cause(const struct cause_finder *finder, struct frame *frame)
{
   frame->is_hitch = is_hitch(finder, sum_of(frame->cause_ns, CAUSE_COUNT));

   double blamed_ns[CAUSE_COUNT];
   for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
      blamed_ns[cause] = frame->cause_ns[cause] -
                         (frame->is_hitch ? recent_median(finder, cause) : 0);
   frame->cause = index_of_largest(blamed_ns, CAUSE_COUNT, CAUSE_UNKNOWN);
   if (frame->is_hitch && frame->cause == CAUSE_STARVED)
      frame->cause = cause_behind_starvation(finder, blamed_ns);
   return blamed_ns[frame->cause];
}

static struct history *
history_of(const struct cause_finder *finder, int64_t window)
{
   GHashTable *histories = finder->histories;
   struct history *history =
      g_hash_table_lookup(histories, GINT_TO_POINTER(window));
   if (history)
      return history;

   if (g_hash_table_size(histories) >= MAX_HISTORIES)
      g_hash_table_remove_all(histories);
   history = g_new0(struct history, 1);
   recent_clues_init(&history->clues, finder->evidence);
   g_hash_table_insert(histories, GINT_TO_POINTER(window), history);
   return history;
}

void
cause_finder_end_frame(struct cause_finder *finder, struct frame *frame)
{
   finder->history = history_of(finder, frame->window);
   enter_frame(finder, frame->row.frame);

   /* If the frame's draws or passes were not measured separately, its
    * bottleneck comes from the values of the whole frame. With --every N, draws
    * are measured only in every Nth frame, and the bottleneck of the frames in
    * between is often unknown. Their GPU time is then left out of
    * bottleneck_ns, so that "unknown" does not outweigh the results of the
    * frames whose draws were measured. */
   const enum bottleneck whole =
      finder->has_rows ? BOTTLENECK_UNKNOWN
                       : bottleneck_of(finder->totals, &frame->row);
   if (!finder->has_rows && (whole != BOTTLENECK_UNKNOWN ||
                             finder->profile->options.level == SPOOL_FRAME))
      finder->bottleneck_ns[whole] = fmax(frame->gpu_ns, 0);
   memcpy(frame->bottleneck_ns, finder->bottleneck_ns,
          sizeof(frame->bottleneck_ns));

   if (!isnan(frame->time_ns[0]))
      share_out(finder, frame);
   else if (finder->profile->options.is_replay)
      frame->cause_ns[CAUSE_UNKNOWN] = fmax(frame->row.cost, 0);
   else
      frame->cause_ns[CAUSE_UNKNOWN] =
         fmax(fmax(frame->frame_ns, 0), frame->gpu_ns);
   for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
      frame->cause_ns[cause] = round(frame->cause_ns[cause]);

   frame->measuring_ns = round(finder->measuring_ns);
   const double blamed_ns = find_cause(finder, frame);
   frame->is_hitch &= frame->frame_ns > 0;
   frame->rank_ns =
      frame->frame_ns > 0 ? sum_of(frame->cause_ns, CAUSE_COUNT) : NAN;
   frame->culprit = culprit_of(frame, blamed_ns, &finder->candidates,
                               &finder->history->clues);
   candidates_end_frame(&finder->candidates, !frame->is_hitch);

   memcpy(finder->history
             ->recent_ns[finder->history->frame_count++ % RECENT_FRAMES],
          frame->cause_ns, sizeof(frame->cause_ns));
}

/* SPDX-License-Identifier: MIT */

#include "ledger.h"

#include <string.h>

#include "statistics.h"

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
take_out_our_time(const struct ledger_input *input, struct ledger *ledger)
{
   static const enum spool_activity waits[] = {SPOOL_IN_GPU, SPOOL_IN_WAIT,
                                               SPOOL_IN_SWAP};
   double ours_ns = input->measuring_ns;
   for (unsigned i = 0; i < G_N_ELEMENTS(waits); i++)
      ours_ns -= take(ledger, waits[i], ours_ns);
   take(ledger, SPOOL_IN_PROFILER, INFINITY);
   take(ledger, SPOOL_IN_OTHER_WINDOWS, INFINITY);

   /* In a replay, the time between API calls is apitrace's and not the
    * program's, so it is removed too. */
   if (input->profile->options.is_replay) {
      take(ledger, SPOOL_IN_PROGRAM, INFINITY);
      take(ledger, SPOOL_IN_SLEEP, INFINITY);
      take(ledger, SPOOL_IN_STARVED, INFINITY);
   }
}

/* Counts the render thread's waits in this frame as compile time, as far as
 * they are longer than in recent frames. Some drivers compile on a background
 * thread, so the program does not wait in the compile call, but in the next
 * call that waits for the driver. A long buffer swap may also be due to vsync,
 * so the swap is treated this way only in an unusually slow frame. */
static void
share_out_waits_for_compiler(const struct ledger_input *input,
                             struct ledger *ledger, double net_ns)
{
   const double *left_ns = ledger->time_ns;
   ledger->cause_ns[CAUSE_COMPILE] +=
      take(ledger, SPOOL_IN_WAIT,
           left_ns[SPOOL_IN_WAIT] -
              fmax(history_median(input->history, CAUSE_READBACK), 0));
   if (history_is_hitch(input->history, net_ns))
      ledger->cause_ns[CAUSE_COMPILE] += take(
         ledger, SPOOL_IN_SWAP,
         left_ns[SPOOL_IN_SWAP] - history_median(input->history, CAUSE_IDLE));
}

static void
share_out_waits_in_draws(const struct ledger_input *input,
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
   if (!input->profile->first.is_software)
      ledger->time_ns[SPOOL_IN_SWAP] += rest_ns;
}

/* Decides what the render thread's waits in this frame were for, such as the
 * GPU, a readback or vsync. They count as CAUSE_GPU up to the time for which
 * the GPU had work. `busy_ns` is the time that the thread spent outside those
 * waits. */
static void
share_out_waits(const struct ledger_input *input, const struct frame *frame,
                struct ledger *ledger, double busy_ns)
{
   const bool is_software = input->profile->first.is_software;
   const double net_ns = sum_of(ledger->time_ns, SPOOL_ACTIVITY_COUNT);
   double *cause_ns = ledger->cause_ns;

   cause_ns[CAUSE_READBACK] +=
      take(ledger, SPOOL_IN_READBACK,
           frame->call_counts[SPOOL_IN_READBACK] * input->round_trip_ns +
              frame->readback_B * (ledger->gpu_time_is_pure
                                      ? FAST_READBACK_NS_PER_B
                                      : SLOW_READBACK_NS_PER_B));

   double work_ns = fmax(ledger->gpu_ns, 0) +
                    sum_of(input->history->overrun_ns, QUEUED_FRAMES);
   share_out_waits_in_draws(input, frame, ledger, work_ns);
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
      share_out_waits_for_compiler(input, ledger, net_ns);
   give(ledger, SPOOL_IN_WAIT, CAUSE_READBACK);
   give(ledger, SPOOL_IN_READBACK, CAUSE_READBACK);
   if (net_ns >=
          (is_software ? SHORTEST_SOFTWARE_REFRESH_NS : SHORTEST_REFRESH_NS) &&
       !input->profile->options.is_replay)
      give(ledger, SPOOL_IN_SWAP, CAUSE_IDLE);
   else if (!is_software)
      give(ledger, SPOOL_IN_SWAP, CAUSE_DRAW_CALLS);
   /* A software renderer may do rendering during the buffer swap that the
    * profiler has not timed, so the swap counts as GPU time. With an API that
    * submits all work in command buffers, all rendering has been timed, so the
    * cause of the swap's time is unknown. */
   else
      give(ledger, SPOOL_IN_SWAP,
           input->profile->columns.api->submits_whole_work ? CAUSE_UNKNOWN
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
gpu_time_is_pure(const struct ledger_input *input)
{
   const int column = input->profile->columns.known[KNOWN_GPU_TIME];
   return input->draw_count ||
          input->profile->columns.api->submits_whole_work ||
          (column != NONE &&
           metric_at(input->profile->columns.metrics, column)->providers ==
              1u << SPOOL_PROVIDER_COUNTERS);
}

/* Whether the GPU's time accounts for nearly the whole frame, or, in an
 * unusually slow frame, for nearly all of the added time. `net_ns` is the
 * frame's time without the profiler's overhead. */
static bool
gpu_fills_frame(const struct ledger_input *input, double gpu_ns, double net_ns)
{
   if (gpu_ns >= GPU_FILLS_FRAME * net_ns)
      return true;
   if (!history_is_hitch(input->history, net_ns))
      return false;

   double recent_ns[RECENT_FRAMES];
   memcpy(recent_ns, input->history->recent_work_ns, sizeof(recent_ns));
   const double usual_gpu_ns =
      median_of(recent_ns, MIN(input->history->frame_count, RECENT_FRAMES));
   return gpu_ns - usual_gpu_ns >=
          GPU_FILLS_FRAME *
             (net_ns - history_median(input->history, CAUSE_COUNT));
}

/* The profiler times only some API calls, such as draws and uploads. This
 * divides the rest of the frame's time among the causes, according to the stack
 * samples. Without samples, the part in which the render thread ran counts as
 * CAUSE_PROGRAM. Blocked time that the samples do not explain counts as
 * CAUSE_IO if the kernel reported major page faults, and as CAUSE_IDLE only if
 * the whole process did nothing meanwhile. */
static void
share_out_untimed(const struct ledger_input *input, const struct frame *frame,
                  struct ledger *ledger)
{
   struct recent_clues *clues = &input->history->clues;
   double *cause_ns = ledger->cause_ns;
   cause_ns[CAUSE_IO] +=
      take(ledger, SPOOL_IN_PROGRAM, frame->fault_running_ns);
   const double running_ns = take(ledger, SPOOL_IN_PROGRAM, INFINITY);
   double blocked_ns = take(ledger, SPOOL_IN_SLEEP, INFINITY);
   recent_clues_add_frame(
      clues, frame,
      frame->frame_ns > 0 &&
         history_is_hitch(input->history, sum_of(cause_ns, CAUSE_COUNT) +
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

void
ledger_share_out(const struct ledger_input *input, struct frame *frame)
{
   const double gpu_ns = frame->gpu_ns;
   struct ledger ledger = {
      .cause_ns = frame->cause_ns,
      .gpu_ns = input->draw_count &&
                      input->profile->columns.known[KNOWN_GPU_TIME] != NONE
                   ? input->work_ns
                   : gpu_ns,
      .gpu_time_is_pure = gpu_time_is_pure(input),
   };
   memcpy(ledger.time_ns, frame->time_ns, sizeof(ledger.time_ns));
   const double whole_ns = sum_of(frame->time_ns, SPOOL_ACTIVITY_COUNT);

   take_out_our_time(input, &ledger);
   const double *left_ns = ledger.time_ns;
   const double net_ns = sum_of(left_ns, SPOOL_ACTIVITY_COUNT);
   share_out_waits(input, frame, &ledger,
                   left_ns[SPOOL_IN_COMPILE] + left_ns[SPOOL_IN_UPLOAD] +
                      left_ns[SPOOL_IN_DRAW] + left_ns[SPOOL_IN_PROGRAM] +
                      left_ns[SPOOL_IN_SLEEP] + left_ns[SPOOL_IN_ALLOCATE] +
                      left_ns[SPOOL_IN_STARVED]);
   if (ledger.gpu_time_is_pure ? gpu_fills_frame(input, ledger.gpu_ns, net_ns)
                               : ledger.gpu_ns > HITCH_FACTOR * whole_ns)
      let_gpu_set_the_pace(&ledger);
   share_out_device_work(frame, fmax(gpu_ns, ledger.gpu_ns));

   give(&ledger, SPOOL_IN_COMPILE, CAUSE_COMPILE);
   give(&ledger, SPOOL_IN_UPLOAD, CAUSE_UPLOAD);
   give(&ledger, SPOOL_IN_DRAW, CAUSE_DRAW_CALLS);
   give(&ledger, SPOOL_IN_ALLOCATE, CAUSE_DRIVER);
   give(&ledger, SPOOL_IN_STARVED, CAUSE_STARVED);
   share_out_untimed(input, frame, &ledger);
   if (input->profile->first.is_software &&
       frame->cause_ns[CAUSE_GPU] >= LEAST_STARVED_RENDERING_NS) {
      const double starved_ns = evidence_starved_renderer_ns(
         input->evidence, frame, frame->cause_ns[CAUSE_GPU]);
      frame->cause_ns[CAUSE_GPU] -= starved_ns;
      frame->cause_ns[CAUSE_STARVED] += starved_ns;
   }

   input->history->recent_work_ns[input->history->frame_count % RECENT_FRAMES] =
      fmax(ledger.gpu_ns, 0);
   input->history->overrun_ns[input->history->frame_count % QUEUED_FRAMES] =
      fmax(ledger.gpu_ns - whole_ns, 0);
}

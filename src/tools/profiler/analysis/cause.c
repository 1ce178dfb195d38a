/* SPDX-License-Identifier: MIT */

#include "cause.h"

#include <string.h>

#include "bottleneck.h"
#include "ledger.h"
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
   const double usual_ns = history_median(finder->history, CAUSE_COUNT) -
                           history_median(finder->history, CAUSE_STARVED);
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
   frame->is_hitch =
      history_is_hitch(finder->history, sum_of(frame->cause_ns, CAUSE_COUNT));

   double blamed_ns[CAUSE_COUNT];
   for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
      blamed_ns[cause] =
         frame->cause_ns[cause] -
         (frame->is_hitch ? history_median(finder->history, cause) : 0);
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
      ledger_share_out(
         &(struct ledger_input){
            .profile = finder->profile,
            .evidence = finder->evidence,
            .history = finder->history,
            .draw_count = finder->draw_count,
            .work_ns = finder->work_ns,
            .measuring_ns = finder->measuring_ns,
            .round_trip_ns = round_trip_ns(finder),
         },
         frame);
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

/* SPDX-License-Identifier: MIT */

#include "timeline.h"

#define MS INT64_C(1000000)

/* The scheduler updates a running thread's total only at its ticks, so a
 * reading can lag by this much, and so can a timer.
 */
#define TICK_NS (4 * MS)

/* A shorter time is carried over to the next reading, to keep the number of
 * samples down.
 */
#define MIN_PIECE_NS (MS / 2)

/* How long a piece is kept in the hope of a running stack. A timer's signal
 * arrives only when a system call returns, which can take seconds.
 */
#define MAX_HOLD_NS (4000 * MS)

static const struct sample unknown_wait = {
   .state = THREAD_WAITING,
   .waits_for = NONE,
   .stack = NONE,
};

void
timeline_init(struct timeline *timeline, sample_visitor *emit, void *data)
{
   *timeline = (struct timeline){
      .emit = emit,
      .data = data,
      .pieces = g_array_new(false, false, sizeof(struct sample)),
      .stacks = g_array_new(false, false, sizeof(struct running_stack)),
   };
}

void
timeline_clear(struct timeline *timeline)
{
   g_array_unref(timeline->pieces);
   g_array_unref(timeline->stacks);
}

static bool
is_runnable(const struct sample *sample)
{
   return sample->state == THREAD_RUNNING || sample->state == THREAD_STARVED;
}

static struct sample *
piece_at(const struct timeline *timeline, unsigned index)
{
   return &g_array_index(timeline->pieces, struct sample, index);
}

/* Adds the time up to `end_ns` as one piece. Borders lie on whole microseconds,
 * as in the file.
 */
static void
cut(struct timeline *timeline, struct sample piece, int64_t end_ns)
{
   end_ns -= end_ns % 1000;
   if (end_ns <= timeline->cut_ns)
      return;
   piece.start_ns = (double)timeline->cut_ns;
   piece.duration_ns = (double)(end_ns - timeline->cut_ns);
   timeline->cut_ns = end_ns;
   g_array_append_val(timeline->pieces, piece);
}

static void
cut_runnable(struct timeline *timeline, enum thread_state state, int64_t end_ns)
{
   cut(timeline,
       (struct sample){.state = state, .waits_for = NONE, .stack = NONE},
       end_ns);
}

/* Emits the first part of a piece, and leaves the rest in it. */
static void
emit_part(const struct timeline *timeline, struct sample *piece,
          double duration_ns, int64_t stack, int64_t count)
{
   struct sample part = *piece;
   part.duration_ns = duration_ns;
   part.stack = stack;
   part.count = count;
   piece->start_ns += part.duration_ns;
   piece->duration_ns -= part.duration_ns;
   timeline->emit(&part, timeline->data);
}

/* The CPU time that the waiting pieces hold before `time_ns`. */
static double
running_before(const struct timeline *timeline, double time_ns)
{
   double sum_ns = 0;
   for (unsigned i = 0; i < timeline->pieces->len; i++) {
      const struct sample *piece = piece_at(timeline, i);
      if (piece->start_ns >= time_ns)
         break;
      if (piece->state == THREAD_RUNNING)
         sum_ns += MIN(piece->duration_ns, time_ns - piece->start_ns);
   }
   return sum_ns;
}

/* The start of the last long wait before that time, or 0. */
static double
last_pause_before(const struct timeline *timeline, double time_ns)
{
   double pause_ns = 0;
   for (unsigned i = 0; i < timeline->pieces->len; i++) {
      const struct sample *piece = piece_at(timeline, i);
      if (piece->start_ns < time_ns && !is_runnable(piece) &&
          piece->duration_ns > TICK_NS)
         pause_ns = piece->start_ns;
   }
   return pause_ns;
}

/* Returns how much of the CPU time since the previous running stack belongs to
 * that stack rather than to the next. If the thread slept in between, the work
 * just before the sleep goes to the previous stack. Further bursts of work that
 * no sample hit are split between the two stacks, so that neither is favoured
 * in periodic work.
 */
static double
share_of_previous_ns(const struct timeline *timeline, double time_ns)
{
   const double pause_ns = last_pause_before(timeline, time_ns);
   if (!timeline->previous.time_ns || pause_ns == 0)
      return 0;
   const double end_of_burst_ns = running_before(
      timeline,
      MIN(pause_ns, (double)(timeline->previous.time_ns + 2 * TICK_NS)));
   const double bursts_ns =
      running_before(timeline, pause_ns) - end_of_burst_ns;
   return end_of_burst_ns + MIN(bursts_ns / 2, TICK_NS);
}

/* Emits the pieces before the running stack. Their CPU time goes first to the
 * previous stack, then to none if stacks were lost, and then to this one.
 */
static void
settle(struct timeline *timeline, const struct running_stack *next)
{
   const double time_ns = (double)(next->time_ns - next->time_ns % 1000);
   const double previous_ns = share_of_previous_ns(timeline, time_ns);
   const double lost_ns = running_before(timeline, time_ns) - previous_ns -
                          (double)(next->cpu_ns + 2 * TICK_NS);
   struct {
      int64_t stack, count;
      double left_ns;
   } shares[] =
      {
         {timeline->previous.stack, 0, floor(previous_ns / 1000) * 1000},
         {NONE, 0, floor(lost_ns / 1000) * 1000},
         {next->stack, next->stack != NONE, INFINITY},
      },
     *share = shares;

   unsigned done = 0;
   while (done < timeline->pieces->len) {
      struct sample *piece = piece_at(timeline, done);
      if (piece->start_ns >= time_ns)
         break;
      while (share < shares + 2 && share->left_ns <= 0)
         share++;

      const double before_ns =
         MIN(piece->duration_ns, time_ns - piece->start_ns);
      if (piece->state == THREAD_RUNNING) {
         const double part_ns = MIN(before_ns, share->left_ns);
         emit_part(timeline, piece, part_ns, share->stack, share->count);
         share->left_ns -= part_ns;
         share->count = 0;
      } else if (piece->state == THREAD_STARVED) {
         emit_part(timeline, piece, before_ns, share->stack, 0);
      } else {
         emit_part(timeline, piece, piece->duration_ns, piece->stack,
                   piece->count);
      }
      done += piece->duration_ns <= 0;
   }
   g_array_remove_range(timeline->pieces, 0, done);
}

static void
settle_without_stack(struct timeline *timeline, int64_t time_ns)
{
   settle(timeline, &(struct running_stack){time_ns, NONE, 0});
}

static void
settle_passed_stacks(struct timeline *timeline)
{
   unsigned done = 0;
   for (; done < timeline->stacks->len; done++) {
      const struct running_stack *stack =
         &g_array_index(timeline->stacks, struct running_stack, done);
      if (stack->time_ns - stack->time_ns % 1000 > timeline->cut_ns)
         break;
      settle(timeline, stack);
      timeline->previous = *stack;
   }
   g_array_remove_range(timeline->stacks, 0, done);

   if (timeline->pieces->len && piece_at(timeline, 0)->start_ns <
                                   (double)(timeline->cut_ns - MAX_HOLD_NS))
      settle_without_stack(timeline, timeline->cut_ns - MAX_HOLD_NS / 2);
}

bool
timeline_has_moved(const struct timeline *timeline,
                   const struct thread_reading *reading)
{
   const struct thread_reading *last = &timeline->last;
   return !last->time_ns || reading->run_ns != last->run_ns ||
          reading->arrivals != last->arrivals;
}

/* Cuts the time that the thread was blocked before it ran for `busy_ns`. */
static void
cut_blocked(struct timeline *timeline, const struct thread_reading *reading,
            int64_t busy_ns)
{
   const struct thread_reading *last = &timeline->last;
   if (!is_runnable(&last->seen)) {
      /* The time that the totals do not account for was spent blocked, half of
       * it before the thread ran and half after. If the thread still runs, the
       * part after is at most the lag of its total.
       */
      int64_t open_ns = MAX(reading->time_ns - last->time_ns - busy_ns, 0);
      if (is_runnable(&reading->seen))
         open_ns = MIN(open_ns, TICK_NS);
      cut(timeline, last->seen, reading->time_ns - busy_ns - open_ns / 2);
      return;
   }

   /* The totals have changed, so they were updated after the last reading. Any
    * time before that reading which they do not account for went into waits too
    * short for us to see. If the thread never left its core, that time went to
    * interrupts or to a hypervisor instead, and counts as running.
    */
   const int64_t end_ns = last->time_ns - busy_ns - TICK_NS / 2;
   if (!is_runnable(&reading->seen) || end_ns < timeline->cut_ns + MIN_PIECE_NS)
      return;
   if (reading->arrivals == last->arrivals)
      cut_runnable(timeline, THREAD_RUNNING, end_ns);
   else
      cut(timeline, unknown_wait, end_ns);
}

void
timeline_add_reading(struct timeline *timeline,
                     const struct thread_reading *reading)
{
   struct thread_reading *last = &timeline->last;

   /* A thread that calls exec takes over the id of its process's first thread,
    * and brings its own totals.
    */
   if (last->time_ns && reading->run_ns < last->run_ns)
      timeline_finish(timeline);

   if (!last->time_ns) {
      timeline->cut_ns =
         MAX(timeline->cut_ns, reading->time_ns - reading->time_ns % 1000);
      timeline->counted_run_ns = reading->run_ns;
      timeline->counted_run_queue_ns = reading->run_queue_ns;
   } else if (timeline_has_moved(timeline, reading)) {
      int64_t run_ns = MAX(reading->run_ns - timeline->counted_run_ns, 0);
      if (run_ns < MIN_PIECE_NS && !timeline->stacks->len)
         run_ns = 0;
      int64_t starved_ns =
         reading->run_queue_ns - timeline->counted_run_queue_ns;
      if (starved_ns < MIN_PIECE_NS)
         starved_ns = 0;
      timeline->counted_run_ns += run_ns;
      timeline->counted_run_queue_ns += starved_ns;

      cut_blocked(timeline, reading, run_ns + starved_ns);
      cut_runnable(timeline, THREAD_STARVED,
                   MIN(timeline->cut_ns + starved_ns, reading->time_ns));
      cut_runnable(timeline, THREAD_RUNNING,
                   MIN(timeline->cut_ns + run_ns, reading->time_ns));
      settle_passed_stacks(timeline);
   } else {
      /* The same wait goes on, unless its lock has passed to another thread. If
       * the thread has woken but has no core yet, its totals will show that
       * later.
       */
      const bool is_blocked =
         !is_runnable(&last->seen) && !is_runnable(&reading->seen);
      if (is_blocked && reading->seen.waits_for != last->seen.waits_for) {
         cut(timeline, last->seen, last->time_ns);
         last->seen.waits_for = reading->seen.waits_for;
         last->seen.wait = reading->seen.wait;
         last->seen.count = 0;
      }
      last->seen.count += is_blocked;
      last->time_ns = reading->time_ns;
      return;
   }

   *last = *reading;
   last->seen.count = 1;
}

void
timeline_add_stack(struct timeline *timeline, const struct running_stack *stack)
{
   /* Each CPU has its own buffer, so stacks can arrive a little out of order.
    */
   unsigned place = timeline->stacks->len;
   while (
      place &&
      g_array_index(timeline->stacks, struct running_stack, place - 1).time_ns >
         stack->time_ns)
      place--;
   g_array_insert_val(timeline->stacks, place, *stack);
}

void
timeline_finish(struct timeline *timeline)
{
   struct thread_reading *last = &timeline->last;
   const bool was_runnable = last->time_ns && is_runnable(&last->seen);
   if (last->time_ns && !was_runnable)
      cut(timeline, last->seen, last->time_ns);

   /* The remaining stacks are the only evidence that the thread ran after the
    * last reading.
    */
   for (unsigned i = 0; i < timeline->stacks->len; i++) {
      const struct running_stack *stack =
         &g_array_index(timeline->stacks, struct running_stack, i);
      const int64_t start_ns = stack->time_ns - stack->cpu_ns;
      if (!was_runnable || start_ns > timeline->cut_ns + 2 * TICK_NS)
         timeline->cut_ns = MAX(timeline->cut_ns, start_ns - start_ns % 1000);
      cut_runnable(timeline, THREAD_RUNNING, stack->time_ns);
   }
   settle_passed_stacks(timeline);
   settle_without_stack(timeline, timeline->cut_ns + MAX_HOLD_NS);
   last->time_ns = timeline->previous.time_ns = 0;
}

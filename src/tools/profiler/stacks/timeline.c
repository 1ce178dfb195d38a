/* SPDX-License-Identifier: MIT */

#include "timeline.h"

#define MS INT64_C(1000000)

/* The assumed period of the kernel's tick. The scheduler updates a running
 * thread's total CPU time only at a tick, so that total can be out of date by
 * this much. For the same reason, a CPU-time timer can expire this much too
 * late.
 */
#define TICK_NS (4 * MS)

/* If a thread has run, or waited for a core, for less than this, the time is
 * carried over to the next poll instead of becoming a sample. That keeps the
 * number of samples down.
 */
#define MIN_PIECE_NS (MS / 2)

/* How long a thread's CPU time is held back while we wait for a stack sample to
 * attribute it to. A timer's signal arrives only when a system call returns,
 * which can take seconds.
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

/* Records that the thread was in the state that `piece` describes, such as
 * running or waiting, from timeline->cut_ns to `end_ns`, and advances cut_ns to
 * that end. The new stretch of time is appended to timeline->pieces, where it
 * stays until it is given a call stack. Its end is rounded down to a whole
 * microsecond, which is the resolution of a saved profile.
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

/* `piece` is a stretch of the thread's time in one state. This passes its first
 * `duration_ns` to timeline->emit as a finished sample, and shortens `piece` to
 * the rest. The sample gets the call stack `stack`. `count` is how many times
 * the thread was actually observed with that stack during the sample, and is 0
 * if the stack is only inferred.
 */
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

/* Returns how long the thread ran before `time_ns`, counting only the time that
 * has not been assigned a call stack yet.
 */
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

/* Returns when the thread last began a wait longer than a kernel tick before
 * `time_ns`, or 0 if it did not. Only the samples that are still unfinished, in
 * timeline->pieces, are searched.
 */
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

/* Two call stacks of a running thread were caught: timeline->previous, and a
 * later one at `time_ns`. Returns how much of the CPU time between them to
 * attribute to the earlier stack. That is 0 unless the thread slept in between.
 * If it did, the earlier stack gets the rest of the burst of work in which it
 * was caught. The time of any further bursts before the last sleep is split
 * evenly between the two stacks, so that neither is favoured in periodic work,
 * but the earlier stack gets at most TICK_NS of it.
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

/* timeline->pieces holds stretches of the thread's time, whose running time has
 * no call stack yet. This assigns stacks to those before the moment at which
 * the stack `next` was caught, and passes them to timeline->emit. The earliest
 * CPU time goes to the previously caught stack, and the latest to `next`. If
 * the thread ran for much longer than the sampling interval between those two
 * stacks, other stacks must have been lost, and the excess time in the middle
 * gets no stack.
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

/* Between the previous reading of the thread's scheduler totals
 * (timeline->last) and `reading`, the thread has run or waited for a core for
 * `busy_ns` in all. The totals do not say when, so that busy time is assumed to
 * lie near the end of the interval. This function records the thread's state up
 * to the start of the busy time, which is usually the wait that was seen at the
 * previous reading.
 */
static void
cut_blocked(struct timeline *timeline, const struct thread_reading *reading,
            int64_t busy_ns)
{
   const struct thread_reading *last = &timeline->last;
   if (!is_runnable(&last->seen)) {
      /* The thread was blocked at the previous reading. open_ns is the time
       * between the two readings that it did not spend running or waiting for a
       * core, and so spent blocked. Assume that half of that came before the
       * thread ran, and half after. If the thread is still runnable, it has not
       * blocked again, and the part after can only be running time that the
       * scheduler has not counted yet, so limit it to a tick.
       */
      int64_t open_ns = MAX(reading->time_ns - last->time_ns - busy_ns, 0);
      if (is_runnable(&reading->seen))
         open_ns = MIN(open_ns, TICK_NS);
      cut(timeline, last->seen, reading->time_ns - busy_ns - open_ns / 2);
      return;
   }

   /* The thread was runnable at the previous reading, and the scheduler has
    * updated its totals since, so busy_ns includes all its running time up to
    * that reading. If some unrecorded time before that reading is still not
    * explained by busy_ns, the thread spent it in waits that were too short for
    * us to see. But if it never left its core (`arrivals` is unchanged),
    * interrupts or a hypervisor took that time, and it counts as running.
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

   /* If the total run time has fallen, start afresh. That happens when another
    * thread calls exec, and so takes over the id of the process's first thread.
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
      /* The thread has not run since the previous reading, so its wait
       * continues. Only if the lock that it waits for has a new owner, end the
       * current sample and begin another. If the thread has been woken but has
       * no core yet, nothing is done here: a later reading will include that
       * delay in run_queue_ns.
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
   /* Insert the stack in order of time. Each CPU has its own perf buffer, so
    * stacks can arrive a little out of order.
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

   /* Stack samples taken after the last reading of the scheduler's totals are
    * the only evidence that the thread ran then, so derive its run time from
    * them.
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

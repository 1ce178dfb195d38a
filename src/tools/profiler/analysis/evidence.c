/* SPDX-License-Identifier: MIT */

#include "evidence.h"

#include "functions.h"
#include "limiter.h"
#include "polling.h"

/* A thread that holds a lock may itself wait for another thread, and so on.
 * Such a chain is followed through at most this many threads. */
#define MOST_THREADS_IN_A_CHAIN 4

/* When a thread waits, the profiler guesses which other thread it waits for. A
 * thread that is always busy would have run anyway, so it is considered last. A
 * thread counts as always busy if it waits for at most the share
 * MOST_WAITING_OF_BUSY of its lifetime, and exists from BUSY_MARGIN_NS before
 * the wait in question until BUSY_MARGIN_NS after it. */
#define MOST_WAITING_OF_BUSY 0.005
#define BUSY_MARGIN_NS       10e6

/* A thread that hardly ever waits counts as always busy, which makes it an
 * unlikely reason for another thread's wait. In that test, waits of unknown
 * kind are ignored up to this share of the thread's lifetime. They may not be
 * real waits: time that the scheduler's statistics do not account for is
 * recorded as such a wait, although an interrupt or a hypervisor may have taken
 * it. */
#define MOST_UNSEEN_WAITING 0.02

/* A thread that is always busy is an unlikely reason for another thread's wait.
 * A thread that paces itself by sleeping, as an audio mixer does, still counts
 * as always busy if it waits for at most this share of its lifetime. */
#define MOST_SLEEPING_OF_BUSY 0.5

/* The work of other threads is taken as the reason for a thread's wait if they
 * were active for at least this share of the wait. */
#define LEAST_EXPLAINED 0.5

/* If other threads were active for at least this share of a thread's wait, the
 * whole wait is blamed on their work. With less activity, only a part of the
 * wait is blamed on them, or no part at all if the wait would also have ended
 * by itself, as a sleep does. */
#define MOSTLY 0.8

/* When it is unknown which thread a wait was for, the wait's time is divided
 * among the threads that worked during it. A thread that did not finish its
 * work just as the wait ended is less likely to be the reason, so its part is
 * multiplied by this weight. */
#define WEIGHT_OF_UNFITTING 0.3

/* Stack samples are searched for waits inside API calls only if the thread was
 * blocked for at least this long. Shorter waits can fall between two
 * samples. */
#define LEAST_WAIT_IN_CALL_NS 4e6

/* A frame limiter may pass the rest of a frame in a busy loop. That time
 * normally counts as idle. It counts as the program's work in an unusually slow
 * frame that takes more than this many times the frame time that the limiter
 * usually keeps. */
#define MOST_LIMITED_PERIODS 1.25

struct thread_life {
   double from_ns, to_ns; /* the sampled time, without the start-up */
   double waiting_ns;
   double sleeping_ns; /* the part of waiting_ns spent in timed sleeps */
   double woken_ns;    /* the part of waiting_ns that another thread ends */
};

static void
add_to_life(const struct sample *sample, void *lives)
{
   struct thread_life *life = (struct thread_life *)lives + sample->thread;
   if (life->to_ns == 0)
      life->from_ns = sample->start_ns;
   life->to_ns = sample->start_ns + sample->duration_ns;
   if (sample->state == THREAD_WAITING)
      life->waiting_ns += sample->duration_ns;
   if (sample->wait == WAIT_SLEEP)
      life->sleeping_ns += sample->duration_ns;
   else if (sample->state == THREAD_WAITING && sample->wait != WAIT_UNKNOWN)
      life->woken_ns += sample->duration_ns;
}

void
evidence_init(struct evidence *evidence, const struct profile *profile)
{
   code_map_init(&evidence->map, profile);
   evidence->limiter_periods_ns = limiters_find(profile, &evidence->map);
   evidence->is_polling = polling_loops_find(&evidence->map);
   evidence->threads = g_new0(struct thread_life, profile->stacks.threads->len);
   stacks_read(&profile->stacks, NONE, 0, INFINITY, add_to_life,
               evidence->threads);
}

void
evidence_clear(struct evidence *evidence)
{
   code_map_clear(&evidence->map);
   g_free(evidence->limiter_periods_ns);
   g_free(evidence->is_polling);
   g_free(evidence->threads);
}

/* The state of reading a thread's stack samples in order to explain its time.
 * Where that thread waits for another, the other one's samples are read with a
 * copy of this struct. */
struct reading {
   const struct evidence *evidence;
   const struct question *question;
   GArray *clues;
   /* The examined thread may wait for a second thread, that one for a third,
    * and so on. This is the position in that chain of the thread whose samples
    * are being read. It is 0 for the examined thread itself. */
   unsigned depth;
   int64_t waiting_stack;
};

static struct clue *
clue_at(const GArray *clues, unsigned index)
{
   return &g_array_index(clues, struct clue, index);
}

static struct clue
clue_from(const struct sample *sample, enum clue_scope scope, enum cause cause)
{
   return (struct clue){scope,
                        cause,
                        sample->thread,
                        sample->stack,
                        sample->duration_ns,
                        (double)sample->count,
                        NONE};
}

static bool
is_polling(const struct evidence *evidence, const struct sample *sample)
{
   const struct stack_facts *facts =
      code_map_facts(&evidence->map, sample->stack);
   return facts->responsible != NONE && !facts->is_in_driver &&
          evidence->is_polling[facts->responsible];
}

/* Returns what a stack sample's time is blamed on, such as the program's code,
 * the driver or file I/O. The sample's state must not be THREAD_WAITING. */
static enum cause
cause_of_activity(const struct reading *reading, const struct sample *sample)
{
   const struct evidence *evidence = reading->evidence;
   const struct stack_facts *facts =
      code_map_facts(&evidence->map, sample->stack);
   if (sample->state == THREAD_STARVED)
      return CAUSE_STARVED;
   if (sample->state == THREAD_IO)
      return CAUSE_IO;
   if (facts->is_in_driver)
      return CAUSE_DRIVER;
   if (facts->responsible == NONE)
      return CAUSE_UNKNOWN;
   if (facts->uses_file)
      return CAUSE_IO;

   const struct question *question = reading->question;
   const double period_ns =
      evidence
         ->limiter_periods_ns[code_map_function(&evidence->map, sample->stack)];
   const bool is_too_long =
      question->is_hitch &&
      question->to_ns - question->from_ns > MOST_LIMITED_PERIODS * period_ns;
   return period_ns > 0 && !is_too_long ? CAUSE_IDLE : CAUSE_PROGRAM;
}

/* Returns what a thread's wait is blamed on, such as file I/O or idling, for
 * use if no other thread's work explains the wait. */
static enum cause
cause_of_wait(const struct stack_facts *facts, const struct sample *sample)
{
   if (sample->wait == WAIT_STOPPED)
      return CAUSE_UNKNOWN;

   /* A driver may wait for the display inside any call. */
   if (facts->is_in_driver)
      return sample->wait == WAIT_POLL || sample->wait == WAIT_SLEEP
                ? CAUSE_IDLE
                : CAUSE_DRIVER;

   switch (sample->wait) {
   case WAIT_SLEEP:
      return CAUSE_IDLE;
   case WAIT_PIPE:
      return CAUSE_IO;
   case WAIT_POLL:
      return facts->uses_file ? CAUSE_IO : CAUSE_IDLE;
   case WAIT_FUTEX:
      return facts->has_timeout ? CAUSE_IDLE : CAUSE_UNKNOWN;
   default:
      return CAUSE_UNKNOWN;
   }
}

/* One thread is waiting, and `sample` is a stack sample of another thread from
 * the same time. This adds the sample to reading->clues as work that may be the
 * reason for the wait. Samples of waits, of polling loops and of the driver's
 * own threads are skipped, because the program's code cannot be waiting for
 * those. */
static void
add_activity(const struct sample *sample, void *data)
{
   const struct reading *reading = data;
   const struct stack_facts *facts =
      code_map_facts(&reading->evidence->map, sample->stack);

   /* A sample of a short read from a file has no stack if the read ended while
    * the profiler was copying the stack. It still counts as work. */
   const bool is_brief_read =
      sample->state == THREAD_IO && sample->stack == NONE;
   if (sample->state == THREAD_WAITING ||
       is_polling(reading->evidence, sample) ||
       (facts->responsible == NONE && !is_brief_read))
      return;

   struct clue clue =
      clue_from(sample, WHILE_BLOCKED, cause_of_activity(reading, sample));
   clue.waiting_stack = reading->waiting_stack;
   clue.is_guess = true;

   /* Another thread's time in a draw, upload or other call that the profiler
    * times does not count as CAUSE_DRIVER. Samples cannot tell whether the
    * frame waited for that call. */
   if (is_in_timed_call(facts) && clue.cause == CAUSE_DRIVER)
      clue.cause = CAUSE_UNKNOWN;
   g_array_append_val(reading->clues, clue);
}

static bool
is_always_busy(const struct evidence *evidence, const struct thread_life *life,
               const struct sample *wait)
{
   /* A thread that exits soon after the wait may have finished a job for the
    * waiting thread, so it counts as always busy only if it lives until
    * least_end_ns. That limit is lowered if the waiting thread itself exits at
    * about that time, as at the program's end, when an exit shows nothing. */
   const double least_end_ns =
      fmin(wait->start_ns + wait->duration_ns + BUSY_MARGIN_NS,
           evidence->threads[wait->thread].to_ns - BUSY_MARGIN_NS);
   const double most_waiting = life->sleeping_ns > life->woken_ns
                                  ? MOST_SLEEPING_OF_BUSY
                                  : MOST_WAITING_OF_BUSY;
   const double seen_ns = life->sleeping_ns + life->woken_ns;
   const double life_ns = life->to_ns - life->from_ns;
   return seen_ns <= most_waiting * life_ns &&
          life->waiting_ns <=
             (most_waiting + MOST_UNSEEN_WAITING) * life_ns + BUSY_MARGIN_NS &&
          life->from_ns < wait->start_ns - BUSY_MARGIN_NS &&
          life->to_ns > least_end_ns;
}

/* The entries of `clues` from the index `first` on are pieces of other threads'
 * time during one thread's wait. This scales them so that they add up to
 * `wait_ns`, the wait's length. When threads compete for the CPU cores, each
 * spends some time waiting for a core (CAUSE_STARVED), even while others make
 * progress. So that time is first reduced to the part of `wait_ns` that the
 * threads' work does not fill. */
static void
scale_to_wait(GArray *clues, unsigned first, double wait_ns)
{
   double working_ns = 0, starved_ns = 0;
   for (unsigned i = first; i < clues->len; i++) {
      const struct clue *clue = clue_at(clues, i);
      *(clue->cause == CAUSE_STARVED ? &starved_ns : &working_ns) += clue->ns;
   }
   const double kept_starved_ns =
      fmin(starved_ns, fmax(wait_ns - working_ns, 0));
   for (unsigned i = first; i < clues->len; i++) {
      struct clue *clue = clue_at(clues, i);
      if (clue->cause == CAUSE_STARVED && starved_ns > 0)
         clue->ns *= kept_starved_ns / starved_ns;
      clue->ns *= wait_ns / (working_ns + kept_starved_ns);
   }
}

/* The entries of reading->clues from the index `first` on divide a wait among
 * the threads that worked during it. This gives more of the wait to the threads
 * that stopped working as it ended, since they are the likelier reason. The
 * other threads keep enough to be listed as possible reasons. */
static void
favour_finishing_threads(const struct reading *reading, unsigned first,
                         const struct sample *wait)
{
   GArray *clues = reading->clues;
   if (clue_at(clues, first)->thread == clue_at(clues, clues->len - 1)->thread)
      return;

   double whole_ns = 0, weighted_ns = 0, weight = 1;
   for (unsigned i = first; i < clues->len; i++) {
      struct clue *clue = clue_at(clues, i);
      if (i == first || clue->thread != clue[-1].thread)
         weight = fit_to_wait_of(
                     &reading->evidence->map, clue->thread, wait->start_ns,
                     wait->start_ns + wait->duration_ns) == FIT_FINISHES
                     ? 1
                     : WEIGHT_OF_UNFITTING;
      whole_ns += clue->ns;
      clue->ns *= weight;
      weighted_ns += clue->ns;
   }
   for (unsigned i = first; i < clues->len; i++)
      clue_at(clues, i)->ns *= whole_ns / weighted_ns;
}

/* Explains one thread's wait by adding the other threads' work during it to
 * reading->clues. If `are_always_busy` is true, only threads that work
 * throughout the run are considered, and if it is false, only the other
 * threads. Adds nothing and returns false if the considered threads were active
 * for less than `least_share` of the wait. An always busy thread that sleeps
 * during the wait is following its own schedule, and is left out. */
static bool
guess_at_wait(const struct reading *reading, const struct sample *wait,
              bool are_always_busy, double least_share)
{
   const struct evidence *evidence = reading->evidence;
   const struct stacks *stacks = evidence->map.stacks;
   const double to_ns = wait->start_ns + wait->duration_ns;
   const unsigned first = reading->clues->len;
   for (unsigned thread = 0; thread < stacks->threads->len; thread++) {
      const struct thread_life *life = &evidence->threads[thread];
      if (thread != wait->thread && thread != reading->question->thread &&
          life->from_ns < to_ns && life->to_ns > wait->start_ns &&
          is_always_busy(evidence, life, wait) == are_always_busy &&
          !(are_always_busy &&
            fit_to_wait_of(&evidence->map, thread, wait->start_ns, to_ns) ==
               FIT_SLEEPS))
         stacks_read(stacks, thread, wait->start_ns, to_ns, add_activity,
                     (void *)reading);
   }

   double active_ns = 0;
   for (unsigned i = first; i < reading->clues->len; i++)
      active_ns += clue_at(reading->clues, i)->ns;
   if (active_ns <= 0 || active_ns < least_share * wait->duration_ns) {
      g_array_set_size(reading->clues, first);
      return false;
   }
   const double explained_ns = fmin(wait->duration_ns, active_ns / MOSTLY);
   scale_to_wait(reading->clues, first, explained_ns);
   favour_finishing_threads(reading, first, wait);
   if (explained_ns < wait->duration_ns) {
      struct clue rest = clue_from(wait, WHILE_BLOCKED, CAUSE_UNKNOWN);
      rest.ns -= explained_ns;
      g_array_append_val(reading->clues, rest);
   }
   return true;
}

/* Guesses which threads' work a wait was for, and adds that work to
 * reading->clues. A guess is needed because the kernel does not say who will
 * signal a condition variable. Threads that work during the wait and rest at
 * other times are tried first, because a thread that is always busy would have
 * run anyway. `unexplained` is what the wait is blamed on if no thread matches.
 * If that is not CAUSE_UNKNOWN, the wait already has a plausible reason, so
 * other threads must have worked for a larger share of it. Returns false if no
 * thread matches. */
static bool
guess_who_is_waited_for(const struct reading *reading,
                        const struct sample *wait, enum cause unexplained)
{
   if (unexplained == CAUSE_UNKNOWN || is_polling(reading->evidence, wait))
      return guess_at_wait(reading, wait, false, LEAST_EXPLAINED) ||
             guess_at_wait(reading, wait, true, LEAST_EXPLAINED);

   /* In a frame of normal length, a plain sleep is taken for a frame limiter
    * even while other threads work, so no guess is made. In an unusually slow
    * frame, the sleep may be part of a loop that checks whether a worker is
    * done. */
   return (wait->wait != WAIT_SLEEP || reading->question->is_hitch) &&
          guess_at_wait(reading, wait, false, MOSTLY);
}

/* add_sample() and add_wait() call each other through stacks_read(), at most
 * MOST_THREADS_IN_A_CHAIN deep. */
static sample_visitor add_sample;

static void
add_wait(const struct reading *reading, const struct sample *wait)
{
   const struct code_map *map = &reading->evidence->map;
   const struct stack_facts *facts = code_map_facts(map, wait->stack);
   const enum cause unexplained = cause_of_wait(facts, wait);
   struct reading inner = *reading;
   if (inner.depth++ == 0)
      inner.waiting_stack = wait->stack;

   if (!facts->is_in_driver && inner.depth < MOST_THREADS_IN_A_CHAIN) {
      const unsigned first = reading->clues->len;
      if (wait->waits_for != NONE)
         stacks_read(map->stacks, wait->waits_for, wait->start_ns,
                     wait->start_ns + wait->duration_ns, add_sample, &inner);
      if (reading->clues->len > first ||
          (wait->wait != WAIT_UNKNOWN && wait->wait != WAIT_STOPPED &&
           guess_who_is_waited_for(&inner, wait, unexplained)))
         return;
   }

   struct clue clue = clue_from(wait, WHILE_BLOCKED, unexplained);
   clue.waiting_stack = reading->waiting_stack;
   if (wait->wait != WAIT_UNKNOWN)
      g_array_append_val(reading->clues, clue);
}

/* `spin` is a stack sample of a loop that polls for another thread's result.
 * This adds the other threads' work during that sample to reading->clues, so
 * that the time is blamed on that work and not on the loop. Returns false if no
 * such work is found. */
static bool
add_awaited_work(const struct reading *reading, const struct sample *spin)
{
   struct reading inner = *reading;
   if (inner.depth++ == 0)
      inner.waiting_stack = spin->stack;
   const unsigned first = reading->clues->len;
   if (!guess_who_is_waited_for(&inner, spin, CAUSE_UNKNOWN))
      return false;
   for (unsigned i = first; reading->depth == 0 && i < reading->clues->len; i++)
      clue_at(reading->clues, i)->scope = WHILE_RUNNING;
   return true;
}

static void
add_sample(const struct sample *sample, void *data)
{
   const struct reading *reading = data;
   const struct stack_facts *facts =
      code_map_facts(&reading->evidence->map, sample->stack);
   const bool is_in_question = reading->depth == 0;
   struct clue clue;

   if (is_in_question && is_in_timed_call(facts)) {
      if (sample->state == THREAD_STARVED)
         return;
      clue = clue_from(sample, IN_TIMED_CALL, CAUSE_UNKNOWN);
   } else if (sample->state == THREAD_WAITING) {
      add_wait(reading, sample);
      return;
   } else if (sample->state == THREAD_RUNNING &&
              (sample->stack == NONE ||
               (is_polling(reading->evidence, sample) &&
                add_awaited_work(reading, sample)))) {
      return;
   } else {
      const bool is_blocked = !is_in_question || sample->state == THREAD_IO;
      clue = clue_from(sample, is_blocked ? WHILE_BLOCKED : WHILE_RUNNING,
                       cause_of_activity(reading, sample));
      clue.waiting_stack = reading->waiting_stack;
   }
   g_array_append_val(reading->clues, clue);
}

/* The entries of reading->clues from the index `first` on are pieces of one
 * thread's time. This removes those in which the thread waited for a CPU core.
 * Other processes caused question->starved_ns of that waiting, which is
 * reported separately. During the remainder, the program's own other threads
 * occupied the cores. If that remainder is longer than the time for which this
 * thread ran, the work of those threads is added to reading->clues in its
 * place. */
static void
replace_starvation(const struct reading *reading, unsigned first)
{
   const struct question *question = reading->question;
   GArray *clues = reading->clues;
   double displaced_ns = -question->starved_ns, running_ns = 0;
   unsigned kept = first;
   for (unsigned i = first; i < clues->len; i++) {
      const struct clue clue = *clue_at(clues, i);
      if (clue.scope == WHILE_RUNNING && clue.cause == CAUSE_STARVED) {
         displaced_ns += clue.ns;
      } else {
         running_ns += clue.scope == WHILE_RUNNING ? clue.ns : 0;
         *clue_at(clues, kept++) = clue;
      }
   }
   g_array_set_size(clues, kept);
   if (displaced_ns <= running_ns)
      return;

   const struct stacks *stacks = reading->evidence->map.stacks;
   for (unsigned thread = 0; thread < stacks->threads->len; thread++) {
      if (thread != question->thread)
         stacks_read(stacks, thread, question->from_ns, question->to_ns,
                     add_activity, (void *)reading);
   }
   double others_ns = 0;
   for (unsigned i = kept; i < clues->len; i++) {
      struct clue *clue = clue_at(clues, i);
      clue->scope = WHILE_RUNNING;
      clue->ns = clue->cause == CAUSE_STARVED ? 0 : clue->ns;
      others_ns += clue->ns;
   }
   for (unsigned i = kept; others_ns > displaced_ns && i < clues->len; i++)
      clue_at(clues, i)->ns *= displaced_ns / others_ns;
}

static void
add_wait_in_timed_call(const struct sample *sample, void *data)
{
   struct reading inner = *(const struct reading *)data;
   inner.waiting_stack = sample->stack;
   if (sample->state == THREAD_WAITING &&
       is_in_timed_call(code_map_facts(&inner.evidence->map, sample->stack)))
      guess_who_is_waited_for(&inner, sample, CAUSE_UNKNOWN);
}

/* Adds to reading->clues the other threads' work that this thread waited for
 * inside API calls, such as at a semaphore that has yet to be signalled. It
 * does so only if the entries from the index `first` on explain little of the
 * time for which the thread was measured to be blocked. */
static void
explain_waits_in_calls(const struct reading *reading, unsigned first)
{
   const struct question *question = reading->question;
   double explained_ns = 0;
   for (unsigned i = first; i < reading->clues->len; i++) {
      const struct clue *clue = clue_at(reading->clues, i);
      explained_ns += clue->scope == WHILE_BLOCKED ? clue->ns : 0;
   }
   if (explained_ns < LEAST_EXPLAINED * question->blocked_ns &&
       question->blocked_ns >= LEAST_WAIT_IN_CALL_NS)
      stacks_read(reading->evidence->map.stacks, question->thread,
                  question->from_ns, question->to_ns, add_wait_in_timed_call,
                  (void *)reading);
}

void
evidence_collect(const struct evidence *evidence,
                 const struct question *question, GArray *clues)
{
   struct reading reading = {evidence, question, clues, 0, NONE};
   const unsigned first = clues->len;
   stacks_read(evidence->map.stacks, question->thread, question->from_ns,
               question->to_ns, add_sample, &reading);
   explain_waits_in_calls(&reading, first);
   if (!isnan(question->starved_ns))
      replace_starvation(&reading, first);
}

struct renderer_time {
   const struct code_map *map;
   /* All threads' running time outside the program's own code. */
   double running_ns;
   /* How long the thread that is being read waited for a core. */
   double starved_ns;
};

static void
add_renderer_time(const struct sample *sample, void *data)
{
   struct renderer_time *time = data;
   const struct stack_facts *facts = code_map_facts(time->map, sample->stack);
   if (sample->state == THREAD_RUNNING &&
       (facts->is_in_driver || facts->responsible == NONE))
      time->running_ns += sample->duration_ns;
   if (sample->state == THREAD_STARVED && facts->responsible == NONE)
      time->starved_ns += sample->duration_ns;
}

double
evidence_starved_renderer_ns(const struct evidence *evidence,
                             const struct frame *frame, double gpu_ns)
{
   const struct stacks *stacks = evidence->map.stacks;
   struct renderer_time time = {&evidence->map};
   double most_starved_ns = 0;
   for (unsigned thread = 0; thread < stacks->threads->len; thread++) {
      time.starved_ns = 0;
      stacks_read(stacks, thread, frame->row.start_ns, frame_end_ns(frame),
                  add_renderer_time, &time);
      most_starved_ns = fmax(most_starved_ns, time.starved_ns);
   }
   return fmin(most_starved_ns, fmax(gpu_ns - time.running_ns, 0));
}

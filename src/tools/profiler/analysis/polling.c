/* SPDX-License-Identifier: MIT */

#include "polling.h"

/* A spinning function counts as polling for another thread only if it reads the
 * clock for less than this share of its CPU time. */
#define MOST_CLOCK_SHARE 0.01

/* A thread can be the one that another waits for only if it works for at least
 * this share of the wait. */
#define LEAST_WORKING_SHARE 0.8

/* The starts and ends of stack samples can be off by this much. A pause in a
 * thread's work that is shorter than this may not be seen at all. */
#define BORDER_NS 5e6

/* A loop that sleeps many times in a row is treated as one long sleep, provided
 * that it runs for less than this between two sleeps. */
#define LONGEST_WAKE_UP_NS 1e6

/* To decide whether a loop that sleeps is polling for another thread's result,
 * its sleeps are counted for and against. A sleep that ends just as some thread
 * finishes working counts 1 for. A sleep during which no thread worked
 * throughout counts this much against. It weighs more because an unrelated
 * thread matches some sleeps by chance. */
#define VOTES_AGAINST 1.5

/* A sleeping loop counts as waiting for another thread only if more than this
 * share of its sleeps end just as some thread stops working. */
#define LEAST_FITTING_SHARE 0.15

/* To find out whether a loop that sleeps is polling for another thread, its
 * sleeps are compared with the other threads' work. Each comparison reads the
 * samples of all threads, so at most this many sleeps of each call stack are
 * compared, spread evenly over the run. */
#define MOST_JUDGED_SLEEPS 128

struct activity {
   const struct code_map *map;
   /* The time in the program's code, whether running or waiting for a core. */
   double working_ns;
   double resting_ns;
   double sleeping_ns; /* the part of resting_ns spent in timed sleeps */
};

static void
add_activity(const struct sample *sample, void *data)
{
   struct activity *activity = data;
   if (sample->wait == WAIT_SLEEP)
      activity->sleeping_ns += sample->duration_ns;
   if (sample->state == THREAD_WAITING)
      activity->resting_ns += sample->duration_ns;
   else if (code_map_facts(activity->map, sample->stack)->responsible != NONE)
      activity->working_ns += sample->duration_ns;
}

static struct activity
activity_of(const struct code_map *map, int64_t thread, double from_ns,
            double to_ns)
{
   struct activity activity = {map};
   if (from_ns < to_ns)
      stacks_read(map->stacks, thread, from_ns, to_ns, add_activity, &activity);
   return activity;
}

enum wait_fit
fit_to_wait_of(const struct code_map *map, int64_t thread, double from_ns,
               double to_ns)
{
   const struct activity inside =
      activity_of(map, thread, from_ns + BORDER_NS, to_ns - BORDER_NS);
   if (inside.sleeping_ns > 0)
      return FIT_SLEEPS;
   if (inside.resting_ns > 0 ||
       activity_of(map, thread, from_ns, to_ns).working_ns <
          LEAST_WORKING_SHARE * (to_ns - from_ns))
      return FIT_NONE;

   /* Check whether the thread stopped working as the wait ended: it blocked, or
    * it exited and so has no further samples. One that goes to sleep follows
    * its own clock, and has not finished a job. */
   const struct activity at_end =
      activity_of(map, thread, to_ns - BORDER_NS, to_ns + BORDER_NS);
   return at_end.sleeping_ns == 0 &&
                (at_end.resting_ns > 0 || at_end.working_ns < 1.5 * BORDER_NS)
             ? FIT_FINISHES
             : FIT_WORKS;
}

struct loop {
   double running_ns;
   double polling_ns;
   double clock_ns;

   int64_t sleep_count;
   int64_t passed_count; /* how many of the sleeps judge_sleep() has seen */
   int64_t fitting_count;
   int64_t unfitting_count;
};

/* Consecutive samples in which one thread sleeps in one function. */
struct sleep {
   int64_t thread;
   /* The index of the call stack that ends in the sleeping function, or NONE
    * while the thread is not asleep. */
   int64_t stack;
   double from_ns, to_ns;
};

struct search {
   const struct code_map *map;
   struct loop *loops; /* indexed by call stack */
   struct sleep sleep;
   void (*visit)(const struct search *search, struct loop *loop);
};

static void
add_cpu_time(const struct sample *sample, void *data)
{
   const struct search *search = data;
   const struct stack_facts *facts = code_map_facts(search->map, sample->stack);
   if (sample->state != THREAD_RUNNING || facts->responsible == NONE)
      return;
   struct loop *loop = &search->loops[facts->responsible];
   loop->running_ns += sample->duration_ns;
   loop->polling_ns += facts->polls ? sample->duration_ns : 0;
   loop->clock_ns += facts->reads_clock ? sample->duration_ns : 0;
}

static void
end_sleep(struct search *search)
{
   if (search->sleep.to_ns - search->sleep.from_ns >= BORDER_NS)
      search->visit(search, &search->loops[search->sleep.stack]);
   search->sleep = (struct sleep){search->sleep.thread, NONE};
}

static void
add_to_sleep(const struct sample *sample, void *data)
{
   struct search *search = data;
   struct sleep *sleep = &search->sleep;
   const struct stack_facts *facts = code_map_facts(search->map, sample->stack);
   const bool is_asleep = sample->state == THREAD_WAITING &&
                          sample->wait == WAIT_SLEEP && !facts->is_in_driver;

   /* A loop that sleeps many times in a row is treated as one long sleep, so
    * its brief wake-ups are skipped. A short sample without a stack is skipped
    * too. It means that the thread woke while its stack was being read. */
   if (sample->thread == sleep->thread &&
       (sample->state == THREAD_STARVED ||
        (sample->state == THREAD_WAITING && sample->stack == NONE &&
         sample->duration_ns < BORDER_NS) ||
        (sample->state == THREAD_RUNNING &&
         sample->duration_ns < LONGEST_WAKE_UP_NS)))
      return;

   /* The samples come thread by thread. If a sleep has not ended when the next
    * thread's samples begin, it lasted until its thread's last sample. Such a
    * sleep does not show what it waited for, so it is dropped. */
   if (sample->thread != sleep->thread)
      *sleep = (struct sleep){sample->thread, NONE};
   if (!is_asleep || facts->responsible != sleep->stack)
      end_sleep(search);
   if (!is_asleep || facts->responsible == NONE)
      return;
   if (sleep->stack == NONE)
      *sleep =
         (struct sleep){sample->thread, facts->responsible, sample->start_ns};
   sleep->to_ns = sample->start_ns + sample->duration_ns;
}

static void
visit_sleeps(struct search *search,
             void (*visit)(const struct search *, struct loop *))
{
   search->visit = visit;
   search->sleep = (struct sleep){NONE, NONE};
   stacks_read(search->map->stacks, NONE, 0, INFINITY, add_to_sleep, search);
}

static void
count_sleep(const struct search *search, struct loop *loop)
{
   loop->sleep_count++;
}

static void
judge_sleep(const struct search *search, struct loop *loop)
{
   const struct sleep *sleep = &search->sleep;
   if (loop->passed_count++ % (loop->sleep_count / MOST_JUDGED_SLEEPS + 1) != 0)
      return;

   enum wait_fit best = FIT_NONE;
   for (unsigned thread = 0; thread < search->map->stacks->threads->len;
        thread++) {
      const enum wait_fit fit =
         fit_to_wait_of(search->map, thread, sleep->from_ns, sleep->to_ns);
      best = MAX(best, fit);
   }
   loop->fitting_count += best == FIT_FINISHES;
   loop->unfitting_count += best <= FIT_NONE;
}

static bool
polls_by_spinning(const struct loop *loop)
{
   return loop->polling_ns > LEAST_SPIN_SHARE * loop->running_ns &&
          loop->clock_ns < MOST_CLOCK_SHARE * loop->running_ns;
}

static bool
polls_by_sleeping(const struct loop *loop)
{
   const double judged_count =
      (double)MIN(loop->sleep_count, MOST_JUDGED_SLEEPS);
   return (double)loop->fitting_count >
          fmax(VOTES_AGAINST * (double)loop->unfitting_count,
               LEAST_FITTING_SHARE * judged_count);
}

bool *
polling_loops_find(const struct code_map *map)
{
   const unsigned count = map->stacks->tree->len;
   bool *is_polling = g_new0(bool, count);
   if (!count)
      return is_polling;

   struct search search = {map, g_new0(struct loop, count)};
   stacks_read(map->stacks, NONE, 0, INFINITY, add_cpu_time, &search);
   visit_sleeps(&search, count_sleep);
   visit_sleeps(&search, judge_sleep);
   for (unsigned i = 0; i < count; i++)
      is_polling[i] = polls_by_spinning(&search.loops[i]) ||
                      polls_by_sleeping(&search.loops[i]);
   g_free(search.loops);
   return is_polling;
}

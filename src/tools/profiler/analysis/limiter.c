/* SPDX-License-Identifier: MIT */

#include "limiter.h"

#include "functions.h"

/* Two consecutive frames are taken as evidence of a frame limiter only if their
 * times differ by at most this fraction of the first frame's time. */
#define MOST_PACED_CHANGE 0.2

/* Two consecutive frames are evidence that there is no frame limiter if the
 * time in the program's own code changes by less than this share of the change
 * in frame time. Under a limiter that spins, the program's own time includes
 * the spinning, so it changes about as much as the frame time does. */
#define MOST_FIXED_CHANGE 0.35

/* Two consecutive frames are evidence that there is no frame limiter if the
 * frame time changes by more than this many times the change of the time in API
 * calls. A limiter makes up for any change in the program's own work by waiting
 * more or less. So under a limiter, only the API calls that come after its wait
 * can change the frame time. */
#define MOST_CHANGE_OF_CALLS 2

/* In looking for a frame limiter, frame times that differ by a multiple of this
 * can still count as steady, because a limiter that counts whole milliseconds
 * may alternate between frames of 16 and 17 ms. */
#define COARSE_CLOCK_NS 1e6

/* Each pair of consecutive frames counts as one vote for or against the
 * presence of a frame limiter. Waiting for a CPU core makes the frames' times
 * less reliable. So a pair counts as CLEAR_VOTES votes if both frames waited
 * for a core for less than the share MOST_STARVED_OF_CLEAR of their time. */
#define MOST_STARVED_OF_CLEAR 0.01
#define CLEAR_VOTES           4

struct function_time {
   double running_ns;
   double spinning_ns;

   /* Each pair of consecutive frames whose times look paced counts as evidence
    * that this function is a frame limiter, and each other pair counts against
    * that. This is the weighted count for, minus the count against. */
   int64_t votes;

   int64_t voted_frame;
   /* The summed time and the number of the frames that this function seemed to
    * pace as a frame limiter. Their quotient is the frame time that the limiter
    * keeps. */
   double limited_ns;
   double limited_count;
};

struct frame_times {
   double whole_ns;
   double before_swap_ns;
   /* The time spent running outside the API calls that the profiler times, such
    * as draws. */
   double running_ns;
   /* running_ns, plus the time asleep or waiting for a core. */
   double outside_calls_ns;
   bool is_clear;
   /* How much the time inside API calls differs from that of the frame
    * before. */
   double calls_change_ns;
};

struct search {
   const struct code_map *map;
   struct function_time *functions;
   int64_t window;
   struct frame_times previous;
   int64_t frame;
   double frame_ns;
   int vote;
};

static struct function_time *
function_of(const struct search *search, const struct sample *sample)
{
   const struct stack_facts *facts = code_map_facts(search->map, sample->stack);
   if (sample->state != THREAD_RUNNING || facts->responsible == NONE ||
       facts->is_in_driver)
      return NULL;
   return &search->functions[code_map_function(search->map, sample->stack)];
}

static void
add_time(const struct sample *sample, void *data)
{
   const struct search *search = data;
   struct function_time *function = function_of(search, sample);
   if (!function)
      return;
   function->running_ns += sample->duration_ns;
   const struct stack_facts *facts = code_map_facts(search->map, sample->stack);
   if (facts->reads_clock || facts->polls)
      function->spinning_ns += sample->duration_ns;
}

static bool
spins(const struct function_time *function)
{
   return function->spinning_ns > LEAST_SPIN_SHARE * function->running_ns;
}

static void
add_vote(const struct sample *sample, void *data)
{
   const struct search *search = data;
   struct function_time *function = function_of(search, sample);
   if (function && function->voted_frame != search->frame) {
      function->voted_frame = search->frame;
      function->votes += search->vote;
      function->limited_ns += search->vote > 0 ? search->frame_ns : 0;
      function->limited_count += search->vote > 0;
   }
}

/* Whether two consecutive frames look as if a frame limiter paced them, that
 * is, their times are steadier than the work in them. Some limiters count their
 * time from after the swap, and so keep only the time before the swap steady.
 */
static bool
looks_limited(const struct frame_times *a, const struct frame_times *b)
{
   const double frame_change_ns =
      fmin(fabs(a->whole_ns - b->whole_ns),
           fabs(a->before_swap_ns - b->before_swap_ns));
   const double own_change_ns =
      fmin(fabs(a->running_ns - b->running_ns),
           fabs(a->outside_calls_ns - b->outside_calls_ns));
   return frame_change_ns <= MOST_PACED_CHANGE * a->whole_ns &&
          own_change_ns >= MOST_FIXED_CHANGE * frame_change_ns &&
          fabs(remainder(frame_change_ns, COARSE_CLOCK_NS)) <=
             MOST_CHANGE_OF_CALLS * (a->calls_change_ns + b->calls_change_ns);
}

static void
vote_on_frame(struct frame *frame, void *data)
{
   struct search *search = data;
   const struct stacks *stacks = search->map->stacks;
   const double *time_ns = frame->time_ns;
   if (!(frame->frame_ns > 0) || isnan(time_ns[0]) || frame->row.frame == 0)
      return;

   /* If there are several windows, only the frames of the first one seen are
    * compared. */
   const bool is_first = search->previous.whole_ns == 0;
   if (!is_first && frame->window != search->window)
      return;

   struct frame_times times = {
      frame->frame_ns, frame->frame_ns - time_ns[SPOOL_IN_SWAP],
      time_ns[SPOOL_IN_PROGRAM],
      time_ns[SPOOL_IN_PROGRAM] + time_ns[SPOOL_IN_SLEEP] +
         time_ns[SPOOL_IN_STARVED],
      time_ns[SPOOL_IN_STARVED] < MOST_STARVED_OF_CLEAR * frame->frame_ns};
   const struct frame_times *previous = &search->previous;
   times.calls_change_ns =
      fabs((times.whole_ns - times.outside_calls_ns) -
           (previous->whole_ns - previous->outside_calls_ns));
   const int64_t thread =
      stacks_find_thread(stacks, frame->row.thread, frame->row.start_ns);
   if (!is_first && thread != NONE) {
      search->frame = frame->row.frame;
      search->frame_ns = frame->frame_ns;
      search->vote = looks_limited(previous, &times) ? 1 : -1;
      if (previous->is_clear && times.is_clear)
         search->vote *= CLEAR_VOTES;
      stacks_read(stacks, thread, frame->row.start_ns, frame_end_ns(frame),
                  add_vote, search);
   }
   search->window = frame->window;
   search->previous = times;
}

double *
limiters_find(const struct profile *profile, const struct code_map *map)
{
   const unsigned count = profile->stacks.functions->len;
   struct search search = {map, g_new0(struct function_time, count)};
   stacks_read(&profile->stacks, NONE, 0, INFINITY, add_time, &search);

   bool has_spinner = false;
   for (unsigned i = 0; i < count; i++)
      has_spinner |= spins(&search.functions[i]);
   if (has_spinner)
      profile->read(profile, false,
                    &(struct visitor){NULL, vote_on_frame, &search});

   double *periods_ns = g_new0(double, count);
   for (unsigned i = 0; i < count; i++) {
      const struct function_time *function = &search.functions[i];
      if (spins(function) && function->votes > 0)
         periods_ns[i] = function->limited_ns / function->limited_count;
   }
   g_free(search.functions);
   return periods_ns;
}

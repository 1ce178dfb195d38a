/* SPDX-License-Identifier: MIT */

#include "functions.h"

#include "statistics.h"

double
frame_end_ns(const struct frame *frame)
{
   const double thread_ns = sum_of(frame->time_ns, SPOOL_ACTIVITY_COUNT);
   return frame->row.start_ns + (frame->frame_ns > 0
                                    ? frame->frame_ns
                                    : fmax(thread_ns, frame->row.cpu_ns));
}

void
period_add_frame(struct period *period, const struct frame *frame)
{
   period->from_ns = fmin(period->from_ns, frame->row.start_ns);
   period->to_ns = fmax(period->to_ns, frame_end_ns(frame));
   period->frame_count++;
}

struct function_sum {
   struct function_total total;
   int64_t thread;        /* the thread whose samples are being added */
   double thread_ns;      /* the function's time on `thread` */
   double most_thread_ns; /* the function's longest time on any one thread */
   /* One more than the index of the last call stack whose time was added to
    * total.inclusive_ns, or 0 if there is none yet. A recursive function
    * appears in a stack several times, and this keeps the stack's time from
    * being added more than once. */
   int64_t included_stack;
};

struct thread_sum {
   bool runs_program; /* some sample was in a function that can be named */

   /* The CPU time in code for which no function can be named. */
   double unnamed_ns;
};

struct adding {
   const struct code_map *map;
   struct function_sum *functions;
   /* For each call stack, the time charged to the function in which it ends. */
   double *stack_ns;
   struct thread_sum *threads;
   double whole_ns;
};

static void
add_sample(const struct sample *sample, void *data)
{
   struct adding *adding = data;
   const struct stack_facts *facts = code_map_facts(adding->map, sample->stack);
   struct thread_sum *of_thread = &adding->threads[sample->thread];
   if (sample->state != THREAD_RUNNING)
      return;
   if (is_unnamed(facts))
      of_thread->unnamed_ns += sample->duration_ns;
   if (!counts_for_function(facts))
      return;

   of_thread->runs_program = true;
   struct function_sum *sum =
      &adding->functions[code_map_function(adding->map, sample->stack)];
   sum->total.time_ns += sample->duration_ns;
   sum->total.driver_ns += facts->is_in_driver ? sample->duration_ns : 0;
   sum->total.sample_count += sample->count;
   adding->stack_ns[facts->responsible] += sample->duration_ns;
   adding->whole_ns += sample->duration_ns;

   if (sum->thread != sample->thread)
      sum->thread_ns = 0;
   sum->thread = sample->thread;
   sum->thread_ns += sample->duration_ns;
   if (sum->thread_ns > sum->most_thread_ns) {
      const struct thread *thread =
         adding->map->stacks->threads->pdata[sample->thread];
      sum->most_thread_ns = sum->thread_ns;
      sum->total.thread = thread->id;
      sum->total.thread_name = thread->name;
   }
}

/* Adds the stack's time to the inclusive time of each function on it. A
 * recursive function is on the stack several times, but gets the time only
 * once. */
static void
add_to_callers(struct adding *adding, int64_t stack)
{
   for (int64_t at = stack; at != NONE; at = code_map_caller(adding->map, at)) {
      struct function_sum *sum =
         &adding->functions[stack_at(adding->map->stacks, at)->function];
      if (sum->included_stack != stack + 1)
         sum->total.inclusive_ns += adding->stack_ns[stack];
      sum->included_stack = stack + 1;
   }
}

static int
costliest_first(const void *left, const void *right)
{
   const struct function_total *a = *(struct function_total *const *)left;
   const struct function_total *b = *(struct function_total *const *)right;
   return compare_doubles(&b->time_ns, &a->time_ns);
}

GPtrArray *
function_totals_in(const struct profile *profile, const struct code_map *map,
                   struct period period)
{
   const struct stacks *stacks = &profile->stacks;
   GPtrArray *totals = list_new(profile->pool, g_free);
   if (!(period.from_ns < period.to_ns) || !stacks->tree->len)
      return totals;

   struct adding adding = {map,
                           g_new0(struct function_sum, stacks->functions->len),
                           g_new0(double, stacks->tree->len),
                           g_new0(struct thread_sum, stacks->threads->len)};
   stacks_read(stacks, NONE, period.from_ns, period.to_ns, add_sample, &adding);

   /* Each function's share is its time divided by whole_ns. Add to whole_ns the
    * CPU time in code for which no function can be named, or the shares would
    * be too high. A thread that never ran the program's code is left out,
    * because it most likely belongs to a software renderer. */
   for (unsigned i = 0; i < stacks->threads->len; i++) {
      if (adding.threads[i].runs_program)
         adding.whole_ns += adding.threads[i].unnamed_ns;
   }
   for (unsigned stack = 0; stack < stacks->tree->len; stack++) {
      if (adding.stack_ns[stack] > 0)
         add_to_callers(&adding, stack);
   }

   FOR_EACH(const struct function, function, stacks->functions) {
      struct function_total total = adding.functions[function_index].total;
      if (total.time_ns <= 0)
         continue;
      total.name = function->name;
      total.module = function_module(stacks, function)->name;
      total.file = function->file;
      total.line = function->line;
      total.share = total.time_ns / adding.whole_ns;
      total.mean_ns = period.frame_count
                         ? round(total.time_ns / (double)period.frame_count)
                         : NAN;
      total.time_ns = round(total.time_ns);
      total.driver_ns = round(total.driver_ns);
      total.inclusive_ns = round(total.inclusive_ns);
      list_add(totals, total);
   }
   g_ptr_array_sort(totals, costliest_first);
   g_free(adding.functions);
   g_free(adding.stack_ns);
   g_free(adding.threads);
   return totals;
}

struct period_search {
   struct frame_range range;
   struct period period;
};

static void
add_frame_in_range(struct frame *frame, void *data)
{
   struct period_search *search = data;
   if (range_holds(search->range, frame->row.frame))
      period_add_frame(&search->period, frame);
}

GPtrArray *
function_totals(const struct profile *profile, struct frame_range range)
{
   struct period_search search = {range, NO_PERIOD};
   if (profile->stacks.tree->len)
      profile->read(profile, false,
                    &(struct visitor){NULL, add_frame_in_range, &search});

   /* For a program without frames, all stack samples from its first measured
    * work on are used. The profile's times count from that work, so the period
    * starts at 0. */
   if (!search.period.frame_count && range_holds(range, 0))
      search.period = (struct period){0, INFINITY};

   struct code_map map;
   code_map_init(&map, profile);
   GPtrArray *totals = function_totals_in(profile, &map, search.period);
   code_map_clear(&map);
   return totals;
}

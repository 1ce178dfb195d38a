/* SPDX-License-Identifier: MIT */

/*
 * Each thread gets two lines (tracks) in Perfetto's timeline: its states, and
 * its call stacks as nested slices. A function's slice lasts for as long as
 * consecutive samples have the function on their stack.
 */

#include "trace_threads.h"

#include <inttypes.h>

/* Perfetto identifies the lines of its timeline by made-up process and thread
 * ids. Those for the program's sampled threads start at these values, which lie
 * above the ids that trace.c gives to contexts, and below those that it gives
 * to devices.
 */
#define FIRST_PROCESS 400000000
#define FIRST_TRACK   300000000

struct thread_tracks {
   const struct stacks *stacks;
   event_writer *put;
   void *data;
   int64_t process;

   /* The id of the timeline's line that shows the thread's states. The line
    * that shows its call stacks has this id plus 1.
    */
   int64_t state_track;

   /* The thread state and call stack whose slices (bars in the timeline) have
    * been begun but not yet ended. Both are NONE before the first sample.
    */
   int state;
   int64_t stack;
   double end_ns;
};

static void
put_name(const struct thread_tracks *tracks, int64_t track, const char *name)
{
   tracks->put(json_pack("{ss ss sI sI s{ss}}", "ph", "M", "name",
                         track ? "thread_name" : "process_name", "pid",
                         (json_int_t)tracks->process, "tid", (json_int_t)track,
                         "args", "name", name),
               tracks->data);
}

/* Begins a slice (a bar) in one line of Perfetto's timeline, or ends the
 * innermost open one if "name" is NULL.
 */
static void
put_edge(const struct thread_tracks *tracks, int64_t track, double time_ns,
         const char *name, const char *category)
{
   tracks->put(json_pack("{ss ss ss sI sI sf}", "ph", name ? "B" : "E", "name",
                         name ? name : "", "cat", category, "pid",
                         (json_int_t)tracks->process, "tid", (json_int_t)track,
                         "ts", round(time_ns) / 1000),
               tracks->data);
}

static void
change_state(struct thread_tracks *tracks, int state, double time_ns)
{
   if (tracks->state != NONE)
      put_edge(tracks, tracks->state_track, time_ns, NULL, "thread state");
   if (state != NONE)
      put_edge(tracks, tracks->state_track, time_ns, thread_state_names[state],
               "thread state");
   tracks->state = state;
}

static int64_t
depth_of(const struct stacks *stacks, int64_t stack)
{
   int64_t depth = 0;
   for (; stack != NONE; stack = stack_at(stacks, stack)->caller)
      depth++;
   return depth;
}

/* Switches the timeline to a new call stack. It ends the slices (bars) of the
 * functions that are only in the old stack, and begins slices for those only in
 * the new one.
 */
static void
change_stack(struct thread_tracks *tracks, int64_t stack, double time_ns)
{
   const struct stacks *stacks = tracks->stacks;
   const int64_t track = tracks->state_track + 1;
   g_autoptr(GPtrArray) entered = g_ptr_array_new();
   int64_t old = tracks->stack,
           deeper_by = depth_of(stacks, stack) - depth_of(stacks, old);
   tracks->stack = stack;

   while (old != stack) {
      if (deeper_by > 0) {
         const struct stack *inner = stack_at(stacks, stack);
         g_ptr_array_add(entered, (void *)stack_function(stacks, inner)->name);
         stack = inner->caller;
         deeper_by--;
      } else {
         put_edge(tracks, track, time_ns, NULL, "function");
         old = stack_at(stacks, old)->caller;
         deeper_by++;
      }
   }
   for (unsigned i = entered->len; i > 0; i--)
      put_edge(tracks, track, time_ns, entered->pdata[i - 1], "function");
}

static void
name_tracks(const struct thread_tracks *tracks, const struct thread *thread)
{
   const char *name = text_printf("%s (%" PRId64 ")", thread->name, thread->id);
   put_name(tracks, 0,
            text_printf("Threads of process %" PRId64, thread->process));
   put_name(tracks, tracks->state_track, text_printf("%s: state", name));
   put_name(tracks, tracks->state_track + 1, text_printf("%s: stack", name));
}

static void
add_sample(const struct sample *sample, void *data)
{
   struct thread_tracks *tracks = data;
   if (tracks->state == NONE)
      name_tracks(tracks, tracks->stacks->threads->pdata[sample->thread]);
   if (sample->state != tracks->state)
      change_state(tracks, sample->state, sample->start_ns);

   /* If a sample has no call stack, let the timeline go on showing the previous
    * sample's stack.
    */
   if (sample->stack != NONE)
      change_stack(tracks, sample->stack, sample->start_ns);
   tracks->end_ns = sample->start_ns + sample->duration_ns;
}

void
trace_put_threads(const struct analysis *analysis, event_writer *put,
                  void *data)
{
   const struct stacks *stacks = &analysis->profile->stacks;
   FOR_EACH(const struct thread, thread, stacks->threads) {
      struct thread_tracks tracks = {
         .stacks = stacks,
         .put = put,
         .data = data,
         .process = FIRST_PROCESS + thread->process,
         .state_track = FIRST_TRACK + 2 * (int64_t)thread_index,
         .state = NONE,
         .stack = NONE,
      };
      stacks_read(stacks, thread_index, analysis->period.from_ns,
                  analysis->period.to_ns, add_sample, &tracks);
      change_state(&tracks, NONE, tracks.end_ns);
      change_stack(&tracks, NONE, tracks.end_ns);
   }
}

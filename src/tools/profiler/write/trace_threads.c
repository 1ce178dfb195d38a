/* SPDX-License-Identifier: MIT */

/*
 * Each thread gets two tracks: its states, and its call stacks as nested
 * slices. A function's slice lasts for as long as consecutive samples have the
 * function on their stack.
 */

#include "trace_threads.h"

#include <inttypes.h>

/* Beyond the numbers that trace.c gives to contexts, and below its devices. */
#define FIRST_PROCESS 400000000
#define FIRST_TRACK   300000000

struct open_slice {
   int64_t stack;
   double start_ns;
};

struct thread_tracks {
   const struct stacks *stacks;
   event_writer *put;
   void *data;
   int64_t process;
   int64_t state_track; /* the stacks' track is the next */

   int state; /* NONE before the first sample */
   double state_start_ns;
   double end_ns;
   GArray *open; /* struct open_slice, the outermost first */
   GArray *path; /* int64_t: the latest sample's stacks, the innermost first */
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

/* Whole microseconds add up exactly, so slices that end together still nest. */
static void
put_slice(const struct thread_tracks *tracks, int64_t track, const char *name,
          const char *category, double start_ns, json_t *arguments)
{
   const json_int_t start_us = llround(start_ns / 1000);
   tracks->put(json_pack("{ss ss ss sI sI sI sI so}", "ph", "X", "name", name,
                         "cat", category, "pid", (json_int_t)tracks->process,
                         "tid", (json_int_t)track, "ts", start_us, "dur",
                         llround(tracks->end_ns / 1000) - start_us, "args",
                         arguments),
               tracks->data);
}

static void
end_state(const struct thread_tracks *tracks)
{
   if (tracks->state != NONE)
      put_slice(tracks, tracks->state_track, thread_state_names[tracks->state],
                "thread state", tracks->state_start_ns, json_object());
}

/* The outermost goes first, because a reader nests equal slices in that order.
 */
static void
end_slices_from(const struct thread_tracks *tracks, unsigned depth)
{
   for (unsigned i = depth; i < tracks->open->len; i++) {
      const struct open_slice *slice =
         &g_array_index(tracks->open, struct open_slice, i);
      const struct function *function =
         stack_function(tracks->stacks, stack_at(tracks->stacks, slice->stack));
      put_slice(tracks, tracks->state_track + 1, function->name, "function",
                slice->start_ns,
                json_pack("{ss}", "module",
                          function_module(tracks->stacks, function)->name));
   }
   g_array_set_size(tracks->open, depth);
}

static void
follow_stack(const struct thread_tracks *tracks, const struct sample *sample)
{
   GArray *path = g_array_set_size(tracks->path, 0);
   for (int64_t at = sample->stack; at != NONE;
        at = stack_at(tracks->stacks, at)->caller)
      g_array_append_val(path, at);

   unsigned depth = 0;
   while (depth < MIN(path->len, tracks->open->len) &&
          g_array_index(tracks->open, struct open_slice, depth).stack ==
             g_array_index(path, int64_t, path->len - 1 - depth))
      depth++;
   end_slices_from(tracks, depth);
   for (; depth < path->len; depth++) {
      const struct open_slice slice = {
         g_array_index(path, int64_t, path->len - 1 - depth), sample->start_ns};
      g_array_append_val(tracks->open, slice);
   }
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
   if (sample->state != tracks->state) {
      end_state(tracks);
      tracks->state = sample->state;
      tracks->state_start_ns = sample->start_ns;
   }

   /* A sample without a stack is no reason to cut its neighbours' slices. */
   if (sample->stack != NONE)
      follow_stack(tracks, sample);
   tracks->end_ns = sample->start_ns + sample->duration_ns;
}

void
trace_put_threads(const struct analysis *analysis, event_writer *put,
                  void *data)
{
   const struct stacks *stacks = &analysis->profile->stacks;
   g_autoptr(GArray) open =
      g_array_new(false, false, sizeof(struct open_slice));
   g_autoptr(GArray) path = g_array_new(false, false, sizeof(int64_t));
   FOR_EACH(const struct thread, thread, stacks->threads) {
      struct thread_tracks tracks = {stacks,
                                     put,
                                     data,
                                     FIRST_PROCESS + thread->process,
                                     FIRST_TRACK + 2 * (int64_t)thread_index,
                                     NONE,
                                     .open = open,
                                     path};
      stacks_read(stacks, thread_index, analysis->period.from_ns,
                  analysis->period.to_ns, add_sample, &tracks);
      end_state(&tracks);
      end_slices_from(&tracks, 0);
   }
}

/* SPDX-License-Identifier: MIT */

/*
 * The "folded" format of flame-graph tools: a line for each distinct stack,
 * with the thread's name first and the time in microseconds last.
 *
 *    game;main;load_chunk;rebuild_navmesh 60125
 *
 * Most threads wait most of the time, which would fill a flame graph with
 * nothing of interest. So time off the CPU is written only for the threads that
 * end frames or enqueue commands. It gets an extra innermost stack frame, such
 * as [waiting].
 */

#include "writers.h"

struct folding {
   bool has_all_states;

   /* One thread's time, as a double for each pair of call stack and state. */
   GHashTable *times_ns;
};

static void
note_frame_thread(struct frame *frame, void *threads)
{
   g_hash_table_add(threads, GINT_TO_POINTER(frame->row.thread));
}

static void
add_sample(const struct sample *sample, void *data)
{
   const struct folding *folding = data;
   if (sample->state != THREAD_RUNNING && !folding->has_all_states)
      return;

   void *key = GSIZE_TO_POINTER((sample->stack + 1) * THREAD_STATE_COUNT +
                                sample->state);
   double *time_ns = g_hash_table_lookup(folding->times_ns, key);
   if (!time_ns) {
      time_ns = g_new0(double, 1);
      g_hash_table_insert(folding->times_ns, key, time_ns);
   }
   *time_ns += sample->duration_ns;
}

/* Writes a name with each ";" replaced by ":", because the folded format uses
 * ";" as its separator and cannot escape it.
 */
static void
put_name(FILE *file, const char *name)
{
   for (const char *at = text_printable(name); *at; at++)
      fputc(*at == ';' ? ':' : *at, file);
}

static void
put_line(FILE *file, const struct stacks *stacks, const struct thread *thread,
         size_t key, double time_ns)
{
   const int state = (int)(key % THREAD_STATE_COUNT);
   g_autoptr(GPtrArray) names = g_ptr_array_new();
   for (const struct stack *stack =
           stack_at(stacks, (int64_t)(key / THREAD_STATE_COUNT) - 1);
        stack; stack = stack_at(stacks, stack->caller))
      g_ptr_array_add(names, (void *)stack_function(stacks, stack)->name);

   put_name(file, thread->name[0] ? thread->name : "[thread]");
   if (!names->len)
      fputs(";[no stack]", file);
   for (unsigned i = names->len; i > 0; i--) {
      fputc(';', file);
      put_name(file, names->pdata[i - 1]);
   }
   if (state != THREAD_RUNNING)
      fprintf(file, ";[%s]", thread_state_names[state]);
   fprintf(file, " %.0f\n", time_ns / 1000);
}

static int
compare_keys(const void *a, const void *b)
{
   return (a > b) - (a < b);
}

void
write_folded(FILE *file, const struct analysis *analysis)
{
   const struct stacks *stacks = &analysis->profile->stacks;
   g_autoptr(GHashTable) leading_threads = g_hash_table_new(NULL, NULL);
   g_hash_table_add(leading_threads, GINT_TO_POINTER(analysis->host_thread));
   frames_read(analysis->profile, false, analysis->range, note_frame_thread,
               leading_threads);

   FOR_EACH(const struct thread, thread, stacks->threads) {
      g_autoptr(GHashTable) times_ns =
         g_hash_table_new_full(NULL, NULL, NULL, g_free);
      struct folding folding = {
         g_hash_table_contains(leading_threads, GINT_TO_POINTER(thread->id)),
         times_ns};
      stacks_read(stacks, thread_index, analysis->period.from_ns,
                  analysis->period.to_ns, add_sample, &folding);

      g_autoptr(GList) keys =
         g_list_sort(g_hash_table_get_keys(times_ns), compare_keys);
      for (const GList *key = keys; key; key = key->next) {
         const double *time_ns = g_hash_table_lookup(times_ns, key->data);
         if (*time_ns >= 1000)
            put_line(file, stacks, thread, GPOINTER_TO_SIZE(key->data),
                     *time_ns);
      }
   }
}

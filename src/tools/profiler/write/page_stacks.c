/* SPDX-License-Identifier: MIT */

#include "page_stacks.h"

#include "column_writer.h"
#include "profiler/analysis/cause.h"

#define COLUMNS 5

static void
set_number(struct column_writer *writer, const char *name, double number)
{
   column_writer_set(writer, NULL, name, (struct cell){NULL, number});
}

static void
set_index(struct column_writer *writer, const char *name, int64_t index)
{
   set_number(writer, name, index == NONE ? NAN : (double)index);
}

static void
set_text(struct column_writer *writer, const char *name, const char *text)
{
   column_writer_set(writer, NULL, name, (struct cell){text, NAN});
}

static void
put_functions(FILE *file, const struct stacks *stacks)
{
   struct column_writer *writer = column_writer_new(file, "functions", COLUMNS);
   FOR_EACH(const struct function, function, stacks->functions) {
      set_text(writer, "name", function->name);
      set_text(writer, "module", function_module(stacks, function)->name);
      set_text(writer, "file", function->file);
      set_index(writer, "line", function->line);
      column_writer_end_row(writer);
   }
   column_writer_finish(writer);
}

/* Adds the call stacks to the HTML report's data. Each entry says whether its
 * innermost function belongs to the program, a driver or another library, and
 * which of the program's functions its CPU time counts for, so that the
 * report's JavaScript need not work out either.
 */
static void
put_tree(FILE *file, const struct code_map *map)
{
   struct column_writer *writer = column_writer_new(file, "stacks", COLUMNS);
   FOR_EACH(const struct stack, stack, map->stacks->tree) {
      const struct stack_facts *facts = code_map_facts(map, stack_index);
      set_index(writer, "function", stack->function);
      set_index(writer, "caller", stack->caller);
      set_index(writer, "charged_to",
                counts_for_function(facts) ? code_map_function(map, stack_index)
                                           : NONE);
      set_index(writer, "unnamed", is_unnamed(facts));
      set_text(writer, "owner",
               facts->responsible == stack_index ? "program"
               : facts->is_in_driver             ? "driver"
                                                 : "library");
      column_writer_end_row(writer);
   }
   column_writer_finish(writer);
}

struct sample_table {
   struct column_writer *writer;
   int64_t length;
};

static void
put_sample(const struct sample *sample, void *data)
{
   struct sample_table *table = data;
   const double start_ns = round(sample->start_ns);
   set_number(table->writer, "start_ns", start_ns);
   set_number(table->writer, "time_ns",
              round(sample->start_ns + sample->duration_ns) - start_ns);
   set_index(table->writer, "state", sample->state);
   set_index(table->writer, "stack", sample->stack);
   set_index(table->writer, "count", sample->count);
   column_writer_end_row(table->writer);
   table->length++;
}

void
page_put_stacks(FILE *file, const struct analysis *analysis)
{
   const struct stacks *stacks = &analysis->profile->stacks;
   put_functions(file, stacks);
   put_tree(file, &analysis->evidence.map);

   struct sample_table table = {column_writer_new(file, "samples", COLUMNS)};
   json_t *threads = json_array(), *states = json_array();
   FOR_EACH(const struct thread, thread, stacks->threads) {
      const int64_t first = table.length;
      stacks_read(stacks, thread_index, analysis->period.from_ns,
                  analysis->period.to_ns, put_sample, &table);
      if (table.length > first)
         json_array_append_new(
            threads, json_pack("{sI ss sI sI}", "id", (json_int_t)thread->id,
                               "name", thread->name, "first", (json_int_t)first,
                               "end", (json_int_t)table.length));
   }
   column_writer_finish(table.writer);

   for (unsigned state = 0; state < THREAD_STATE_COUNT; state++)
      json_array_append_new(states, json_string(thread_state_names[state]));
   page_put_json(file, "sampling",
                 json_pack("{so so si}", "threads", threads, "states", states,
                           "usual_frames", RECENT_FRAMES));
}

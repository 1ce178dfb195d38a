/* SPDX-License-Identifier: MIT */

#include "function_changes.h"

#include "change.h"

/* A change in a function's time is listed only if it is more than this many
 * times its standard error. The time is estimated from stack samples, so a
 * smaller change could be chance. */
#define LEAST_STANDARD_ERRORS 2

struct adding {
   const struct code_map *map;
   int64_t first_frame;
   struct period period;
   bool *is_render_thread; /* indexed by thread */
   /* How long each function ran ([function][0]) and waited ([function][1]). */
   double (*time_ns)[2];
};

static void
note_render_thread(struct adding *adding, int64_t id, double time_ns)
{
   const int64_t thread = stacks_find_thread(adding->map->stacks, id, time_ns);
   if (thread != NONE)
      adding->is_render_thread[thread] = true;
}

static void
add_frame(struct frame *frame, void *data)
{
   struct adding *adding = data;
   if (frame->row.frame < adding->first_frame)
      return;
   period_add_frame(&adding->period, frame);
   note_render_thread(adding, frame->row.thread, frame->row.start_ns);
}

/* Adds a stack sample's time to its function. A wait counts only on a render
 * thread and outside the driver: other threads mostly wait because they have
 * nothing to do, and a wait inside the driver is the GPU's time. */
static void
add_sample(const struct sample *sample, void *data)
{
   struct adding *adding = data;
   const struct stack_facts *facts = code_map_facts(adding->map, sample->stack);
   const bool waits =
      (sample->state == THREAD_WAITING || sample->state == THREAD_IO) &&
      adding->is_render_thread[sample->thread] && !facts->is_in_driver;
   if (counts_for_function(facts) && (waits || sample->state == THREAD_RUNNING))
      adding->time_ns[code_map_function(adding->map, sample->stack)][waits] +=
         sample->duration_ns;
}

/* Returns the name under which a function's running or waiting time is listed.
 * The same text identifies the function before and after a change, so it leaves
 * out the executable or library, whose file name may differ between the two
 * builds. */
static const char *
label_of(const char *name, bool waits)
{
   return waits ? text_printf("%s (waiting)", name) : name;
}

static struct part
part_of(const struct stacks *stacks, const struct function *function,
        bool waits)
{
   struct part part = part_blank(label_of(function->name, waits), NONE, NONE);
   part.function = *function;
   part.module = *function_module(stacks, function);
   part.waits = waits;
   return part;
}

void
functions_add(struct parts *functions, const struct analysis *analysis)
{
   const struct stacks *stacks = &analysis->profile->stacks;
   if (!stacks->tree->len)
      return;

   /* Frame 0 holds the start-up, so it counts only if it is the only frame. */
   struct adding adding = {
      .map = &analysis->evidence.map,
      .first_frame = analysis->frames.count > 1,
      .period = analysis->frames.count ? NO_PERIOD : analysis->period,
      .is_render_thread = g_new0(bool, stacks->threads->len),
      .time_ns = g_malloc0_n(stacks->functions->len, sizeof(*adding.time_ns)),
   };
   frames_read(analysis->profile, false, analysis->range, add_frame, &adding);
   if (!analysis->frames.count)
      note_render_thread(&adding, analysis->host_thread, 0);
   if (adding.period.from_ns < adding.period.to_ns)
      stacks_read(stacks, NONE, adding.period.from_ns, adding.period.to_ns,
                  add_sample, &adding);

   /* A function's time is estimated as its number of stack samples times the
    * sampling interval. The variance of such a number is at most the number
    * itself, so the variance of the time is estimated below as the time
    * multiplied by the interval, scaled to one frame. */
   const double frames = (double)MAX(adding.period.frame_count, 1);
   FOR_EACH(const struct function, function, stacks->functions) {
      for (unsigned waits = 0; waits < 2; waits++) {
         const double mean_ns = adding.time_ns[function_index][waits] / frames;
         if (mean_ns > 0)
            parts_add_cost(functions, NULL, part_of(stacks, function, waits),
                           mean_ns)
               ->variance += mean_ns * stacks->interval_ns / frames;
      }
   }
   functions->run_count++;
   g_free(adding.is_render_thread);
   g_free(adding.time_ns);
}

/* `own` and `other` hold the functions' times in the two compared programs.
 * This copies `own` into `merged`. A function without a symbol is named after
 * its offset in its executable or library, and cannot be found by that name in
 * a different build. So all such functions of one file are combined into one
 * entry, unless `other` has the same build of that file. */
static void
merge_unnamed(struct parts *merged, const struct parts *own,
              const struct parts *other)
{
   /* text_printf() returns the same address for equal texts, so addresses can
    * serve as keys. */
   g_autoptr(GHashTable) other_builds = g_hash_table_new(NULL, NULL);
   FOR_EACH(const struct part, part, other->items) {
      if (part->module.build_id)
         g_hash_table_add(other_builds,
                          (char *)text_printf("%s %s", part->module.name,
                                              part->module.build_id));
   }

   FOR_EACH(const struct part, part, own->items) {
      const struct module *module = &part->module;
      struct part blank = *part;
      blank.cost = blank.variance = 0;
      if (!part->function.has_symbol &&
          !g_hash_table_contains(
             other_builds,
             text_printf("%s %s", module->name, module->build_id ?: ""))) {
         blank.function.name =
            text_printf("functions without symbols in %s",
                        module->is_executable ? "the program" : module->name);
         blank.label = label_of(blank.function.name, part->waits);
      }
      parts_add_cost(merged, NULL, blank, part->cost)->variance +=
         part->variance;
   }
   merged->run_count = own->run_count;
}

static double
variance_of_mean(const struct part *part, const struct parts *side)
{
   return part ? part->variance / pow(side->run_count, 2) : 0;
}

GPtrArray *
function_changes(const struct parts *before, const struct parts *after,
                 GPtrArray *pool)
{
   struct parts merged[2];
   parts_init(&merged[BEFORE], pool);
   parts_init(&merged[AFTER], pool);
   merge_unnamed(&merged[BEFORE], before, after);
   merge_unnamed(&merged[AFTER], after, before);
   const GPtrArray *matches =
      largest_changes(&merged[BEFORE], &merged[AFTER], PART_FUNCTION, pool);
   parts_clear(&merged[BEFORE]);
   parts_clear(&merged[AFTER]);

   GPtrArray *changes = list_new(pool, NULL);
   for (int sign = 1; sign >= -1; sign -= 2) {
      FOR_EACH(struct match, match, matches) {
         const double error_ns =
            sqrt(variance_of_mean(match->parts[BEFORE], before) +
                 variance_of_mean(match->parts[AFTER], after));
         if (sign * (match->costs[AFTER] - match->costs[BEFORE]) >
             LEAST_STANDARD_ERRORS * error_ns)
            g_ptr_array_add(changes, match);
      }
   }
   return changes;
}

/* SPDX-License-Identifier: MIT */

#include "side.h"

#include "function_changes.h"

/* The status that the driver gives a measurement whose work was lost in a GPU
 * reset. */
#define STATUS_GPU_RESET "gpu reset"

void
side_init(struct side *side)
{
   GPtrArray *pool = pool_new();
   *side = (struct side){
      .pool = pool,
      .sources = list_new(pool, NULL),
      .runs = list_new(pool, run_free),
      .command = list_new(pool, NULL),
      .device = "",
      .problems = list_new(pool, NULL),
      .doubts = list_new(pool, NULL),
      .unlike = list_new(pool, NULL),
   };
   for (unsigned kind = 0; kind < PART_KIND_COUNT; kind++)
      parts_init(&side->parts[kind], pool);
}

void
side_clear(struct side *side)
{
   for (unsigned kind = 0; kind < PART_KIND_COUNT; kind++)
      parts_clear(&side->parts[kind]);
   g_ptr_array_unref(side->pool);
}

void
sentence_add(GPtrArray *sentences, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   g_autofree char *text = g_strdup_vprintf(format, arguments);
   va_end(arguments);

   /* text_printable() returns the same address for equal texts, so a search by
    * address finds a duplicate. */
   const char *sentence = text_printable(text);
   if (!g_ptr_array_find(sentences, sentence, NULL))
      g_ptr_array_add(sentences, (char *)sentence);
}

static void
describe_by(struct side *side, const struct profile *profile)
{
   const struct metric *cost = cost_metric(profile);
   const struct api *queue_api = profile->queue_columns.api;
   g_ptr_array_extend(side->command, profile->command, NULL, NULL);
   side->device = profile->first.device;
   side->queue_api_name = queue_api ? queue_api->name : NULL;
   side->is_simulated = profile->is_simulated;
   side->level = profile->options.level;
   side->cost =
      (struct metric){text_keep(cost->symbol), .unit = text_keep(cost->unit),
                      .origin = cost->origin};
}

static void
note_problems(struct side *side, const struct profile *profile,
              const char *source)
{
   FOR_EACH(const char, problem, profile->problems) {
      sentence_add(side->problems, "%s", problem);
      sentence_add(side->doubts, "%s is incomplete: %s", source, problem);
   }
   if (profile->problems->len)
      return;
   if (profile->exit_status > 0 || profile->signal > 0)
      sentence_add(side->doubts, "%s is incomplete: the program failed",
                   source);
   else if (profile->lost_rows > 0 || profile->unread_rows)
      sentence_add(side->doubts, "%s is incomplete: rows were lost", source);
}

static void
note_faults_of_run(struct side *side, const struct run *run)
{
   if (!run->figures->len)
      sentence_add(side->doubts, "%s has a run without frames", run->source);
   if (run->untimed_status)
      sentence_add(side->doubts,
                   "%s is incomplete: it has commands with the status '%s'",
                   run->source, run->untimed_status);
   FOR_EACH(const struct flag, flag, run->flagged_frames) {
      if (g_str_equal(flag->status, STATUS_GPU_RESET))
         sentence_add(side->doubts,
                      "%s met a GPU reset, so some of its work never ran. Find "
                      "the hang in the kernel's log, and measure again",
                      run->source);
      else if (g_str_equal(flag->status, STATUS_INCOMPLETE))
         sentence_add(side->doubts, "%s is incomplete: rows were lost",
                      run->source);
   }
}

static void
add_parts(struct side *side, const struct analysis *analysis)
{
   parts_add(side->parts, analysis, side->pool);
   functions_add(&side->parts[PART_FUNCTION], analysis);
}

void
side_add_parts(struct side *side, const struct analysis *analysis)
{
   side->has_runs_for_parts = true;
   add_parts(side, analysis);
}

void
side_add(struct side *side, const struct analysis *analysis, const char *source)
{
   const struct profile *profile = analysis->profile;
   const unsigned first = side->runs->len;
   if (!first)
      describe_by(side, profile);
   else if (!g_str_equal(profile->first.device, side->device) ||
            profile->options.level != side->level)
      sentence_add(
         side->unlike,
         "%s and %s differ in their device or in --per. Measure all runs alike",
         (char *)side->sources->pdata[0], source);
   if (!g_ptr_array_find(side->sources, source, NULL))
      g_ptr_array_add(side->sources, (char *)source);
   side->is_paced |= analysis->verdict.cause == CAUSE_IDLE;

   note_problems(side, profile, source);
   runs_add(side->runs, analysis, source, side->pool);
   const unsigned added = side->runs->len - first;
   side->has_repeats |= added > 1;
   side->has_runs_left_out |= added < profile->run_count;
   for (unsigned i = first; i < side->runs->len; i++)
      note_faults_of_run(side, side->runs->pdata[i]);

   if (g_str_equal(cost_metric(profile)->symbol, side->cost.symbol))
      add_parts(side, analysis);
   parts_add_causes(&side->parts[PART_CAUSE], analysis);
   struct run *run = side->runs->pdata[first];
   run->unreported_programs = parts_list_compiled(
      run->compiled, &side->parts[PART_PROGRAM], analysis, side->pool);
}

const char *
side_name(const struct side *side)
{
   if (side->name)
      return side->name;
   const char *first = side->sources->pdata[0];
   return side->sources->len == 1
             ? first
             : text_printf("%s (and %u more)", first, side->sources->len - 1);
}

/* SPDX-License-Identifier: MIT */

#include "comparability.h"

#include <inttypes.h>

#include "common/format.h"

/* Two runs that each last for a set time count as the same work if their
 * durations differ by less than this share. */
#define DURATION_SLACK 0.1

static bool
same_command(const struct side *a, const struct side *b)
{
   bool is_same = a->command->len == b->command->len;
   for (unsigned i = 0; is_same && i < a->command->len; i++)
      is_same = a->command->pdata[i] == b->command->pdata[i];
   return is_same;
}

/* Reports differences in the command, the device or the option --per between
 * the runs before and after a change. If times or compiled shaders are judged,
 * a different device or --per adds a sentence to `doubts`, which keeps the
 * comparison from passing. Otherwise it adds only a warning to `remarks`,
 * because a count, such as of vertices, means the same on any device. A
 * different command is always only a warning. */
static void
check_setting(const struct scene *scene, GPtrArray *doubts, GPtrArray *remarks)
{
   const struct side *before = &scene->sides[BEFORE];
   const struct side *after = &scene->sides[AFTER];
   GPtrArray *list = remarks;
   FOR_EACH(const struct outcome, outcome, scene->outcomes) {
      if (outcome->is_judged &&
          (outcome->figure.metric.origin != ORIGIN_COUNTED ||
           outcome->figure.kind == FIGURE_OF_SHADERS))
         list = doubts;
   }

   const char *both =
      text_printf("%s and %s", (char *)before->sources->pdata[0],
                  (char *)after->sources->pdata[0]);
   if (!before->name && !same_command(before, after))
      sentence_add(
         remarks,
         "%s ran different commands, so check that they are of the same scene",
         both);
   if (!g_str_equal(before->device, after->device) ||
       before->is_simulated != after->is_simulated)
      sentence_add(
         list,
         "%s were measured on different devices. Measure both on one device",
         both);
   if (before->level != after->level)
      sentence_add(list,
                   "%s were measured with different values of --per. Use the "
                   "same for both",
                   both);
   for (unsigned side = BEFORE; side <= AFTER; side++) {
      FOR_EACH(const char, sentence, scene->sides[side].unlike)
         sentence_add(list, "%s", sentence);
   }
}

/* Whether the workload runs for a set time, and not for a set number of frames.
 * That is assumed if the measuring was limited by time, or if even the runs
 * before the change have different numbers of frames. */
static bool
lasts_a_set_time(const struct side *before)
{
   FOR_EACH(const struct run, run, before->runs) {
      if (run->is_timed_capture ||
          run->frame_count != side_run(before, 0)->frame_count)
         return true;
   }
   return false;
}

static bool
did_same_work(const struct run *before, const struct run *after, bool is_timed)
{
   return before->frame_count == after->frame_count ||
          (is_timed && fabs(after->duration_ns - before->duration_ns) <
                          DURATION_SLACK * before->duration_ns);
}

static void
check_frames(const struct scene *scene, GPtrArray *doubts)
{
   const GPtrArray *before = scene->sides[BEFORE].runs;
   const GPtrArray *after = scene->sides[AFTER].runs;
   const bool is_timed = lasts_a_set_time(&scene->sides[BEFORE]);
   const size_t count = MAX(before->len, after->len);
   for (size_t i = 0; i < count; i++) {
      const struct run *old = before->pdata[i * before->len / count];
      const struct run *new = after->pdata[i * after->len / count];
      if (did_same_work(old, new, is_timed))
         continue;
      sentence_add(
         doubts,
         "the runs did different work: %s has %s in %s, and %s has %" PRId64
         " in %s. If neither "
         "ended early, choose the same frames of both with --frames",
         old->source, format_plural(old->frame_count, "frame", "frames").text,
         format_value(old->duration_ns, "ns").text, new->source,
         new->frame_count, format_value(new->duration_ns, "ns").text);
      return;
   }
}

/* `symbol` names the summed time of some compute kernels or transfers. If that
 * sum covers fewer commands after the change, this adds a sentence to `doubts`,
 * which keeps the comparison from passing: a program that ends early would seem
 * faster. A drop in the number of commands is tolerated if it is no larger than
 * the variation among the runs before the change. */
static void
check_launches(const struct scene *scene, const char *symbol, GPtrArray *doubts)
{
   int64_t least[2] = {INT64_MAX, INT64_MAX}, most[2] = {0, 0};
   for (unsigned side = BEFORE; side <= AFTER; side++) {
      FOR_EACH(const struct run, run, scene->sides[side].runs) {
         const struct figure *figure = run_figure(run, symbol);
         least[side] = MIN(least[side], figure ? figure->command_count : 0);
         most[side] = MAX(most[side], figure ? figure->command_count : 0);
      }
   }
   if (least[AFTER] < least[BEFORE] - (most[BEFORE] - least[BEFORE]))
      sentence_add(doubts,
                   "the runs did different work: '%s' has %" PRId64
                   " commands before the change, and only %" PRId64
                   " after it. Check that the program did not end early",
                   symbol, least[BEFORE], least[AFTER]);
}

static void
check_statistics(const struct side *side, GPtrArray *doubts)
{
   bool has_any = false;
   FOR_EACH(const struct run, run, side->runs) {
      has_any |= run->compiled->len > 0;
      if (run->compiled->len && run->unreported_programs)
         sentence_add(
            doubts,
            "%s drew with %u shader programs for which the compiler "
            "gave no statistics, so a regression in those would be missed",
            run->source, run->unreported_programs);
   }
   if (!has_any)
      sentence_add(doubts, "%s has no statistics of compiled shaders. %s",
                   (char *)side->sources->pdata[0],
                   side->is_simulated
                      ? "Check that its shaders compile"
                      : "Intel's drivers give those, also without a GPU: "
                        "measure with --simulate skl");
}

/* Warns of each shader program that has a shader before the change and lacks it
 * afterwards. The profile does not say whether the shader was removed or no
 * longer compiles. */
static void
note_lost_shaders(const struct scene *scene, GPtrArray *remarks)
{
   FOR_EACH(const struct shader_change, shader, scene->shaders.items) {
      if (isnan(shader->values[AFTER][0]) && !shader->is_other_width)
         sentence_add(remarks,
                      "%s is gone. Unless it was removed, check that its "
                      "shaders still compile",
                      part_name(shader->program, PART_PROGRAM));
   }
}

static void
note_statuses(const struct side *side, GPtrArray *remarks)
{
   FOR_EACH(const struct run, run, side->runs) {
      FOR_EACH(const struct flag, flag, run->flagged_frames)
         sentence_add(remarks, "%s has %s with the status '%s'", run->source,
                      format_plural(flag->count, "frame", "frames").text,
                      flag->status);
   }
}

void
comparability_check(const struct scene *scene, GPtrArray *doubts,
                    GPtrArray *remarks)
{
   check_setting(scene, doubts, remarks);
   check_frames(scene, doubts);

   bool judges_shaders = false, judges_times = false;
   FOR_EACH(const struct outcome, outcome, scene->outcomes) {
      const struct figure *figure = &outcome->figure;
      if (!outcome->is_judged)
         continue;
      judges_shaders |= figure->kind == FIGURE_OF_SHADERS;
      judges_times |= outcome->criterion.noise != NOISE_NONE;
      if (figure->kind == FIGURE_OF_QUEUES && outcome->is_compared)
         check_launches(scene, figure->metric.symbol, doubts);
   }

   for (const struct side *side = scene->sides; side < scene->sides + 2;
        side++) {
      note_statuses(side, remarks);
      if (judges_shaders)
         check_statistics(side, doubts);
      if (judges_times && side->has_repeats)
         sentence_add(remarks,
                      "the runs of --repeat followed each other, so a drift of "
                      "the machine's speed looks like a change. 'crocus-perf "
                      "compare' runs the two sides alternately");
      if (side->has_runs_left_out)
         sentence_add(remarks,
                      "only the first run of --repeat is compared, because the "
                      "later runs store their kernels' times as totals, which "
                      "--frames cannot narrow. Leave out --frames to compare "
                      "all runs");
   }
   if (scene->sides[BEFORE].has_runs_for_parts)
      sentence_add(
         remarks,
         "the times of shader programs and passes come from separate runs, "
         "and include the large cost of measuring each draw");
   if (judges_shaders)
      note_lost_shaders(scene, remarks);
   if (judges_times && scene->sides[BEFORE].is_paced &&
       scene->sides[AFTER].is_paced)
      sentence_add(
         remarks,
         "the frames mostly wait for vsync or a frame limiter, so their "
         "times do not show added work on the CPU. To judge that work, "
         "turn the limit off");
}

/* SPDX-License-Identifier: MIT */

#include "shader_changes.h"

#include <inttypes.h>

#include "part_matching.h"

const char *const statistic_names[] = {"instructions", "spills", "fills", NULL};

static struct shader_change *
find_or_add(GPtrArray *changes, const struct match *match,
            const struct shader *shader)
{
   FOR_EACH(struct shader_change, change, changes) {
      if (change->stage == shader->stage &&
          change->simd_width == shader->simd_width)
         return change;
   }
   return list_add(changes, (struct shader_change){
                               match_part(match),
                               shader->stage,
                               shader->simd_width,
                               {{NAN, NAN, NAN}, {NAN, NAN, NAN}},
                            });
}

static bool
has_stage(const struct part *program, const char *stage)
{
   for (unsigned i = 0; program && i < program->shaders->len; i++) {
      if (((struct shader *)program->shaders->pdata[i])->stage == stage)
         return true;
   }
   return false;
}

/* Returns a struct shader_change for each stage and SIMD width of the matched
 * shader program. If a shader was compiled several times, each statistic takes
 * its largest value. */
static GPtrArray *
line_up_shaders(const struct match *match)
{
   GPtrArray *changes = g_ptr_array_new_with_free_func(g_free);
   for (unsigned side = BEFORE; side <= AFTER; side++) {
      if (!match->parts[side])
         continue;
      FOR_EACH(const struct shader, shader, match->parts[side]->shaders) {
         const int64_t counts[] = {shader->instructions, shader->spills,
                                   shader->fills};
         double *values = find_or_add(changes, match, shader)->values[side];
         for (unsigned i = 0; i < STATISTIC_COUNT; i++)
            values[i] = fmax(values[i], (double)MAX(counts[i], 0));
      }
   }
   FOR_EACH(struct shader_change, change, changes)
      change->is_other_width =
         isnan(change->values[BEFORE][0] + change->values[AFTER][0]) &&
         has_stage(match->parts[BEFORE], change->stage) &&
         has_stage(match->parts[AFTER], change->stage);
   return changes;
}

static struct change
judge(struct pair pair, double limit_percent)
{
   return change_judge(&pair, 1,
                       &(struct criterion){NOISE_NONE, limit_percent});
}

/* Adds one shader's statistics to the totals in `result`, and checks them
 * against the limits. A new shader has nothing to be compared with, so it
 * counts only in the totals.
 *
 * The compiler leaves out the wider SIMD variant of a shader that needs too
 * many registers. A variant that exists only before or only after the change is
 * not added to the totals. Otherwise a shader that got heavier and lost its
 * wider variant would lower the totals, and a shader that got lighter and
 * gained one would raise them. */
static void
add_shader(struct shader_changes *result, struct shader_change *change,
           const double *limits_percent)
{
   bool differs = false;
   for (unsigned i = 0; i < STATISTIC_COUNT; i++) {
      const double old = change->values[BEFORE][i];
      const double new = change->values[AFTER][i];
      differs |= old != new;
      if (!change->is_other_width) {
         result->totals[i].values[BEFORE] += fmax(old, 0);
         result->totals[i].values[AFTER] += fmax(new, 0);
      }
      const struct pair pair = {{old, new}};
      change->fails[i] =
         old < new &&judge(pair, limits_percent[i]).answer == ANSWER_FAIL;
      result->fails[i] |= change->fails[i];
   }
   if (differs)
      list_add(result->items, *change);
}

static bool
any_of(const bool flags[STATISTIC_COUNT])
{
   return flags[STATISTIC_INSTRUCTIONS] || flags[STATISTIC_SPILLS] ||
          flags[STATISTIC_FILLS];
}

static int
worst_first(const void *left, const void *right)
{
   const struct shader_change *changes[] = {
      *(struct shader_change *const *)left,
      *(struct shader_change *const *)right};
   double growths[2];
   for (unsigned i = 0; i < 2; i++)
      growths[i] = fmax(changes[i]->values[AFTER][STATISTIC_INSTRUCTIONS], 0) -
                   fmax(changes[i]->values[BEFORE][STATISTIC_INSTRUCTIONS], 0);
   const int by_failure = any_of(changes[1]->fails) - any_of(changes[0]->fails);
   return by_failure ? by_failure : compare_doubles(&growths[1], &growths[0]);
}

static struct shader_changes
compare_runs(const struct run *before, const struct run *after,
             const double *limits_percent, GPtrArray *pool)
{
   struct shader_changes result = {true, list_new(pool, g_free)};
   const GPtrArray *matches =
      parts_match(before->compiled, after->compiled, PART_PROGRAM, pool);
   FOR_EACH(const struct match, match, matches) {
      g_autoptr(GPtrArray) changes = line_up_shaders(match);
      FOR_EACH(struct shader_change, change, changes)
         add_shader(&result, change, limits_percent);
   }
   for (unsigned i = 0; i < STATISTIC_COUNT; i++) {
      result.changes[i] = judge(result.totals[i], limits_percent[i]);
      result.fails[i] |= result.changes[i].answer == ANSWER_FAIL;
   }
   g_ptr_array_sort(result.items, worst_first);
   return result;
}

/* Different runs of the same command can still compile different shaders. So
 * the runs that have compiler statistics are paired, one from before the change
 * with one from after it, until each run is in some pair. The result is that of
 * the first pair in which a statistic exceeds its limit, or of the first pair
 * if there is no such failure.
 */
struct shader_changes
shaders_compare(const struct side sides[2],
                const double limits_percent[STATISTIC_COUNT], GPtrArray *pool)
{
   GPtrArray *runs[2];
   for (unsigned side = BEFORE; side <= AFTER; side++) {
      runs[side] = list_new(pool, NULL);
      FOR_EACH(struct run, run, sides[side].runs) {
         if (run->compiled->len)
            g_ptr_array_add(runs[side], run);
      }
   }

   struct shader_changes result = {false, list_new(pool, NULL)};
   const size_t count = runs[BEFORE]->len && runs[AFTER]->len
                           ? MAX(runs[BEFORE]->len, runs[AFTER]->len)
                           : 0;
   for (size_t i = 0; i < count && !any_of(result.fails); i++) {
      const struct shader_changes of_pair =
         compare_runs(runs[BEFORE]->pdata[i * runs[BEFORE]->len / count],
                      runs[AFTER]->pdata[i * runs[AFTER]->len / count],
                      limits_percent, pool);
      if (!i || any_of(of_pair.fails))
         result = of_pair;
   }
   return result;
}

const char *
shader_change_name(const struct shader_change *change)
{
   return text_printf("%s (%s SIMD%" PRId64 ")",
                      part_name(change->program, PART_PROGRAM), change->stage,
                      change->simd_width);
}

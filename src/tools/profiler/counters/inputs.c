/* SPDX-License-Identifier: MIT */

#include "inputs.h"

#include <string.h>

#include "profiler/model/equation.h"
#include "common/cli.h"
#include "derived.h"

struct expansion {
   struct profile *profile;
   const struct crocus_perf_device *gpu;

   /* The configuration of the counter hardware in this execution of the
    * program, or NULL if its metrics need none.
    */
   const struct crocus_perf_set *set;

   unsigned round;
};

static bool
supplies_round(const struct crocus_perf_device *gpu,
               const struct crocus_perf_set *set, const GPtrArray *counters)
{
   for (unsigned i = 0; i < counters->len; i++) {
      if (!crocus_perf_equation(gpu, set, counters->pdata[i]))
         return false;
   }
   return true;
}

const struct crocus_perf_set *
inputs_set_for(const struct crocus_perf_device *gpu, const GPtrArray *metrics)
{
   g_autoptr(GPtrArray) counters = g_ptr_array_new();
   for (unsigned slot = 0; gpu && slot < metrics->len; slot++) {
      const struct crocus_perf_counter *counter =
         crocus_perf_find_counter(gpu, metric_at(metrics, slot)->symbol);
      if (counter && counter->needs_set)
         g_ptr_array_add(counters, (void *)counter);
   }

   const struct crocus_perf_set *set = NULL;
   for (size_t i = 0; counters->len && (set = crocus_perf_get_set(gpu, i)) &&
                      !supplies_round(gpu, set, counters);
        i++)
      continue;
   return set;
}

static struct expansion
expansion_in(struct profile *profile, const struct crocus_perf_device *gpu,
             unsigned round)
{
   const struct round *home = profile->rounds->pdata[round];
   return (struct expansion){profile, gpu, inputs_set_for(gpu, home->metrics),
                             round};
}

static int
find_input(const struct expansion *expansion, const char *symbol)
{
   const GPtrArray *inputs = expansion->profile->columns.inputs;
   for (unsigned i = 0; i < inputs->len; i++) {
      if (metric_at(inputs, i)->round == expansion->round &&
          strcmp(metric_at(inputs, i)->symbol, symbol) == 0)
         return (int)i;
   }
   return NONE;
}

/* A ratio is computed from plain counts, which are listed in columns::inputs.
 * Returns the index in that list of the counter "symbol", and adds the counter
 * if it is new. The program may be executed several times with different
 * counters. The counter is measured in the execution expansion->round, like the
 * ratio that needs it, so that both count the same work.
 */
static unsigned
input_for(const struct expansion *expansion, const char *symbol,
          const char *name, bool needs_set)
{
   const int known = find_input(expansion, symbol);
   if (known != NONE)
      return known;

   struct round *round = expansion->profile->rounds->pdata[expansion->round];
   const int slot = metrics_find(round->metrics, symbol);
   struct metric *input =
      list_add(expansion->profile->columns.inputs,
               (struct metric){
                  .symbol = text_keep(symbol),
                  .name = text_keep(name),
                  .is_additive = true,
                  .needs_set = needs_set,
                  .round = expansion->round,
                  .slot = slot == NONE ? round->metrics->len : (unsigned)slot,
               });
   if (slot == NONE)
      g_ptr_array_add(round->metrics, input);
   return expansion->profile->columns.inputs->len - 1;
}

static bool
append_device_value(const struct crocus_perf_device *gpu, const char *name,
                    GString *text)
{
   const struct crocus_perf_device_info *info = crocus_perf_device_info(gpu);
   const struct {
      const char *name;
      uint64_t value;
   } values[] = {
      {"$EuCoresTotalCount", info->eu_count},
      {"$VectorEngineTotalCount", info->eu_count},
      {"$EuSlicesTotalCount", info->slice_count},
      {"$SliceTotalCount", info->slice_count},
      {"$EuSubslicesTotalCount", info->subslice_count},
      {"$XeCoreTotalCount", info->subslice_count},
      {"$EuThreadsCount", info->threads_per_eu},
      {"$VectorEngineThreadsCount", info->threads_per_eu},
      {"$GpuTimestampFrequency", info->timestamp_hz},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(values); i++) {
      if (strcmp(name, values[i].name) == 0) {
         g_string_append_printf(text, " %" G_GUINT64_FORMAT, values[i].value);
         return true;
      }
   }
   return false;
}

/* Returns the counter that one of Intel's equations, split into words, names at
 * *words, or NULL if there is no such counter. The name is either one word,
 * "$Symbol", or three: "A 7 READ" means the raw counter A7. In the second case,
 * *words is advanced to the last of the three.
 */
static const struct crocus_perf_counter *
take_counter(const struct crocus_perf_device *gpu, char ***words)
{
   char **word = *words;
   if (word[0][0] == '$')
      return crocus_perf_find_counter(gpu, word[0] + 1);
   if (!word[1] || g_strcmp0(word[2], "READ") != 0)
      return NULL;

   *words += 2;
   g_autofree char *symbol = strcmp(word[0], "GPU_CLOCK") == 0
                                ? g_strdup("RawClock")
                                : g_strconcat(word[0], word[1], NULL);
   return crocus_perf_find_counter(gpu, symbol);
}

/* Appends a counter's equation to "text", rewritten so that it reads only
 * constants and additive counters (counts that can be summed over
 * measurements). An additive counter is written as "#N", where N is its index
 * in columns::inputs. Returns false if the equation cannot be rewritten in this
 * way. The recursion is shallow: Intel's equations nest at most three deep.
 */
static bool
expand(const struct expansion *expansion, /* NOLINT(misc-no-recursion) */
       const struct crocus_perf_counter *counter, GString *text)
{
   const char *equation =
      counter ? crocus_perf_equation(expansion->gpu, expansion->set, counter)
              : NULL;
   if (!equation)
      return false;
   if (counter->additive) {
      g_string_append_printf(text, " #%u",
                             input_for(expansion, counter->symbol,
                                       counter->name, counter->needs_set));
      return true;
   }

   g_auto(GStrv) words = g_regex_split_simple("\\s+", equation, 0, 0);
   for (char **word = words; *word; word++) {
      if (g_ascii_isdigit(**word) || equation_is_operator(*word))
         g_string_append_printf(text, " %s", *word);
      else if (**word && !append_device_value(expansion->gpu, *word, text) &&
               !expand(expansion, take_counter(expansion->gpu, &word), text))
         return false;
   }
   return true;
}

/* Returns the equation that computes a ratio from additive counters, which are
 * counts that can be summed over measurements. Returns NULL if the metric is
 * itself additive, or if libcrocus-perf has no usable equation for it.
 */
static struct equation *
equation_of_ratio(const struct expansion *expansion,
                  const struct metric *metric)
{
   g_autoptr(GString) text = g_string_new(NULL);
   if (!expansion->gpu || metric->is_additive ||
       !expand(expansion,
               crocus_perf_find_counter(expansion->gpu, metric->symbol),
               text) ||
       !strchr(text->str, '#'))
      return NULL;
   return equation_parse(g_strchug(text->str),
                         expansion->profile->columns.inputs->len);
}

/* Appends "operand", a counter that a user's expression reads, to the equation
 * "text". The operand is a ratio whose own equation is unknown, so its value
 * over several measurements cannot be computed from summed counts. Instead, its
 * mean weighted by gpu_time is used: sum(ratio * gpu_time) / sum(gpu_time).
 */
static void
append_weighted_mean(const struct expansion *expansion,
                     const struct metric *operand, GString *text)
{
   GPtrArray *inputs = expansion->profile->columns.inputs;
   const unsigned weight = input_for(expansion, "gpu_time", "gpu_time", false);
   const char *symbol = text_printf("%s * gpu_time", operand->symbol);
   if (find_input(expansion, symbol) == NONE) {
      list_add(inputs, (struct metric){
                          .symbol = text_keep(symbol),
                          .round = operand->round,
                          .slot = operand->slot,
                          .is_product = true,
                          .factor_slot = metric_at(inputs, weight)->slot,
                       });
   }
   g_string_append_printf(text, " #%d #%u NDIV", find_input(expansion, symbol),
                          weight);
}

static bool
can_measure(const struct expansion *expansion, const struct metric *operand)
{
   const struct crocus_perf_counter *counter =
      expansion->gpu ? crocus_perf_find_counter(expansion->gpu, operand->symbol)
                     : NULL;
   return !operand->needs_set ||
          (counter &&
           crocus_perf_equation(expansion->gpu, expansion->set, counter));
}

/* Appends one operand of a user-defined counter to its equation "text". The
 * program may run several times, with different counters. If possible, the
 * operand is measured in "home", the execution that was chosen for the user's
 * counter, so that all operands count the same work.
 */
static void
append_operand(const struct expansion *home, const struct metric *operand,
               GString *text)
{
   const struct expansion own =
      expansion_in(home->profile, home->gpu, operand->round);
   const struct expansion *chosen = can_measure(home, operand) ? home : &own;
   if (operand->is_additive) {
      g_string_append_printf(
         text, " @%u",
         input_for(chosen, operand->symbol, operand->name, operand->needs_set));
      return;
   }

   struct equation *ratio = equation_of_ratio(chosen, operand);
   if (ratio)
      g_string_append_printf(
         text, " %s%s", ratio->text,
         strcmp(operand->unit, "percent") == 0 ? " 0 FMAX 100 FMIN" : "");
   else
      append_weighted_mean(&own, operand, text);
   equation_free(ratio);
}

/* Builds the equation that computes a user-defined counter from measured
 * counts. If it gets too long, prints an error and returns false.
 */
static bool
add_derived(struct profile *profile, const struct crocus_perf_device *gpu,
            struct metric *derived)
{
   g_autoptr(GPtrArray) operands =
      derived_operands(derived, profile->columns.metrics);
   for (unsigned i = operands->len; i-- > 0;) {
      const struct metric *operand = metric_at(operands, i);
      if (operand->needs_set)
         derived->round = operand->round;
      if (metric_is_time(operand))
         derived->origin = ORIGIN_MEASURED;
      derived->needs_set |= operand->needs_set;
      derived->is_known_gap |= operand->is_known_gap;
   }

   const struct expansion home = expansion_in(profile, gpu, derived->round);
   g_autoptr(GString) text = g_string_new(NULL);
   for (unsigned i = 0; i < derived->words->len; i++) {
      const char *word = derived->words->pdata[i];
      if (word[0] == OPERAND_MARK)
         append_operand(
            &home, metric_at(operands, metrics_find(operands, word + 1)), text);
      else
         g_string_append_printf(text, " %s", word);
   }

   derived->equation =
      equation_parse(g_strchug(text->str), profile->columns.inputs->len);
   if (!derived->equation)
      cli_error("-c: with its counters' equations written out, '%s' has more "
                "than %d operands and operators; use fewer counters in it",
                derived->symbol, EQUATION_MAX_WORDS);
   return derived->equation != NULL;
}

bool
inputs_add(struct profile *profile, const struct crocus_perf_device *gpu)
{
   GPtrArray *columns = profile->columns.metrics;
   for (unsigned i = 0; gpu && i < profile->rounds->len; i++) {
      const struct expansion expansion = expansion_in(profile, gpu, i);
      FOR_EACH(struct metric, metric, columns) {
         if (metric->round == i && !metric->expression && !metric->is_hidden)
            metric->equation = equation_of_ratio(&expansion, metric);
      }
   }

   FOR_EACH(struct metric, metric, columns) {
      if (metric->expression && !add_derived(profile, gpu, metric))
         return false;
   }
   for (unsigned column = columns->len; column-- > 0;) {
      if (metric_at(columns, column)->is_hidden)
         g_ptr_array_add(profile->operands,
                         g_ptr_array_steal_index(columns, column));
   }
   return true;
}

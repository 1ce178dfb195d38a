/* SPDX-License-Identifier: MIT */

#include "inputs.h"

#include <string.h>

#include "analysis/equation.h"

struct expansion {
   struct profile *profile;
   const struct crocus_perf_device *gpu;
   const struct crocus_perf_set *set; /* NULL if the round needs none */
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

/* The driver takes the first set that supplies the whole selection. */
static const struct crocus_perf_set *
set_of_round(const struct crocus_perf_device *gpu, const struct round *round)
{
   g_autoptr(GPtrArray) counters = g_ptr_array_new();
   for (unsigned slot = 0; slot < round->metrics->len; slot++) {
      const struct crocus_perf_counter *counter =
         crocus_perf_find_counter(gpu, metric_at(round->metrics, slot)->symbol);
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

/* An input is measured in its ratio's round, so that both see the same work. */
static unsigned
input_for(const struct expansion *expansion,
          const struct crocus_perf_counter *counter)
{
   GPtrArray *inputs = expansion->profile->inputs;
   for (unsigned i = 0; i < inputs->len; i++) {
      if (metric_at(inputs, i)->round == expansion->round &&
          strcmp(metric_at(inputs, i)->symbol, counter->symbol) == 0)
         return i;
   }

   struct round *round = expansion->profile->rounds->pdata[expansion->round];
   const int slot = metrics_find(round->metrics, counter->symbol);
   struct metric *input = g_new(struct metric, 1);
   *input = (struct metric){
      .symbol = g_strdup(counter->symbol),
      .name = g_strdup(counter->name),
      .is_additive = true,
      .needs_set = counter->needs_set,
      .round = expansion->round,
      .slot = slot == NO_COLUMN ? round->metrics->len : (unsigned)slot,
   };
   if (slot == NO_COLUMN)
      g_ptr_array_add(round->metrics, input);
   g_ptr_array_add(inputs, input);
   return inputs->len - 1;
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

/* The counter that the words from here on stand for, or NULL. "A 7 READ" is the
 * raw counter A7.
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

/* Appends a counter's equation in terms of counters that add up. Intel's
 * equations refer to each other three deep at most. False if it reads anything
 * else.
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
      g_string_append_printf(text, " #%u", input_for(expansion, counter));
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

void
inputs_add(struct profile *profile, const struct crocus_perf_device *gpu)
{
   for (unsigned i = 0; i < profile->rounds->len; i++) {
      const struct round *round = profile->rounds->pdata[i];
      const struct expansion expansion = {profile, gpu,
                                          set_of_round(gpu, round), i};
      for (unsigned column = 0; column < profile->metrics->len; column++) {
         struct metric *metric = metric_at(profile->metrics, column);
         if (metric->round != i || metric->is_additive)
            continue;

         g_autoptr(GString) text = g_string_new(NULL);
         if (expand(&expansion, crocus_perf_find_counter(gpu, metric->symbol),
                    text))
            metric->equation =
               equation_parse(g_strchug(text->str), profile->inputs->len);
      }
   }
}

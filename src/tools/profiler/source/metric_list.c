/* SPDX-License-Identifier: MIT */

#include "metric_list.h"

#include "profiler/analysis/equation.h"
#include "profiler/analysis/totals.h"
#include "profiler/json_values.h"

static json_t *
describe_metric(const GPtrArray *metrics, const struct metric *metric)
{
   json_t *providers = json_array();
   for (unsigned i = SPOOL_PROVIDER_NONE + 1; i < SPOOL_PROVIDER_COUNT; i++) {
      if (metric->providers & (1u << i))
         json_array_append_new(providers, json_string(provider_names[i]));
   }
   const int weight = metric->weight_column;
   return json_pack(
      "{so so so so sb so si ss ss sb ss? ss? ss?}", "name",
      json_from_text(metric->symbol), "display_name",
      json_from_text(metric->name), "unit", json_from_text(metric->unit),
      "description", json_from_text(metric->description), "additive",
      metric->is_additive, "providers", providers, "replay_pass", metric->round,
      "origin", origin_names[metric->origin], "group",
      metric->group ? metric->group : "", "raw", metric->is_raw, "equation",
      metric->equation ? equation_text(metric->equation) : NULL, "weight",
      weight == NO_COLUMN ? NULL : metric_at(metrics, weight)->symbol,
      "expression", metric->expression);
}

json_t *
metric_list_describe(const struct profile *profile)
{
   json_t *metrics = json_array(), *inputs = json_array();
   for (unsigned i = 0; i < profile->metrics->len; i++)
      json_array_append_new(
         metrics,
         describe_metric(profile->metrics, metric_at(profile->metrics, i)));
   for (unsigned i = 0; i < profile->inputs->len; i++)
      json_array_append_new(inputs,
                            json_string(metric_at(profile->inputs, i)->symbol));
   return json_pack("{so so}", "metrics", metrics, "inputs", inputs);
}

static uint32_t
read_providers(const json_t *list)
{
   uint32_t providers = 0;
   for (size_t i = 0; i < json_array_size(list); i++) {
      const int provider =
         name_index(provider_names, SPOOL_PROVIDER_COUNT,
                    json_string_value(json_array_get(list, i)));
      providers |= provider < 0 ? 0 : 1u << provider;
   }
   return providers;
}

static bool
read_metric(struct profile *profile, json_t *object)
{
   const char *symbol, *name, *unit;
   int is_additive;
   if (json_unpack(object, "{ss ss ss sb}", "name", &symbol, "display_name",
                   &name, "unit", &unit, "additive", &is_additive) != 0)
      return false;

   struct metric *metric = g_new(struct metric, 1);
   *metric = (struct metric){
      .symbol = g_strdup(symbol),
      .name = g_strdup(name),
      .unit = g_strdup(unit),
      .description = g_strdup(member_text(object, "description")),
      .group = g_strdup(member_text(object, "group")),
      .expression =
         g_strdup(json_string_value(json_object_get(object, "expression"))),
      .is_additive = is_additive,
      .is_raw = json_is_true(json_object_get(object, "raw")),
      .round = member_index(object, "replay_pass", 0),
      .providers = read_providers(json_object_get(object, "providers")),
   };
   g_ptr_array_add(profile->metrics, metric);

   const int origin =
      name_index(origin_names, ORIGIN_COUNT, member_text(object, "origin"));
   metric->origin = origin < 0 ? metric_origin(metric, profile->is_simulated)
                               : (enum origin)origin;

   const char *equation = member_text(object, "equation");
   if (equation[0])
      metric->equation = equation_parse(equation, profile->inputs->len);
   if (metric->expression)
      return metric->equation != NULL;
   return !equation[0] ||
          (metric->equation && equation_read_count(metric->equation));
}

bool
metric_list_read(struct profile *profile, const json_t *object)
{
   const json_t *inputs = json_object_get(object, "inputs");
   for (size_t i = 0; i < json_array_size(inputs); i++) {
      const char *symbol = json_string_value(json_array_get(inputs, i));
      if (!symbol)
         return false;
      struct metric *input = g_new0(struct metric, 1);
      input->symbol = g_strdup(symbol);
      g_ptr_array_add(profile->inputs, input);
   }

   const json_t *metrics = json_object_get(object, "metrics");
   for (size_t i = 0; i < json_array_size(metrics); i++) {
      if (!read_metric(profile, json_array_get(metrics, i)))
         return false;
   }
   totals_choose_weights(profile->metrics);
   return profile->metrics->len > 0;
}

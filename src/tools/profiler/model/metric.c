/* SPDX-License-Identifier: MIT */

#include "metric.h"

#include <string.h>

#include "common/format.h"

const char *const origin_names[] = {"counted", "measured", "modelled",
                                    "unverified", NULL};

const char *const provider_names[SPOOL_PROVIDER_COUNT + 1] = {
   [SPOOL_PROVIDER_NONE] = "",
   [SPOOL_PROVIDER_COUNTERS] = "counters",
   [SPOOL_PROVIDER_TIMER] = "timer query",
   [SPOOL_PROVIDER_STATISTICS] = "statistics query",
   [SPOOL_PROVIDER_CALLS] = "draw arguments",
   [SPOOL_PROVIDER_CPU] = "CPU clock",
   [SPOOL_PROVIDER_INTEL_QUERY] = "intel query",
   [SPOOL_PROVIDER_AMD_MONITOR] = "amd monitor",
};

static const char *const known_symbols[KNOWN_COUNT] = {
   [KNOWN_VERTICES] = "vertices",
   [KNOWN_FRAGMENTS] = "fragments",
   [KNOWN_CPU_TIME] = "cpu_time",
   [KNOWN_QUEUE_TIME] = "queue_time",
   [KNOWN_BYTES] = "bytes",
   [KNOWN_GPU_TIME] = "gpu_time",
   [KNOWN_PRIMITIVES] = "primitives",
   [KNOWN_SUBMIT_TIME] = "submit_time",
   [KNOWN_WAIT_TIME] = "wait_time",
   [KNOWN_PROFILER_TIME] = "profiler_time",
   [KNOWN_RATE] = "bytes_per_second",
   [KNOWN_WORK_ITEMS] = "work_items",
   [KNOWN_LOCAL_MEMORY] = "local_memory",
   [KNOWN_PRIVATE_MEMORY] = "private_memory",
   [KNOWN_MAX_WORK_GROUP] = "max_work_group",
   [KNOWN_PREFERRED_MULTIPLE] = "preferred_multiple",
   [KNOWN_VERTEX_CYCLES] = "vertex_cycles",
   [KNOWN_FRAGMENT_CYCLES] = "fragment_cycles",
   [KNOWN_READ_BYTES] = "memory_read_bytes",
   [KNOWN_WRITE_BYTES] = "memory_write_bytes",
   [KNOWN_SAMPLERS_BUSY] = "SamplersBusy",
   [KNOWN_SAMPLER_BOTTLENECK] = "SamplerBottleneck",
};

void
metric_free(void *data)
{
   struct metric *metric = data;
   if (metric->words)
      g_ptr_array_unref(metric->words);
   equation_free(metric->equation);
   g_free(metric);
}

int
metrics_find(const GPtrArray *metrics, const char *symbol)
{
   for (unsigned column = 0; column < metrics->len; column++) {
      if (strcmp(metric_at(metrics, column)->symbol, symbol) == 0)
         return (int)column;
   }
   return NONE;
}

const char *
metrics_join(const GPtrArray *metrics, unsigned most)
{
   g_autoptr(GString) list = g_string_new(NULL);
   for (unsigned i = 0; i < MIN(metrics->len, most); i++)
      g_string_append_printf(list, "%s%s", i ? ", " : "",
                             metric_at(metrics, i)->symbol);
   if (metrics->len > most)
      g_string_append_printf(list, " and %u more", metrics->len - most);
   return text_keep(list->str);
}

bool
metric_is_time(const struct metric *metric)
{
   return g_strcmp0(metric->unit, "ns") == 0 ||
          g_strcmp0(metric->unit, "us") == 0;
}

/* The counters that our simulated GPU really counts, from the commands that it
 * receives. It makes up the values of all other counters.
 */
static const char *const counted_when_simulated[] = {
   "vertices",     "primitives",   "vertices_per_primitive",
   "IaVertices",   "IaPrimitives", "CsInvocations",
   "ResultStatus", "SpanCount",    NULL,
};

enum origin
metric_origin(const struct metric *metric, bool is_simulated)
{
   const uint32_t foreign =
      1u << SPOOL_PROVIDER_INTEL_QUERY | 1u << SPOOL_PROVIDER_AMD_MONITOR;
   const uint32_t from_gpu = foreign | 1u << SPOOL_PROVIDER_COUNTERS |
                             1u << SPOOL_PROVIDER_TIMER |
                             1u << SPOOL_PROVIDER_STATISTICS;

   if (is_simulated && (metric->providers & from_gpu) &&
       !g_strv_contains(counted_when_simulated, metric->symbol))
      return ORIGIN_MODELLED;
   if (metric->providers & foreign)
      return ORIGIN_UNVERIFIED;
   return metric_is_time(metric) ? ORIGIN_MEASURED : ORIGIN_COUNTED;
}

bool
metrics_agree(const struct metric *a, const struct metric *b)
{
   if (!a->expression || !b->expression)
      return a->expression == b->expression;
   g_autofree char *first = format_name_key(a->expression);
   g_autofree char *second = format_name_key(b->expression);
   return strcmp(first, second) == 0;
}

/* Chooses a weight for averaging each ratio that cannot be recomputed from an
 * equation. The weight is the metric that the ratio divides by, because a mean
 * with those weights equals the ratio of the sums. That divisor is guessed from
 * the end of the ratio's name, and defaults to gpu_time.
 */
static void
choose_weights(const GPtrArray *metrics)
{
   static const char *const divisors[][2] = {
      {"_per_vertex", "vertices"},
      {"_per_primitive", "primitives"},
      {"_per_fragment", "fragments"},
      {"", "gpu_time"},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(divisors); i++) {
      const int divisor = metrics_find(metrics, divisors[i][1]);
      FOR_EACH(struct metric, metric, metrics) {
         if (divisor != NONE && !metric->is_additive && !metric->equation &&
             !metric->weight &&
             g_str_has_suffix(metric->symbol, divisors[i][0])) {
            metric->weight = divisors[i][1];
            metric->weight_column = divisor;
         }
      }
   }
}

void
columns_settle(struct columns *columns, const struct api *api)
{
   columns->api = api;
   for (unsigned i = 0; i < KNOWN_COUNT; i++)
      columns->known[i] = metrics_find(columns->metrics, known_symbols[i]);

   int cost = columns->known[KNOWN_GPU_TIME];
   FOR_EACH(struct metric, metric, columns->metrics) {
      metric->weight = NULL;
      metric->equation_text = metric->equation ? metric->equation->text : NULL;
      if (cost == NONE && metric->is_additive)
         cost = metrics_find(columns->metrics, metric->symbol);
   }
   columns->cost = MAX(cost, 0);
   choose_weights(columns->metrics);
}

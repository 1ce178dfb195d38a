/* SPDX-License-Identifier: MIT */

#include "profile.h"

#include <string.h>

void
metric_free(void *data)
{
   struct metric *metric = data;
   if (!metric)
      return;
   g_free(metric->symbol);
   g_free(metric->name);
   g_free(metric->unit);
   g_free(metric->description);
   g_free(metric);
}

int
metrics_find(const GPtrArray *metrics, const char *symbol)
{
   for (unsigned column = 0; column < metrics->len; column++) {
      if (strcmp(metric_at(metrics, column)->symbol, symbol) == 0)
         return column;
   }
   return NO_COLUMN;
}

void
profile_init(struct profile *profile)
{
   *profile = (struct profile){
      .options = {.level = SPOOL_DRAW, .last_frame = UINT64_MAX},
      .metrics = g_ptr_array_new_with_free_func(metric_free),
      .rounds = g_ptr_array_new_with_free_func(round_free),
   };
}

void
profile_clear(struct profile *profile)
{
   g_ptr_array_unref(profile->rounds);
   g_ptr_array_unref(profile->metrics);
   metric_free(profile->check_metric);
}

const char *
level_name(enum spool_level level)
{
   static const char *const names[] = {
      [SPOOL_FRAME] = "frame",
      [SPOOL_PASS] = "pass",
      [SPOOL_DRAW] = "draw",
   };
   return names[level];
}

const char *
provider_name(enum spool_provider provider)
{
   static const char *const names[SPOOL_PROVIDER_COUNT] = {
      [SPOOL_PROVIDER_NONE] = "none",
      [SPOOL_PROVIDER_COUNTERS] = "counters",
      [SPOOL_PROVIDER_TIMER] = "timer query",
      [SPOOL_PROVIDER_STATISTICS] = "statistics query",
      [SPOOL_PROVIDER_CALLS] = "draw arguments",
      [SPOOL_PROVIDER_CPU] = "CPU clock",
   };
   return names[provider];
}

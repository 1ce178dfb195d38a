/* SPDX-License-Identifier: MIT */

#include "planning.h"

#include <crocus-perf.h>
#include <stdlib.h>

#include "common/cli.h"
#include "passes.h"

static unsigned
plan_listed(const struct catalog *catalog, GPtrArray *metrics, bool in_order)
{
   g_autoptr(GPtrArray) counters = catalog_listed_among(catalog, metrics);
   g_autofree unsigned *rounds = g_new(unsigned, counters->len + 1);
   const unsigned count =
      passes_plan(catalog->listing, counters, in_order, rounds);

   for (unsigned column = 0, next = 0; column < metrics->len; column++) {
      struct metric *metric = metric_at(metrics, column);
      metric->round = metric->listed_by ? rounds[next++] : 0;
   }
   return MAX(count, 1);
}

unsigned
plan_rounds(struct catalog *catalog, GPtrArray *metrics)
{
   if (catalog->listing)
      return plan_listed(catalog, metrics, false);

   g_autoptr(GPtrArray) counters = g_ptr_array_new();
   g_autoptr(GPtrArray) planned = g_ptr_array_new();
   FOR_EACH(struct metric, metric, metrics) {
      const struct crocus_perf_counter *counter =
         catalog_find_on_gpu(catalog, metric->symbol);
      metric->round = 0;
      if (counter) {
         g_ptr_array_add(counters, (void *)counter);
         g_ptr_array_add(planned, metric);
      }
   }
   if (!counters->len)
      return 1;

   g_autofree size_t *rounds = g_new(size_t, counters->len);
   size_t round_count;
   if (crocus_perf_plan_passes(
          catalog->gpu,
          (const struct crocus_perf_counter *const *)counters->pdata,
          counters->len, rounds, &round_count) != CROCUS_PERF_OK)
      exit(cli_error("%s", crocus_perf_last_error()));

   for (unsigned i = 0; i < planned->len; i++)
      metric_at(planned, i)->round = rounds[i];
   return MAX(round_count, 1);
}

void
plan_first_round(struct catalog *catalog, GPtrArray *metrics)
{
   if (catalog->listing) {
      plan_listed(catalog, metrics, true);
      return;
   }

   g_autoptr(GPtrArray) kept = g_ptr_array_new();
   for (unsigned column = 0; column < metrics->len; column++) {
      g_ptr_array_add(kept, metric_at(metrics, column));
      if (plan_rounds(catalog, kept) > 1) {
         g_ptr_array_remove_index(kept, kept->len - 1);
         metric_at(metrics, column)->round = 1;
      }
   }
   plan_rounds(catalog, kept);
}

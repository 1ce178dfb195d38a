/* SPDX-License-Identifier: MIT */

#include "rows.h"

#include <math.h>
#include <string.h>

#define COLUMN_WIDTH 12

static json_t *
total_json(const struct crocus_perf_sample *sample, size_t index)
{
   const double total = crocus_perf_sample_total(sample, index);

   if (!isfinite(total))
      return json_null();
   if (sample->counters[index]->type == CROCUS_PERF_UINT64 &&
       sample->values[index].u64 <= INT64_MAX)
      return json_integer((json_int_t)sample->values[index].u64);
   return json_real(total);
}

json_t *
sample_json(const struct crocus_perf_sample *sample)
{
   json_t *values = json_object();

   for (size_t i = 0; i < sample->counter_count; i++)
      json_object_set_new(values, sample->counters[i]->symbol,
                          total_json(sample, i));

   return json_pack("{ss sI sI sI so}", "status",
                    crocus_perf_status_name(sample->status), "start_ns",
                    (json_int_t)sample->start_ns, "duration_ns",
                    (json_int_t)sample->duration_ns, "lost_ns",
                    (json_int_t)sample->lost_ns, "values", values);
}

char *
sample_total_text(const struct crocus_perf_sample *sample, size_t index)
{
   const double total = crocus_perf_sample_total(sample, index);

   if (isnan(total))
      return g_strdup("-");
   if (sample->counters[index]->type == CROCUS_PERF_UINT64)
      return g_strdup_printf("%" PRIu64, sample->values[index].u64);
   return g_strdup_printf("%.3f", total);
}

static bool
is_rate(const struct rows *rows, const struct crocus_perf_counter *counter)
{
   return rows->per_second && counter->additive;
}

static int
column_width(const struct rows *rows, const struct crocus_perf_counter *counter)
{
   return MAX(COLUMN_WIDTH,
              (int)strlen(counter->symbol) + 2 * is_rate(rows, counter));
}

static void
print_headings(const struct rows *rows, const struct crocus_perf_sample *sample)
{
   g_autofree char *title = gpu_title(rows->device);

   printf("# %s, set %s\n%10s", title, rows->set->symbol, "end_s");
   for (size_t i = 0; i < sample->counter_count; i++) {
      const struct crocus_perf_counter *counter = sample->counters[i];
      g_autofree char *heading =
         g_strconcat(counter->symbol, is_rate(rows, counter) ? "/s" : "", NULL);
      printf(" %*s", column_width(rows, counter), heading);
   }
   puts(" status");
}

static void
print_line(const struct rows *rows, const struct crocus_perf_sample *sample)
{
   printf("%10.3f",
          (sample->start_ns + sample->duration_ns + sample->lost_ns) / 1e9);
   for (size_t i = 0; i < sample->counter_count; i++) {
      const struct crocus_perf_counter *counter = sample->counters[i];
      g_autofree char *text =
         is_rate(rows, counter) && sample->duration_ns
            ? g_strdup_printf("%.0f", crocus_perf_sample_per_second(sample, i))
            : sample_total_text(sample, i);
      printf(" %*s", column_width(rows, counter), text);
   }

   /* Replace the spaces in the status with hyphens, so that a script can split
    * the line into columns at spaces.
    */
   g_autofree char *status = g_strdup(crocus_perf_status_name(sample->status));
   printf(" %s\n", g_strdelimit(status, " ", '-'));
}

void
rows_print(struct rows *rows, const struct crocus_perf_sample *sample)
{
   if (rows->json) {
      json_t *row = json_pack("{sb ss}", "simulated",
                              crocus_perf_device_info(rows->device)->simulated,
                              "set", rows->set->symbol);
      json_object_update_new(row, sample_json(sample));
      print_json_line(row);
      return;
   }

   if (!rows->started)
      print_headings(rows, sample);
   rows->started = true;
   print_line(rows, sample);
}

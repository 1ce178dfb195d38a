/* SPDX-License-Identifier: MIT */

#include "undisturbed.h"

#include <math.h>
#include <stdbool.h>

#include "profiler/analysis/statistics.h"

/* Not the least, which one freak frame would decide. */
#define FAST_PERCENTILE 10

#define FRAMES_FOR_A_STRETCH 2

struct frame_times *
frame_times_new(void)
{
   struct frame_times *times = g_new(struct frame_times, 1);
   times->run = g_array_new(false, false, sizeof(double));
   for (unsigned i = 0; i < STRETCHES; i++)
      times->stretches[i] = g_array_new(false, false, sizeof(double));
   return times;
}

void
frame_times_free(struct frame_times *times)
{
   g_array_unref(times->run);
   for (unsigned i = 0; i < STRETCHES; i++)
      g_array_unref(times->stretches[i]);
   g_free(times);
}

void
frame_times_add(struct frame_times *times, double value)
{
   if (!isnan(value))
      g_array_append_val(times->run, value);
}

void
frame_times_end_run(struct frame_times *times)
{
   const GArray *run = times->run;
   for (size_t i = 0; i < run->len; i++)
      g_array_append_val(times->stretches[i * STRETCHES / run->len],
                         g_array_index(run, double, i));
   g_array_set_size(times->run, 0);
}

double
frame_times_undisturbed(struct frame_times *times)
{
   double sum = 0;
   for (unsigned i = 0; i < STRETCHES; i++) {
      GArray *stretch = times->stretches[i];
      if (stretch->len < FRAMES_FOR_A_STRETCH)
         return 0;
      g_array_sort(stretch, compare_doubles);
      sum += percentile(stretch, FAST_PERCENTILE);
   }
   return sum / STRETCHES;
}

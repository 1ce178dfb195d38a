/* SPDX-License-Identifier: MIT */

#include "history.h"

#include "statistics.h"

double
history_median(const struct history *history, unsigned cause)
{
   double values[RECENT_FRAMES];
   const unsigned count = MIN(history->frame_count, RECENT_FRAMES);
   for (unsigned i = 0; i < count; i++)
      values[i] = cause == CAUSE_COUNT
                     ? sum_of(history->recent_ns[i], CAUSE_COUNT)
                     : history->recent_ns[i][cause];
   return median_of(values, count);
}

bool
history_is_hitch(const struct history *history, double net_ns)
{
   return is_hitch_after(history->frame_count,
                         history_median(history, CAUSE_COUNT), net_ns);
}

/* SPDX-License-Identifier: MIT */

#include "coverage.h"

#include <math.h>
#include <stdbool.h>

#define RUN_LENGTH  16384
#define READ_LENGTH 64

struct interval {
   double start_ns;
   double end_ns;
};

static int
compare_starts(const void *a, const void *b)
{
   const struct interval *first = a, *second = b;
   return (first->start_ns > second->start_ns) -
          (first->start_ns < second->start_ns);
}

/* False, and nothing changes, if the two are apart. */
static bool
join(struct interval *into, struct interval other)
{
   if (other.start_ns > into->end_ns || other.end_ns < into->start_ns)
      return false;
   into->start_ns = MIN(into->start_ns, other.start_ns);
   into->end_ns = MAX(into->end_ns, other.end_ns);
   return true;
}

static void
sort_and_join(GArray *array)
{
   g_array_sort(array, compare_starts);
   struct interval *intervals = (struct interval *)array->data;
   unsigned count = 0;
   for (unsigned i = 0; i < array->len; i++) {
      if (!count || !join(&intervals[count - 1], intervals[i]))
         intervals[count++] = intervals[i];
   }
   g_array_set_size(array, count);
}

static void
write_run(struct coverage *coverage)
{
   GArray *latest = coverage->latest;
   sort_and_join(latest);
   scratch_append(&coverage->runs, latest->data,
                  latest->len * sizeof(struct interval));
   if (!coverage->run_ends_B)
      coverage->run_ends_B = g_array_new(false, false, sizeof(size_t));
   g_array_append_val(coverage->run_ends_B, coverage->runs.size_B);
   g_array_set_size(latest, 0);
}

void
coverage_add(struct coverage *coverage, double start_ns, double end_ns)
{
   if (!isless(start_ns, end_ns))
      return;
   if (!coverage->latest)
      coverage->latest = g_array_new(false, false, sizeof(struct interval));

   GArray *latest = coverage->latest;
   const struct interval interval = {start_ns, end_ns};
   if (latest->len &&
       join(&g_array_index(latest, struct interval, latest->len - 1), interval))
      return;
   if (latest->len == RUN_LENGTH)
      write_run(coverage);
   g_array_append_val(latest, interval);
}

/* A run on disk, while it is merged with the others. */
struct run {
   struct interval first; /* by which runs are ordered */
   size_t at_B;
   size_t end_B;
   unsigned taken; /* of the buffer */
   struct interval buffer[READ_LENGTH];
};

/* False at the run's end. */
static bool
advance(struct run *run, const struct scratch *runs)
{
   if (run->at_B == run->end_B)
      return false;
   if (run->taken % READ_LENGTH == 0)
      scratch_read(runs, run->at_B, run->buffer,
                   MIN(sizeof(run->buffer), run->end_B - run->at_B));
   run->first = run->buffer[run->taken++ % READ_LENGTH];
   run->at_B += sizeof(struct interval);
   return true;
}

static int
compare_runs(const void *a, const void *b, void *unused)
{
   return compare_starts(&((const struct run *)a)->first,
                         &((const struct run *)b)->first);
}

static double
merge_runs(const struct coverage *coverage)
{
   g_autoptr(GSequence) runs = g_sequence_new(g_free);
   const size_t *ends_B = (const size_t *)coverage->run_ends_B->data;
   for (unsigned i = 0; i < coverage->run_ends_B->len; i++) {
      struct run *run = g_new0(struct run, 1);
      run->at_B = i ? ends_B[i - 1] : 0;
      run->end_B = ends_B[i];
      advance(run, &coverage->runs);
      g_sequence_insert_sorted(runs, run, compare_runs, NULL);
   }

   double total_ns = 0, reached_ns = -INFINITY;
   while (!g_sequence_is_empty(runs)) {
      GSequenceIter *earliest = g_sequence_get_begin_iter(runs);
      struct run *run = g_sequence_get(earliest);
      if (run->first.end_ns > reached_ns) {
         total_ns += run->first.end_ns - MAX(run->first.start_ns, reached_ns);
         reached_ns = run->first.end_ns;
      }
      if (advance(run, &coverage->runs))
         g_sequence_sort_changed(earliest, compare_runs, NULL);
      else
         g_sequence_remove(earliest);
   }
   return total_ns;
}

double
coverage_finish(struct coverage *coverage)
{
   if (!coverage->latest)
      return 0;

   double total_ns = 0;
   if (coverage->run_ends_B) {
      write_run(coverage);
      total_ns = merge_runs(coverage);
      g_array_unref(coverage->run_ends_B);
   } else {
      sort_and_join(coverage->latest);
      const struct interval *all = (struct interval *)coverage->latest->data;
      for (unsigned i = 0; i < coverage->latest->len; i++)
         total_ns += all[i].end_ns - all[i].start_ns;
   }

   g_array_unref(coverage->latest);
   scratch_clear(&coverage->runs);
   return total_ns;
}

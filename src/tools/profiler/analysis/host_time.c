/* SPDX-License-Identifier: MIT */

#include "host_time.h"

#include "culprit.h"
#include "statistics.h"

#define LEAST_CLUES_TO_MERGE  4096
#define NOTABLE_STARVED_SHARE 0.25

bool
host_time_init(struct host_time *host, const struct evidence *evidence,
               int64_t thread_id)
{
   *host = (struct host_time){
      evidence, stacks_find_thread(evidence->map.stacks, thread_id, 0),
      -INFINITY};
   if (host->thread != NONE)
      host->clues = g_array_new(false, false, sizeof(struct clue));
   return host->thread != NONE;
}

static int
compare_clues(const void *left, const void *right)
{
   const struct clue *a = left, *b = right;
   const int64_t differences[] = {a->stack - b->stack,
                                  a->thread - b->thread,
                                  a->waiting_stack - b->waiting_stack,
                                  (int)a->cause - (int)b->cause,
                                  (int)a->scope - (int)b->scope,
                                  a->is_guess - b->is_guess};
   for (unsigned i = 0; i < G_N_ELEMENTS(differences); i++) {
      if (differences[i])
         return differences[i] < 0 ? -1 : 1;
   }
   return 0;
}

/* Adds up the entries of host->clues that differ only in their time and count.
 * Memory then grows with the number of distinct stacks, and not with the run's
 * length. */
static void
merge_equal_clues(struct host_time *host)
{
   g_array_sort(host->clues, compare_clues);
   struct clue *clues = (void *)host->clues->data;
   unsigned last = 0;
   for (unsigned i = 1; i < host->clues->len; i++) {
      if (compare_clues(&clues[last], &clues[i]) != 0) {
         clues[++last] = clues[i];
      } else {
         clues[last].ns += clues[i].ns;
         clues[last].count += clues[i].count;
      }
   }
   host->merged_length = last + 1;
   g_array_set_size(host->clues, host->merged_length);
}

void
host_time_add(struct host_time *host, double from_ns, double to_ns)
{
   if (to_ns <= host->until_ns)
      return;
   evidence_collect(host->evidence,
                    &(struct question){host->thread,
                                       fmax(from_ns, host->until_ns), to_ns,
                                       .starved_ns = NAN},
                    host->clues);
   host->until_ns = to_ns;
   if (host->clues->len > 2 * host->merged_length + LEAST_CLUES_TO_MERGE)
      merge_equal_clues(host);
}

struct culprit
host_time_finish(struct host_time *host, GPtrArray *figures)
{
   static const char *const openings[CAUSE_COUNT] = {
      [CAUSE_PROGRAM] = "the host computes in",
      [CAUSE_DRIVER] = "the host is in",
      [CAUSE_IO] = "the host waits for files in",
      [CAUSE_IDLE] = "the host sleeps in",
      [CAUSE_UNKNOWN] = "the host waits in",
   };
   g_autoptr(GArray) clues = host->clues;
   double cause_ns[CAUSE_COUNT] = {0};
   for (unsigned i = 0; i < clues->len; i++) {
      const struct clue *clue = &g_array_index(clues, struct clue, i);
      cause_ns[clue->cause] += clue->scope == IN_TIMED_CALL ? 0 : clue->ns;
   }

   /* Waiting for a core is not chosen as the cause, because it only delays one
    * of the thread's other activities. It gets a sentence of its own below. */
   const double starved_ns = cause_ns[CAUSE_STARVED];
   const double whole_ns = sum_of(cause_ns, CAUSE_COUNT);
   cause_ns[CAUSE_STARVED] = 0;

   const struct code_map *map = &host->evidence->map;
   const int cause = index_of_largest(cause_ns, CAUSE_COUNT, CAUSE_UNKNOWN);
   const struct blame blame = blame_find(
      map, &(struct weighted_clues){clues, 1}, 1, (struct clue_filter){cause});
   const struct culprit culprit =
      culprit_from_blame(map, &blame, cause, cause_ns[cause], host->thread);
   if (culprit.text)
      list_add_text(figures, "%s %s", openings[cause], culprit.text);
   if (starved_ns > NOTABLE_STARVED_SHARE * whole_ns)
      list_add_text(figures, "the host had no core for %.0f%% of its time",
                    100 * starved_ns / whole_ns);
   return culprit;
}

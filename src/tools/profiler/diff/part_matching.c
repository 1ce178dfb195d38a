/* SPDX-License-Identifier: MIT */

#include "part_matching.h"

#include <inttypes.h>
#include <string.h>

#include "change.h"

/* When looking for a shader program's counterpart after a change, the sources
 * of at most this many candidates are compared with its own. */
#define MOST_CANDIDATES 32

/* The ways to recognise a shader program, function or the like after a change,
 * from the surest to the least sure. A label is the name that the profiled
 * program gave it. A shader program's "area" is the debug group and framebuffer
 * of its first draw, and its "place" adds that draw's call and rough vertex
 * count. */
enum way {
   BY_LABEL_AND_CODE,
   BY_LABEL,
   BY_CODE,
   BY_PLACE,
   BY_AREA,
   BY_PLACE_DESPITE_LABEL,
   WAY_COUNT,
};

/* Returns a text by which to recognise the same shader program, function or the
 * like before and after a change. `way` chooses what the text is made of.
 * Returns NULL if that way does not apply to `part`. */
static const char *
key_of(const struct part *part, enum part_kind kind, enum way way)
{
   if (way == BY_LABEL)
      return part->label[0] ? part->label : NULL;
   if (way == BY_LABEL_AND_CODE || way == BY_CODE)
      return part->code_key ? text_printf("%" PRIx64 " %s", part->code_key,
                                          way == BY_CODE ? "" : part->label)
                            : NULL;

   /* The remaining ways of matching are for items without a label. A function,
    * pass or the like that has a label, and found no counterpart with that
    * label, is taken to be new or gone. The exception is a shader program,
    * which may have been relabelled: as a last resort, it is matched with a
    * program whose first draw looks the same (has the same `place`). */
   if (way == BY_PLACE_DESPITE_LABEL)
      return kind == PART_PROGRAM && part->place[0] ? part->place : NULL;
   if (part->label[0])
      return NULL;
   if (kind != PART_PROGRAM)
      return text_printf("%" PRId64 " %" PRId64, part->context, part->number);
   return way == BY_PLACE ? part->place : part->area;
}

/* How many bytes two texts share at their starts and at their ends. */
static size_t
shared_bytes(const char *a, const char *b)
{
   const size_t lengths[] = {strlen(a), strlen(b)};
   const size_t shorter = MIN(lengths[0], lengths[1]);
   size_t start = 0, end = 0;
   while (start < shorter && a[start] == b[start])
      start++;
   while (start + end < shorter &&
          a[lengths[0] - 1 - end] == b[lengths[1] - 1 - end])
      end++;
   return start + end;
}

/* Returns the share of their shader sources that two programs have in common,
 * from 0 to 1. To break ties, a tiny amount is added if the graphics API gave
 * both programs the same number. */
static double
likeness(const struct part *a, const struct part *b)
{
   double shared = 0, all = 1;
   for (unsigned i = 0; a->sources && b->sources && i < a->sources->len; i++) {
      const struct source *own = a->sources->pdata[i];
      FOR_EACH(const struct source, other, b->sources) {
         if (other->stage == own->stage) {
            shared += (double)shared_bytes(own->text, other->text);
            all += (double)MAX(strlen(own->text), strlen(other->text));
            break;
         }
      }
   }
   return shared / all + 1e-9 * (a->number == b->number);
}

/* queues[BEFORE] and queues[AFTER] hold the shader programs, functions or the
 * like that have no counterpart yet on the other side of a change, each as a
 * half-filled struct match. This pairs them until one queue is empty. With
 * `compares_sources`, those with the most similar shader sources are paired
 * first, so that a new program does not take the place of an edited one.
 * Otherwise they are paired in their order. */
static void
join_most_alike(GQueue queues[2], bool compares_sources)
{
   const unsigned most = compares_sources ? MOST_CANDIDATES : 1;
   while (queues[BEFORE].head && queues[AFTER].head) {
      /* If queues[BEFORE] is long, only its head is considered, because
       * comparing all pairs would take too long. */
      const unsigned most_before = queues[BEFORE].length > most ? 1 : most;
      GList *best[2] = {queues[BEFORE].head, queues[AFTER].head};
      double best_likeness = -1;

      GList *old = queues[BEFORE].head;
      for (unsigned i = 0; old && i < most_before; i++, old = old->next) {
         GList *new = queues[AFTER].head;
         for (unsigned j = 0; j < most && new; j++, new = new->next) {
            const double value =
               likeness(match_part(old->data), match_part(new->data));
            if (value > best_likeness) {
               best_likeness = value;
               best[BEFORE] = old;
               best[AFTER] = new;
            }
         }
      }

      struct match *kept = best[BEFORE]->data, *emptied = best[AFTER]->data;
      kept->parts[AFTER] = emptied->parts[AFTER];
      emptied->parts[AFTER] = NULL;
      g_queue_delete_link(&queues[BEFORE], best[BEFORE]);
      g_queue_delete_link(&queues[AFTER], best[AFTER]);
   }
}

static void
match_in_one_way(const GPtrArray *matches, enum part_kind kind, enum way way)
{
   g_autoptr(GHashTable) by_key =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
   FOR_EACH(struct match, match, matches) {
      const char *key = !match->parts[BEFORE] != !match->parts[AFTER]
                           ? key_of(match_part(match), kind, way)
                           : NULL;
      if (!key)
         continue;
      GQueue *queues = g_hash_table_lookup(by_key, key);
      if (!queues) {
         queues = g_new0(GQueue, 2);
         g_hash_table_insert(by_key, (char *)key, queues);
      }
      g_queue_push_tail(&queues[match->parts[AFTER] ? AFTER : BEFORE], match);
   }

   GHashTableIter iterator;
   g_hash_table_iter_init(&iterator, by_key);
   for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
      GQueue *queues = value;

      /* If equally many items share this key before and after the change, they
       * are paired in their order. That is surer than comparing sources,
       * because an edit can make one shader resemble another. */
      join_most_alike(queues, way != BY_LABEL_AND_CODE && way != BY_CODE &&
                                 queues[BEFORE].length != queues[AFTER].length);
      g_queue_clear(&queues[BEFORE]);
      g_queue_clear(&queues[AFTER]);
   }
}

GPtrArray *
parts_match(const GPtrArray *before, const GPtrArray *after,
            enum part_kind kind, GPtrArray *pool)
{
   g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
   FOR_EACH(const struct part, part, before)
      list_add(all, (struct match){{part, NULL}});
   FOR_EACH(const struct part, part, after)
      list_add(all, (struct match){{NULL, part}});
   for (enum way way = 0; way < WAY_COUNT; way++)
      match_in_one_way(all, kind, way);

   GPtrArray *matches = list_new(pool, g_free);
   FOR_EACH(const struct match, match, all) {
      if (match_part(match))
         list_add(matches, *match);
   }
   return matches;
}

/* Orders pointers to struct match by the size of their change in cost. A change
 * that is unknown, because a cost is NaN, comes last. */
static int
largest_change_first(const void *a, const void *b)
{
   const double *first = (*(struct match *const *)a)->costs;
   const double *second = (*(struct match *const *)b)->costs;
   return compare_doubles(
      &(double){fmax(fabs(second[AFTER] - second[BEFORE]), -1)},
      &(double){fmax(fabs(first[AFTER] - first[BEFORE]), -1)});
}

GPtrArray *
largest_changes(const struct parts *before, const struct parts *after,
                enum part_kind kind, GPtrArray *pool)
{
   if (!before->run_count || !after->run_count)
      return list_new(pool, NULL);

   GPtrArray *matches = parts_match(before->items, after->items, kind, pool);
   FOR_EACH(struct match, match, matches) {
      if (match->parts[BEFORE])
         match->costs[BEFORE] = match->parts[BEFORE]->cost / before->run_count;
      if (match->parts[AFTER])
         match->costs[AFTER] = match->parts[AFTER]->cost / after->run_count;
   }
   g_ptr_array_sort(matches, largest_change_first);
   return matches;
}

/* SPDX-License-Identifier: MIT */

#include "movers.h"

#include <inttypes.h>

#include "common/format.h"
#include "profiler/format/tables.h"

#define LISTED_MOVERS 5

static const struct mover_kind {
   enum total_kind kind;
   const char *title;
   const char *noun;
} kinds[] = {
   {TOTAL_PROGRAM, "Shader programs", "program"},
   {TOTAL_PASS, "Passes", "framebuffer"},
};

struct mover {
   const struct total *total; /* the later one, if there are two */
   int64_t number;            /* the API's name for it, or NONE */
   bool is_in[2];             /* before, after */
   double means[2];
};

/* From the surest way to know a total again: by its label, by the hash of its
 * sources, and by the API's name for it, which an edited shader keeps.
 */
enum {
   BY_LABEL,
   BY_SOURCES,
   BY_NAME,
   WAY_COUNT
};

/* Empty if it cannot be known in that way. */
static const char *
match_key(const struct mover *mover, enum total_kind kind, unsigned way)
{
   const struct row *row = &mover->total->row;
   if (way == BY_NAME)
      return text_printf("%" PRId64 " %" PRId64, row->context, mover->number);
   if (way == BY_SOURCES)
      return kind == TOTAL_PROGRAM && row->code_key
                ? text_printf("%" PRIx64, row->code_key)
                : "";
   return mover->total->label;
}

/* Moves each that is only after to one that is only before, if they match. */
static void
pair_up(const GPtrArray *movers, enum total_kind kind, unsigned way)
{
   g_autoptr(GHashTable) unpaired = g_hash_table_new_full(
      g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
   FOR_EACH(struct mover, mover, movers) {
      const char *key =
         mover->is_in[0] == mover->is_in[1] ? "" : match_key(mover, kind, way);
      if (!key[0])
         continue;
      if (!g_hash_table_contains(unpaired, key))
         g_hash_table_insert(unpaired, (char *)key, g_queue_new());

      GQueue *alike = g_hash_table_lookup(unpaired, key);
      if (mover->is_in[0]) {
         g_queue_push_tail(alike, mover);
      } else if (alike->length) {
         struct mover *earlier = g_queue_pop_head(alike);
         *earlier = (struct mover){mover->total,
                                   mover->number,
                                   {true, true},
                                   {earlier->means[0], mover->means[1]}};
         *mover = (struct mover){0};
      }
   }
}

static double
change_of(const struct mover *mover)
{
   return mover->means[1] - mover->means[0];
}

static int
largest_change_first(const void *a, const void *b)
{
   return compare_doubles(&(double){fabs(change_of(*(struct mover **)b))},
                          &(double){fabs(change_of(*(struct mover **)a))});
}

/* With --every, only the frames in step with any total's worst one have rows.
 */
static double
count_frames_with_rows(const struct side *side, enum total_kind kind)
{
   const int64_t every = MAX(side->profile.every, 1);
   int64_t frame_with_rows = NONE, count = 0;

   FOR_EACH(const struct total, total, side->totals[kind])
      frame_with_rows = MAX(frame_with_rows, total->row.frame);
   for (unsigned i = 0; i < side->frame_numbers->len; i++)
      count +=
         (g_array_index(side->frame_numbers, int64_t, i) - frame_with_rows) %
            every ==
         0;
   return (double)count;
}

static GPtrArray *
find_movers(const struct side *before, const struct side *after,
            enum total_kind kind)
{
   GPtrArray *movers = list_new(before->profile.pool, g_free);
   if (!before->frame_count ||
       before->profile.options.level != after->profile.options.level ||
       !g_str_equal(cost_metric(&before->profile)->symbol,
                    cost_metric(&after->profile)->symbol))
      return movers;

   for (unsigned i = 0; i < 2; i++) {
      const struct side *side = i ? after : before;
      const double frame_count = count_frames_with_rows(side, kind);
      FOR_EACH(const struct total, total, side->totals[kind]) {
         struct mover mover = {total, kind == TOTAL_PASS
                                         ? total->row.framebuffer
                                         : total->row.program};
         mover.is_in[i] = true;
         mover.means[i] = total->missing_count > 0
                             ? NAN
                             : fmax(total->total, 0) / frame_count;
         list_add(movers, mover);
      }
   }
   for (unsigned way = 0; way < WAY_COUNT; way++)
      pair_up(movers, kind, way);

   /* Rows without a value would pass for a change. */
   FOR_EACH(struct mover, mover, movers) {
      if (isnan(change_of(mover)))
         *mover = (struct mover){0};
   }
   g_ptr_array_sort(movers, largest_change_first);
   while (movers->len && (movers->len > LISTED_MOVERS ||
                          change_of(movers->pdata[movers->len - 1]) == 0))
      g_ptr_array_remove_index(movers, movers->len - 1);
   return movers;
}

json_t *
movers_describe(const struct side *before, const struct side *after)
{
   const char *symbol = cost_metric(&before->profile)->symbol;
   const struct metric *cost = side_series(before, symbol)->metric;
   json_t *object = json_pack("{ss ss ss*}", "ranked_by", symbol, "unit",
                              cost ? cost->unit : "", "origin",
                              cost ? origin_names[cost->origin] : NULL);

   for (const struct mover_kind *kind = kinds;
        kind < kinds + G_N_ELEMENTS(kinds); kind++) {
      json_t *list = json_array();
      const GPtrArray *movers = find_movers(before, after, kind->kind);
      FOR_EACH(const struct mover, mover, movers)
         json_array_append_new(
            list,
            json_pack(
               "{so? ss so so so so}", kind->noun,
               mover->number == NONE ? NULL : json_integer(mover->number),
               "label", mover->total->label, "before",
               json_from_value(mover->means[0]), "after",
               json_from_value(mover->means[1]), "change",
               json_from_value(change_of(mover)), "change_percent",
               json_from_value(100 * change_of(mover) / mover->means[0])));
      json_object_set_new(object, total_tables[kind->kind].name, list);
   }
   return object;
}

void
movers_print(const struct side *before, const struct side *after)
{
   const struct metric *cost = cost_metric(&before->profile);
   for (const struct mover_kind *kind = kinds;
        kind < kinds + G_N_ELEMENTS(kinds); kind++) {
      const GPtrArray *movers = find_movers(before, after, kind->kind);
      if (movers->len)
         printf("\n%s whose %s%s for a frame changed most\n", kind->title,
                cost->origin == ORIGIN_MODELLED ? "modelled " : "",
                text_printable(cost->symbol));

      FOR_EACH(const struct mover, mover, movers) {
         const char *label = text_printable(mover->total->label);
         const double percent = 100 * change_of(mover) / mover->means[0];
         printf("  %-30s %10s %10s %10s\n",
                mover->number == NONE
                   ? label
                   : text_printf("%s %" PRId64 " %s", kind->noun, mover->number,
                                 label),
                format_value(mover->means[0], cost->unit).text,
                format_value(mover->means[1], cost->unit).text,
                isfinite(percent) ? text_printf("%+.2f%%", percent) : "new");
      }
   }
}

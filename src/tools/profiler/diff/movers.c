/* SPDX-License-Identifier: MIT */

#include "movers.h"

#include <string.h>

#include "common/format.h"
#include "profiler/output/output.h"
#include "profiler/source/saved.h"

#define LISTED_MOVERS 5

static const struct mover_kind {
   enum total_kind kind;
   const char *member;
   const char *title;
   const char *name; /* the member with its GL name */
} kinds[] = {
   {TOTAL_PROGRAM, "programs", "Shader programs", "program"},
   {TOTAL_PASS, "passes", "Passes", "framebuffer"},
};

/* The file's own tables spare us its rows, which may be millions. */
static json_t *
read_tables(const struct side *side)
{
   const struct profile *profile = &side->profile;
   json_t *tables =
      json_pack("{ss}", "ranked_by",
                member_text(saved_member(profile, "summary"), "ranked_by"));
   if (frame_range_is_all(side->range) && saved_member(profile, "programs")) {
      for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++)
         json_object_set(tables, kinds[i].member,
                         (json_t *)saved_member(profile, kinds[i].member));
      return tables;
   }

   struct analysis analysis;
   analysis_init(&analysis, profile, side->range);
   for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++)
      json_object_set_new(tables, kinds[i].member,
                          describe_table(&analysis, kinds[i].kind));
   analysis_clear(&analysis);
   return tables;
}

/* From the surest way to know an item again: by its label, by the hash of its
 * sources, and by its GL name, which an edited shader keeps.
 */
enum {
   BY_LABEL,
   BY_SOURCES,
   BY_NAME,
   WAY_COUNT
};

/* NULL if the item cannot be known in that way. */
static char *
match_key(const json_t *item, const struct mover_kind *kind, unsigned way)
{
   if (way == BY_NAME)
      return g_strdup_printf("%.0f %.0f", member_number(item, "context"),
                             member_number(item, kind->name));
   const char *text = member_text(item, way == BY_LABEL ? "label" : "key");
   return text[0] ? g_strdup(text) : NULL;
}

struct mover {
   const json_t *before; /* either may be NULL */
   const json_t *after;
   double means[2];
};

/* Moves each item that is only after to one that is only before, if they match.
 */
static void
pair_up(GArray *movers, const struct mover_kind *kind, unsigned way)
{
   g_autoptr(GHashTable) unpaired = g_hash_table_new_full(
      g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
   for (unsigned i = 0; i < movers->len; i++) {
      struct mover *mover = &g_array_index(movers, struct mover, i);
      if (!mover->before == !mover->after)
         continue;
      g_autofree char *key =
         match_key(mover->before ? mover->before : mover->after, kind, way);
      if (!key)
         continue;

      GQueue *alike = g_hash_table_lookup(unpaired, key);
      if (!alike) {
         alike = g_queue_new();
         g_hash_table_insert(unpaired, g_steal_pointer(&key), alike);
      }
      if (mover->before) {
         g_queue_push_tail(alike, mover);
      } else if (alike->length) {
         struct mover *earlier = g_queue_pop_head(alike);
         earlier->after = mover->after;
         earlier->means[1] = mover->means[1];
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
   return compare_doubles(&(double){fabs(change_of(b))},
                          &(double){fabs(change_of(a))});
}

static json_t *
describe_mover(const struct mover *mover, const struct mover_kind *kind)
{
   const json_t *item = mover->after ? mover->after : mover->before;
   return json_pack("{sO? ss so so so so}", kind->name,
                    json_object_get(item, kind->name), "label",
                    member_text(item, "label"), "before",
                    json_from_value(mover->means[0]), "after",
                    json_from_value(mover->means[1]), "change",
                    json_from_value(change_of(mover)), "change_percent",
                    json_from_value(100 * change_of(mover) / mover->means[0]));
}

static json_t *
find_of_kind(const struct side *const sides[2], json_t *const tables[2],
             const struct mover_kind *kind)
{
   g_autoptr(GArray) movers = g_array_new(false, false, sizeof(struct mover));
   for (unsigned side = 0; side < 2; side++) {
      size_t i;
      const json_t *item;
      json_array_foreach(json_object_get(tables[side], kind->member), i, item)
      {
         struct mover mover = {0};
         *(side ? &mover.after : &mover.before) = item;
         mover.means[side] = fmax(member_number(item, "total"), 0) /
                             (double)sides[side]->frame_count;
         g_array_append_val(movers, mover);
      }
   }
   for (unsigned way = 0; way < WAY_COUNT; way++)
      pair_up(movers, kind, way);
   g_array_sort(movers, largest_change_first);

   json_t *list = json_array();
   for (unsigned i = 0; i < MIN(movers->len, LISTED_MOVERS); i++) {
      const struct mover *mover = &g_array_index(movers, struct mover, i);
      if (change_of(mover) != 0)
         json_array_append_new(list, describe_mover(mover, kind));
   }
   return list;
}

json_t *
movers_find(const struct side *before, const struct side *after)
{
   json_auto_t *first = read_tables(before);
   json_auto_t *second = read_tables(after);
   const char *symbol = member_text(first, "ranked_by");
   const struct metric *metric = side_series(before, symbol)->metric;
   const bool are_alike =
      metric && strcmp(symbol, member_text(second, "ranked_by")) == 0 &&
      before->profile.options.level == after->profile.options.level;

   json_t *movers = json_pack("{ss ss ss*}", "ranked_by", symbol, "unit",
                              metric ? metric->unit : "", "origin",
                              metric ? origin_names[metric->origin] : NULL);
   for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++)
      json_object_set_new(
         movers, kinds[i].member,
         are_alike ? find_of_kind((const struct side *[]){before, after},
                                  (json_t *[]){first, second}, &kinds[i])
                   : json_array());
   return movers;
}

static void
print_mover(const json_t *mover, const struct mover_kind *kind,
            const char *unit)
{
   const char *label = member_text(mover, "label");
   g_autofree char *name =
      json_is_integer(json_object_get(mover, kind->name))
         ? g_strdup_printf("%s %.0f %s", kind->name,
                           member_number(mover, kind->name), label)
         : g_strdup(label);
   g_autofree char *printable = format_printable(name);

   printf("  %-30s %10s %10s ", printable,
          format_value(member_number(mover, "before"), unit).text,
          format_value(member_number(mover, "after"), unit).text);
   const double percent = member_number(mover, "change_percent");
   if (isnan(percent))
      printf("%10s\n", "new");
   else
      printf("%+9.2f%%\n", percent);
}

void
movers_print(const json_t *movers)
{
   g_autofree char *symbol = format_printable(member_text(movers, "ranked_by"));
   const bool is_modelled =
      strcmp(member_text(movers, "origin"), origin_names[ORIGIN_MODELLED]) == 0;
   for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++) {
      const json_t *list = json_object_get(movers, kinds[i].member);
      if (json_array_size(list))
         printf("\n%s whose %s%s for a frame changed most\n", kinds[i].title,
                is_modelled ? "modelled " : "", symbol);
      for (size_t index = 0; index < json_array_size(list); index++)
         print_mover(json_array_get(list, index), &kinds[i],
                     member_text(movers, "unit"));
   }
}

/* SPDX-License-Identifier: MIT */

#include "listing.h"

#include <string.h>

#include "common/format.h"
#include "profiler/read/cursor.h"

/* Mesa appends the unit to a counter's description: "... Unit: bytes." */
#define UNIT_MARK " Unit: "

const struct listed_counter *
listing_find(const struct listing *listing, const char *name)
{
   g_autofree char *key = format_name_key(name);
   return g_hash_table_lookup(listing->by_name, key);
}

int
listing_find_group(const struct listing *listing, const char *name)
{
   for (unsigned group = 0; group < listing->groups->len; group++) {
      if (g_ascii_strcasecmp(listing_group(listing, group)->name, name) == 0)
         return (int)group;
   }
   return -1;
}

static void
describe(struct crocus_perf_counter *about, const struct spool_counter *record,
         const char *description)
{
   g_autofree char *text = g_strdup(description);
   char *mark = g_strrstr(text, UNIT_MARK);
   g_autofree char *unit = NULL;
   if (mark) {
      *mark = '\0';
      unit = g_ascii_strdown(mark + strlen(UNIT_MARK), -1);
      unit[strcspn(unit, ".")] = '\0';
   }
   about->description = text_keep(text);
   about->unit = record->is_percentage ? "percent"
                 : unit                ? text_keep(unit)
                                       : "number";
   about->needs_set = true;
   about->type = record->is_integer ? CROCUS_PERF_UINT64 : CROCUS_PERF_DOUBLE;

   /* Neither GL extension says whether a counter's values can be summed. Assume
    * that integers can, unless they are frequencies or percentages.
    */
   about->additive = record->is_integer && !strstr(about->unit, "hz") &&
                     strcmp(about->unit, "percent") != 0;
}

static void
counter_free(void *counter)
{
   g_array_unref(((struct listed_counter *)counter)->groups);
   g_free(counter);
}

static void
add_counter(struct listing *listing, const struct record *record)
{
   const unsigned group = listing->groups->len - 1;
   const char *name = text_keep(record->texts[0]);
   struct listed_counter *counter =
      (struct listed_counter *)listing_find(listing, name);
   if (!counter) {
      counter = g_new0(struct listed_counter, 1);
      counter->about.symbol = counter->about.name = name;
      describe(&counter->about, record->counter, record->texts[1]);
      counter->groups = g_array_new(false, false, sizeof(unsigned));
      counter->original = counter;
      g_ptr_array_add(listing->counters, counter);
      g_hash_table_insert(listing->by_name, format_name_key(name), counter);
   }

   /* During the run, our GL layer selects counters by name. So record the
    * counter as a member of this group only if the layer's search would find it
    * in this group. The layer compares names exactly and uses the first match:
    * within each query for GL_INTEL_performance_query, and across all groups
    * for GL_AMD_performance_monitor.
    */
   const bool is_first = listing->provider == SPOOL_PROVIDER_INTEL_QUERY
                            ? !counter_is_in_group(counter, group)
                            : !counter->groups->len;
   if (is_first && strcmp(counter->about.name, name) == 0) {
      g_array_append_val(counter->groups, group);
      g_array_index(listing->groups, struct listed_group, group)
         .counter_count++;
   }
}

static void
add_group(struct listing *listing, const struct record *record)
{
   const struct listed_group group = {
      .name = text_keep(record->texts[0]),
      .max_active = MAX(record->counter_group->max_active, 1),
      .is_exclusive = record->counter_group->is_exclusive,
      .leader = listing->groups->len,
   };
   g_array_append_val(listing->groups, group);
   listing->provider =
      record->counter_group->provider == SPOOL_PROVIDER_INTEL_QUERY
         ? SPOOL_PROVIDER_INTEL_QUERY
         : SPOOL_PROVIDER_AMD_MONITOR;
}

/* On AMD GPUs, radeonsi offers a group of shader sequencer (SQ) counters for
 * each shader stage, and one named "SQ" for all stages. While a single stage's
 * group is active, the hardware blocks in the regular expression count only
 * that stage's work, which would make their values too low. So allow the groups
 * of those blocks only in a replay that configures the hardware for the group
 * "SQ".
 */
static void
tie_windowed_blocks(struct listing *listing)
{
   const int all_stages = listing_find_group(listing, "SQ");
   for (unsigned i = 0; all_stages >= 0 && i < listing->groups->len; i++) {
      struct listed_group *group =
         &g_array_index(listing->groups, struct listed_group, i);
      if (listing_group(listing, all_stages)->is_exclusive &&
          g_regex_match_simple("^(TA|TD|TCP|GL1A|GL1C|UTCL1)[0-9_]*$",
                               group->name, 0, 0)) {
         group->is_exclusive = true;
         group->leader = all_stages;
      }
   }
}

/* As its limit on active counters, the nouveau driver reports the number of
 * hardware slots that the GPU has for counting. But one counter may need
 * several slots, and the two groups in "names" share the same slots. So allow
 * only one counter of these groups at a time, which always fits.
 */
static void
limit_shared_slots(struct listing *listing)
{
   static const char *const names[] = {"MP counters", "Performance metrics"};
   for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
      const int index = listing_find_group(listing, names[i]);
      if (index < 0)
         continue;
      struct listed_group *group =
         &g_array_index(listing->groups, struct listed_group, index);
      group->max_active = 1;
      group->is_exclusive = true;
   }
}

struct listing *
listing_read(const struct round *round)
{
   struct cursor *cursor = cursor_open(round, 0);
   const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
   if (!record) {
      cursor_close(cursor);
      return NULL;
   }

   struct listing *listing = g_new(struct listing, 1);
   *listing = (struct listing){
      .has_module = record->context->has_module,
      .groups = g_array_new(false, false, sizeof(struct listed_group)),
      .counters = g_ptr_array_new_with_free_func(counter_free),
      .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
   };
   listing->renderer = text_keep(record->texts[0]);
   listing->version = text_keep(record->texts[1]);

   while ((record = cursor_next(cursor))) {
      if (record->type == SPOOL_COUNTER_GROUP)
         add_group(listing, record);
      else if (record->type == SPOOL_COUNTER && listing->groups->len)
         add_counter(listing, record);
   }
   cursor_close(cursor);
   tie_windowed_blocks(listing);
   limit_shared_slots(listing);
   return listing;
}

void
listing_free(struct listing *listing)
{
   if (!listing)
      return;
   g_array_unref(listing->groups);
   g_ptr_array_unref(listing->counters);
   g_hash_table_unref(listing->by_name);
   g_free(listing);
}

void
listing_adopt(struct listing *listing, struct listed_counter *counter,
              const struct crocus_perf_counter *known)
{
   const struct listed_counter *conflict = listing_find(listing, known->symbol);
   if (conflict && conflict != counter)
      return;

   counter->about.symbol = text_keep(known->symbol);
   g_hash_table_insert(listing->by_name, format_name_key(known->symbol),
                       counter);
   if (known->type == counter->about.type) {
      counter->about.unit = text_keep(known->unit);
      counter->about.additive = known->additive;
   }
}

void
listing_add_alias(struct listing *listing,
                  const struct listed_counter *original, const char *symbol,
                  const char *unit)
{
   if (listing_find(listing, symbol))
      return;

   struct listed_counter *alias = g_memdup2(original, sizeof(*original));
   alias->about.symbol = symbol;
   alias->about.unit = unit;
   alias->about.kind = CROCUS_PERF_KIND_PORTABLE;
   alias->about.description =
      text_printf("The driver's %s.", original->about.name);
   g_array_ref(alias->groups);
   g_ptr_array_add(listing->counters, alias);
   g_hash_table_insert(listing->by_name, format_name_key(symbol), alias);
}

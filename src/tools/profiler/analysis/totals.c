/* SPDX-License-Identifier: MIT */

#include "totals.h"

#include <string.h>

#include "experiments.h"
#include "statistics.h"

/* Each launch of a compute kernel may get a hint on how to make it faster. The
 * report shows a kernel's hint only if the launches that got one have at least
 * this share of the kernel's time. */
#define MIN_ADVISED_SHARE 0.25

/* Some programs create new objects without end, so at most `count` shader
 * programs, passes and so on get a sum of their own. All further ones share one
 * sum with the name `rest`. For draws, `rest` is NULL, and the further draws
 * are instead summed for each combination of API call and shader program. */
static const struct {
   unsigned count;
   const char *rest;
} limits[TOTAL_KIND_COUNT] = {
   [TOTAL_PASS] = {512, "(further framebuffers)"},
   [TOTAL_PROGRAM] = {8192, "(further programs)"},
   [TOTAL_GROUP] = {2048, "(further groups)"},
   [TOTAL_DRAW] = {8192},
   [TOTAL_KERNEL] = {UINT_MAX},
   [TOTAL_TRANSFER] = {UINT_MAX},
};

static unsigned
hash_key(const void *data)
{
   const struct total_key *key = data;
   const uint64_t parts[] = {key->hash, key->numbers[0], key->numbers[1],
                             key->program_id, key->group_id};
   uint64_t hash = g_str_hash(key->text);
   for (unsigned i = 0; i < G_N_ELEMENTS(parts); i++)
      hash = hash * 1000003 + parts[i];
   return hash ^ hash >> 32;
}

static gboolean
keys_equal(const void *left, const void *right)
{
   const struct total_key *a = left, *b = right;
   return a->hash == b->hash && a->numbers[0] == b->numbers[0] &&
          a->numbers[1] == b->numbers[1] && a->program_id == b->program_id &&
          a->group_id == b->group_id && strcmp(a->text, b->text) == 0;
}

static void
add_traits(void *key, void *sources, void *data)
{
   struct totals *totals = data;
   const struct code_traits traits =
      totals->profile->columns.api->traits_of(sources);
   totals->any_traits.sampling =
      MAX(totals->any_traits.sampling, traits.sampling);
   totals->any_traits.makes_vertices |= traits.makes_vertices;
}

void
totals_init(struct totals *totals, const struct profile *profile)
{
   *totals = (struct totals){.profile = profile};
   if (!g_hash_table_size(profile->sources))
      add_traits(NULL, NULL, totals);
   g_hash_table_foreach(profile->sources, add_traits, totals);

   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
      totals->items[kind] = list_new(profile->pool, g_free);
      totals->ranked[kind] = list_new(profile->pool, NULL);
      totals->by_key[kind] = g_hash_table_new(hash_key, keys_equal);
   }
}

void
totals_clear(struct totals *totals)
{
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++)
      g_hash_table_unref(totals->by_key[kind]);
}

static void
keep_as_costliest(struct total *total, const struct row *row)
{
   total->row = *row;
   for (unsigned i = 0; i < KNOWN_COUNT; i++)
      total->known[i] = row_value(row, i);
}

static struct total *
find_or_add(struct totals *totals, enum total_kind kind, struct total_key key,
            const struct row *row)
{
   GPtrArray *items = totals->items[kind];
   struct total *total = g_hash_table_lookup(totals->by_key[kind], &key);
   const bool is_rest = !total && items->len >= limits[kind].count;
   if (is_rest) {
      key = (struct total_key){
         UINT64_MAX, .text = limits[kind].rest ? "" : key.text, key.program_id};
      total = g_hash_table_lookup(totals->by_key[kind], &key);
   }
   if (total)
      return total;

   total = list_add(
      items, (struct total){key, items->len, is_rest && limits[kind].rest,
                            .least = NAN, .experiment = {NAN, NAN, NAN}});
   keep_as_costliest(total, row);
   if (kind == TOTAL_PROGRAM) {
      total->sources = g_hash_table_lookup(totals->profile->sources, &key.hash);
      total->traits = row->api->traits_of(total->sources);
   }
   g_hash_table_insert(totals->by_key[kind], &total->key, total);
   return total;
}

void
totals_identify(struct totals *totals, struct row *row)
{
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
      struct total_key key;
      row->ids[kind] = row->api->key_of(totals->profile, row, kind, &key)
                          ? find_or_add(totals, kind, key, row)->id
                          : NONE;
   }
}

/* `total` sums the cost of one shader program, pass or the like, frame by
 * frame. This closes the current frame, and updates the costliest frame so far
 * and the sums for the mean per frame. */
static void
end_frame(struct total *total)
{
   if (!total->count || row_is_queued(&total->row))
      return;
   if (!total->frame_count++ || total->open.cost > total->worst_cost) {
      total->worst_cost = total->open.cost;
      total->row = total->open.costliest;
   }
   if (!total->open.lacks_row) {
      total->whole_frames_total += total->open.cost;
      total->whole_frame_count++;
   }
   total->open.cost = 0;
   total->open.lacks_row = false;
}

static bool
is_costlier(const struct row *row, const struct row *other)
{
   return row->cost > other->cost || (isnan(other->cost) && !isnan(row->cost));
}

static void
add_to(struct total *total, const struct row *row)
{
   const double cost = row->cost, known_cost = fmax(cost, 0);
   const bool is_new_frame =
      !total->count || total->open.costliest.frame != row->frame;
   if (row_is_queued(row)) {
      if (!total->count || is_costlier(row, &total->row))
         keep_as_costliest(total, row);
   } else if (is_new_frame || is_costlier(row, &total->open.costliest)) {
      if (is_new_frame)
         end_frame(total);
      total->open.costliest = *row;
   }
   total->open.cost += known_cost;
   total->open.lacks_row |= isnan(cost);

   total->count++;
   total->missing_count += isnan(cost);
   total->total += known_cost;
   total->least = fmin(total->least, cost);
   if (row->bottleneck != NONE)
      total->bottleneck_ns[row->bottleneck] += known_cost;

   for (unsigned i = 0; i < SUMMED_COUNT; i++) {
      const double value = row_value(row, i);
      total->sums[i] += isnan(value) ? 0 : value;
      total->sum_counts[i] += !isnan(value);
   }
   if (!isnan(row_value(row, KNOWN_RATE))) {
      total->rated_B += row_value(row, KNOWN_BYTES);
      total->rated_ns += cost;
   }
}

static void
add_advice(struct total *kernel, const struct profile *profile,
           const struct row *launch)
{
   const char *advice =
      launch->api->advise(launch, profile_device_of(profile, launch->queue));
   if (advice)
      kernel->advised_ns += launch->cost;
   if (advice && launch->cost >= kernel->longest_advised_ns) {
      kernel->longest_advised_ns = launch->cost;
      kernel->advice = advice;
   }
}

void
totals_add(struct totals *totals, const struct row *row)
{
   *(row_is_queued(row) ? &totals->of_queues : &totals->of_contexts) +=
      fmax(row->cost, 0);
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
      if (row->ids[kind] != NONE)
         add_to(total_of(totals, row, kind), row);
   }
   struct tried_draw *tried =
      experiments_find(totals->profile, total_of(totals, row, TOTAL_DRAW), row);
   if (tried)
      tried->cost += row->cost;
   if (row->ids[TOTAL_KERNEL] != NONE && row->api->advise &&
       g_str_equal(row->status, STATUS_EXACT))
      add_advice(total_of(totals, row, TOTAL_KERNEL), totals->profile, row);
}

/* `total` sums the cost of one shader program, pass or the like, and total->row
 * is its costliest measurement. This takes the total's name from that
 * measurement, and clears those of its members that are not true of the whole
 * sum, such as the shader program of one draw in a pass. */
static void
name_total(struct total *total, enum total_kind kind)
{
   struct row *row = &total->row;
   total->label = kind == TOTAL_PASS ? row->framebuffer_label : row->label;
   total->name = kind == TOTAL_PROGRAM ? row->label : total->key.text;
   if (kind == TOTAL_PASS || kind == TOTAL_DRAW)
      total->name = text_printf("%s%s%s", row->group,
                                row->group[0] && total->label[0] ? ": " : "",
                                total->label);

   if (kind == TOTAL_PASS) {
      row->call = "";
      row->draw = row->program = NONE;
   }
   if (total->is_rest) {
      total->name = total->label = limits[kind].rest;
      row->program = row->framebuffer = NONE;
      row->code_key = 0;
   }
}

static void
finish_total(struct total *total, enum total_kind kind, double whole)
{
   end_frame(total);
   name_total(total, kind);
   experiments_finish(total);

   const int64_t valued_count = total->count - total->missing_count;
   if (total->count && !valued_count) {
      total->total = total->sums[KNOWN_QUEUE_TIME] = NAN;
      total->row.frame = NONE; /* no frame is known to be its worst */
   }
   total->mean =
      row_is_queued(&total->row)
         ? total->total / (double)valued_count
         : total->whole_frames_total / (double)total->whole_frame_count;
   total->share = total->total / whole;
   total->percent = 100 * total->share;
   total->rate = round(total->rated_B * 1e9 / total->rated_ns);
   total->bottleneck = index_of_largest(total->bottleneck_ns, BOTTLENECK_COUNT,
                                        BOTTLENECK_UNKNOWN);
   if (!(total->advised_ns >= MIN_ADVISED_SHARE * total->total))
      total->advice = NULL;
}

static int
costliest_first(const void *left, const void *right)
{
   const struct total *a = *(struct total *const *)left;
   const struct total *b = *(struct total *const *)right;
   return compare_doubles(&b->total, &a->total);
}

static int
in_order_of_keys(const void *left, const void *right)
{
   return (int)((*(struct total **)left)->key.numbers[0] -
                (*(struct total **)right)->key.numbers[0]);
}

void
totals_finish(struct totals *totals)
{
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
      FOR_EACH(struct total, total, totals->items[kind]) {
         if (total->count)
            g_ptr_array_add(totals->ranked[kind], total);
      }
      g_ptr_array_sort(totals->ranked[kind], kind == TOTAL_TRANSFER
                                                ? in_order_of_keys
                                                : costliest_first);
      FOR_EACH(struct total, total, totals->items[kind])
         finish_total(total, kind,
                      row_is_queued(&total->row) ? totals->of_queues
                                                 : totals->of_contexts);
   }
}

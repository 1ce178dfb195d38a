/* SPDX-License-Identifier: MIT */

#include "costs.h"

#include <math.h>
#include <string.h>

/* Some programs make new names for ever, so each table has a limit. */
static const unsigned max_items[TOTAL_KIND_COUNT] = {
   [TOTAL_PROGRAM] = 8192,
   [TOTAL_PASS] = 512,
   [TOTAL_GROUP] = 2048,
   [TOTAL_DRAW] = 8192,
};

static unsigned
hash_key(const void *data)
{
   const struct cost_key *key = data;
   const uint64_t parts[] = {key->hash, key->context, key->name,
                             key->program_id, key->group_id};
   uint64_t hash = g_str_hash(key->text);
   for (unsigned i = 0; i < G_N_ELEMENTS(parts); i++)
      hash = hash * 1000003 + parts[i];
   return hash ^ hash >> 32;
}

static gboolean
keys_equal(const void *left, const void *right)
{
   const struct cost_key *a = left, *b = right;
   return a->hash == b->hash && a->context == b->context &&
          a->name == b->name && a->program_id == b->program_id &&
          a->group_id == b->group_id && strcmp(a->text, b->text) == 0;
}

static void
free_texts(struct row *row)
{
   g_free((char *)row->label);
   g_free((char *)row->group);
   g_free((char *)row->framebuffer_label);
}

static void
free_item(void *data)
{
   struct cost_item *item = data;
   free_texts(&item->worst);
   g_free(item);
}

static void
add_traits(void *key, void *shaders, void *data)
{
   struct shader_traits *any = data;
   const struct shader_traits traits = shader_traits_of(shaders);
   any->sampling = MAX(any->sampling, traits.sampling);
   any->makes_vertices |= traits.makes_vertices;
}

void
costs_init(struct costs *costs, const struct profile *profile)
{
   *costs = (struct costs){
      .profile = profile,
      .texts = g_string_chunk_new(4096),
   };
   if (!g_hash_table_size(profile->sources))
      costs->any_traits = shader_traits_of(NULL);
   g_hash_table_foreach(profile->sources, add_traits, &costs->any_traits);

   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
      costs->items[kind] = g_ptr_array_new_with_free_func(free_item);
      costs->ranked[kind] = g_ptr_array_new();
      costs->by_key[kind] = g_hash_table_new(hash_key, keys_equal);
   }
}

void
costs_clear(struct costs *costs)
{
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
      g_hash_table_unref(costs->by_key[kind]);
      g_ptr_array_unref(costs->ranked[kind]);
      g_ptr_array_unref(costs->items[kind]);
   }
   g_string_chunk_free(costs->texts);
}

static void
keep_as_worst(struct costs *costs, struct cost_item *item,
              const struct row *row)
{
   free_texts(&item->worst);
   item->worst = *row;
   item->worst.call = g_string_chunk_insert_const(costs->texts, row->call);
   item->worst.label = g_strdup(row->label);
   item->worst.group = g_strdup(row->group);
   item->worst.framebuffer_label = g_strdup(row->framebuffer_label);
   item->worst.values = NULL;
   item->worst.experiment = NULL;
}

static int
find_id(struct costs *costs, enum total_kind kind, struct cost_key key,
        const struct row *row)
{
   GPtrArray *items = costs->items[kind];
   struct cost_item *item = g_hash_table_lookup(costs->by_key[kind], &key);
   const bool is_rest = !item && items->len >= max_items[kind];
   if (is_rest) {
      /* Draws still differ by their call and program. */
      key = (struct cost_key){
         .hash = UINT64_MAX,
         .program_id = key.program_id,
         .text = kind == TOTAL_DRAW ? key.text : "",
      };
      item = g_hash_table_lookup(costs->by_key[kind], &key);
   }
   if (item)
      return item->id;

   item = g_new0(struct cost_item, 1);
   item->key = key;
   item->key.text = g_string_chunk_insert_const(costs->texts, key.text);
   item->id = (int)items->len;
   item->is_rest = is_rest && kind != TOTAL_DRAW;
   item->experiment.left_out = "";
   keep_as_worst(costs, item, row);
   if (kind == TOTAL_PROGRAM)
      item->traits = shader_traits_of(
         g_hash_table_lookup(costs->profile->sources, &key.hash));
   g_ptr_array_add(items, item);
   g_hash_table_insert(costs->by_key[kind], &item->key, item);
   return item->id;
}

/* A framebuffer that is made anew in each frame keeps its label, if not its
 * name.
 */
static struct cost_key
pass_key(const struct row *row)
{
   return (struct cost_key){
      .context = row->context,
      .name = row->framebuffer_label[0] ? 0 : row->framebuffer,
      .text = row->framebuffer_label,
   };
}

/* Contexts that share a program give it one name and one key. */
static struct cost_key
program_key(const struct row *row)
{
   return (struct cost_key){
      .hash = row->program_key,
      .context = row->program_key ? 0 : row->context,
      .name = row->program,
      .text = "",
   };
}

/* Vertex counts within a power of two count as the same mesh, since culling and
 * particles change them a little from frame to frame.
 */
static struct cost_key
draw_key(const struct costs *costs, const struct row *row)
{
   uint64_t target = row->ids[TOTAL_PASS];
   if (row->state != NO_ID && row->framebuffer && !row->framebuffer_label[0])
      target = (uint64_t)g_array_index(costs->profile->states,
                                       struct draw_state, row->state)
                  .target_hash
               << 32;
   return (struct cost_key){
      .hash = target,
      .context = row->context,
      .name = g_bit_storage(row->named_vertices),
      .program_id = row->ids[TOTAL_PROGRAM],
      .group_id = row->ids[TOTAL_GROUP],
      .text = row->call,
   };
}

void
costs_identify(struct costs *costs, struct row *row)
{
   if (row->level == SPOOL_FRAME)
      return;
   row->ids[TOTAL_PASS] = find_id(costs, TOTAL_PASS, pass_key(row), row);
   if (row->level != SPOOL_DRAW)
      return;

   if (row->program)
      row->ids[TOTAL_PROGRAM] =
         find_id(costs, TOTAL_PROGRAM, program_key(row), row);
   if (row->group[0])
      row->ids[TOTAL_GROUP] = find_id(
         costs, TOTAL_GROUP, (struct cost_key){.text = row->group}, row);
   row->ids[TOTAL_DRAW] = find_id(costs, TOTAL_DRAW, draw_key(costs, row), row);
}

struct cost_item *
costs_item(const struct costs *costs, const struct row *row,
           enum total_kind kind)
{
   return row->ids[kind] == NO_ID ? NULL
                                  : costs->items[kind]->pdata[row->ids[kind]];
}

void
costs_add(struct costs *costs, const struct row *row, double vertices,
          double fragments)
{
   costs->total += row->cost;
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
      struct cost_item *item = costs_item(costs, row, kind);
      if (!item)
         continue;

      if (!item->count || row->cost > item->worst.cost)
         keep_as_worst(costs, item, row);
      item->frame_count += !item->count || item->last_frame != row->frame;
      item->last_frame = row->frame;
      item->count++;
      item->total += row->cost;
      item->vertices += vertices;
      item->fragments += fragments;
      item->bottleneck_ns[row->bottleneck] += row->cost;
   }
}

void
costs_add_experiment(struct costs *costs, const struct row *row)
{
   const struct experiment *tried = row->experiment;
   struct experiment *best = &costs_item(costs, row, TOTAL_DRAW)->experiment;
   if (tried->left_out[0]) {
      best->left_out =
         g_string_chunk_insert_const(costs->texts, tried->left_out);
      return;
   }
   if (!(tried->whole_ns > 0) || isnan(tried->without_pixels_ns))
      return;

   /* Other work on the machine can only make a time longer. */
   if (!best->whole_ns)
      best->whole_ns = best->without_pixels_ns = best->tiny_textures_ns = NAN;
   best->whole_ns = fmin(best->whole_ns, tried->whole_ns);
   best->without_pixels_ns =
      fmin(best->without_pixels_ns, tried->without_pixels_ns);
   best->tiny_textures_ns =
      fmin(best->tiny_textures_ns, tried->tiny_textures_ns);
}

static int
costliest_first(const void *left, const void *right)
{
   const struct cost_item *a = *(struct cost_item *const *)left;
   const struct cost_item *b = *(struct cost_item *const *)right;
   return (a->total < b->total) - (a->total > b->total);
}

void
costs_rank(struct costs *costs)
{
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
      for (unsigned id = 0; id < costs->items[kind]->len; id++) {
         struct cost_item *item = costs->items[kind]->pdata[id];
         if (item->count)
            g_ptr_array_add(costs->ranked[kind], item);
      }
      g_ptr_array_sort(costs->ranked[kind], costliest_first);
   }
}

char *
cost_item_name(const struct cost_item *item, enum total_kind kind)
{
   static const char *const rests[TOTAL_KIND_COUNT] = {
      [TOTAL_PROGRAM] = "(further programs)",
      [TOTAL_PASS] = "(further framebuffers)",
      [TOTAL_GROUP] = "(further groups)",
   };
   const struct row *row = &item->worst;
   if (item->is_rest)
      return g_strdup(rests[kind]);
   if (kind == TOTAL_PROGRAM || kind == TOTAL_GROUP)
      return g_strdup(kind == TOTAL_PROGRAM ? row->label : row->group);

   const char *label = kind == TOTAL_PASS ? row->framebuffer_label : row->label;
   return g_strconcat(row->group, row->group[0] && label[0] ? ": " : "", label,
                      NULL);
}

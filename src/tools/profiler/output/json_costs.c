/* SPDX-License-Identifier: MIT */

/* The .json file's tables of programs, passes, groups and draws. */

#include <inttypes.h>

#include "output.h"
#include "profiler/analysis/bottleneck.h"
#include "profiler/analysis/cause.h"

#define LISTED_ITEMS 10

static json_t *
optional_id(int id)
{
   return json_from_index(id != NO_ID, id);
}

static json_t *
describe_experiment(const struct experiment *experiment)
{
   if (experiment->whole_ns <= 0)
      return experiment->left_out[0]
                ? json_pack("{ss}", "left_out", experiment->left_out)
                : json_null();

   const struct experiment_shares shares = experiment_shares(experiment);
   return json_pack(
      "{sf sf sf so so so}", "geometry", shares.geometry, "sampler",
      shares.sampler, "fragment", shares.fragment, "whole_ns",
      json_from_value(experiment->whole_ns), "without_pixels_ns",
      json_from_value(experiment->without_pixels_ns), "tiny_textures_ns",
      json_from_value(experiment->tiny_textures_ns));
}

/* What the item is. Places and names are those of its costliest row. */
static json_t *
describe_identity(const struct cost_item *item, enum total_kind kind)
{
   const struct row *row = &item->worst;
   const json_int_t context = row->context;
   const bool is_one = !item->is_rest;
   g_autofree char *name = cost_item_name(item, kind);

   if (kind == TOTAL_GROUP)
      return json_pack("{ss}", "group", name);
   if (kind == TOTAL_PROGRAM)
      return json_pack("{sI so ss}", "context", context, "program",
                       json_from_index(is_one, row->program), "label", name);

   const bool is_draw = kind == TOTAL_DRAW;
   json_t *object = json_pack(
      "{sI sI so ss so so ss ss}", "context", context, "pass",
      (json_int_t)row->pass, "draw", json_from_index(is_draw, row->draw),
      "call", is_draw ? row->call : "", "program",
      json_from_index(is_draw, row->program), "framebuffer",
      json_from_index(is_one, row->framebuffer), "name", name, "label",
      !is_one   ? name
      : is_draw ? row->label
                : row->framebuffer_label);
   if (is_draw)
      json_object_update_new(
         object, json_pack("{so so so sI so so}", "program_id",
                           optional_id(row->ids[TOTAL_PROGRAM]), "pass_id",
                           optional_id(row->ids[TOTAL_PASS]), "group_id",
                           optional_id(row->ids[TOTAL_GROUP]), "named_vertices",
                           (json_int_t)row->named_vertices, "state",
                           optional_id(row->state), "experiment",
                           describe_experiment(&item->experiment)));
   return object;
}

static void
add_sources(json_t *object, const struct profile *profile,
            const struct cost_item *item)
{
   const uint64_t key = item->is_rest ? 0 : item->key.hash;
   json_t *sources = g_hash_table_lookup(profile->sources, &key);
   json_object_set_new(object, "key",
                       key ? json_sprintf("%016" PRIx64, key) : json_null());
   json_object_set_new(object, "sources",
                       sources ? json_incref(sources) : json_array());
}

json_t *
describe_table(const struct analysis *analysis, enum total_kind kind)
{
   const GPtrArray *items = analysis->costs->items[kind];
   json_t *table = json_array();
   for (unsigned id = 0; id < items->len; id++) {
      const struct cost_item *item = items->pdata[id];
      json_t *object = describe_identity(item, kind);
      json_object_set_new(object, "total", json_from_value(item->total));
      if (kind == TOTAL_PROGRAM)
         add_sources(object, analysis->profile, item);
      json_array_append_new(table, object);
   }
   return table;
}

static json_t *
describe_totals(const struct analysis *analysis, const struct cost_item *item)
{
   const double share =
      analysis->costs->total > 0 ? item->total / analysis->costs->total : NAN;
   const uint64_t call_number = item->worst.call_number;
   return json_pack(
      "{si so so sI sI so so sI so ss}", "id", item->id, "share",
      json_from_value(share), "percent", json_from_value(100 * share), "count",
      (json_int_t)item->count, "frames", (json_int_t)item->frame_count, "total",
      json_from_value(item->total), "mean",
      json_from_value(item->total / (double)item->frame_count), "worst_frame",
      (json_int_t)item->worst.frame, "call_number",
      json_from_index(call_number != SPOOL_NO_CALL_NUMBER, call_number),
      "bottleneck",
      bottleneck_names[index_of_largest(item->bottleneck_ns, BOTTLENECK_COUNT,
                                        BOTTLENECK_UNKNOWN)]);
}

json_t *
describe_costliest(const struct analysis *analysis, enum total_kind kind)
{
   const GPtrArray *items = analysis->costs->ranked[kind];
   json_t *list = json_array();
   for (unsigned i = 0; i < MIN(items->len, LISTED_ITEMS); i++) {
      json_t *object = describe_identity(items->pdata[i], kind);
      json_object_update_new(object,
                             describe_totals(analysis, items->pdata[i]));
      json_array_append_new(list, object);
   }
   return list;
}

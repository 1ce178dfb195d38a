/* SPDX-License-Identifier: MIT */

/* Writes the result of a comparison as JSON. docs/profile-files.md lists the
 * members. */

#include "document.h"
#include "profiler/format/members.h"
#include "reasons.h"

static const char *const list_names[PART_KIND_COUNT] = {
   "programs", "passes", "kernels", "causes", "functions"};

static json_t *
describe_side(const struct side *side)
{
   json_t *flagged = json_object();
   FOR_EACH(const struct run, run, side->runs) {
      FOR_EACH(const struct flag, flag, run->flagged_frames)
         json_object_set_new(
            flagged, flag->status,
            json_integer(flag->count + json_integer_value(json_object_get(
                                          flagged, flag->status))));
   }
   return json_pack(
      "{ss sb sI si so so}", "device", side->device, "simulated",
      side->is_simulated, "frames", (json_int_t)side_run(side, 0)->frame_count,
      "runs", side->runs->len, "problems", list_write(NULL, side->problems),
      "flagged_frames", flagged);
}

static void
add_interval(json_t *object, const struct outcome *outcome, bool has_limit)
{
   const struct change *change = &outcome->change;
   const bool has_answer = has_limit && outcome->is_judged;
   json_object_update_new(
      object,
      json_pack("{ss? s[oo] so so so}", "answer",
                has_answer ? answer_names[change->answer] : NULL,
                change->is_in_percent ? "interval_percent" : "interval",
                json_from_value(change->low), json_from_value(change->high),
                "pairs_needed",
                json_from_value(
                   change->pairs_needed ? (double)change->pairs_needed : NAN),
                "before_spread_percent",
                json_from_value(change->spreads_percent[BEFORE]),
                "after_spread_percent",
                json_from_value(change->spreads_percent[AFTER])));
}

/* Returns the JSON object for one compared metric. Members that do not apply,
 * such as the confidence interval of an exact count, are left out. */
static json_t *
describe_outcome(const struct outcome *outcome, bool has_limit)
{
   const struct metric *metric = &outcome->figure.metric;
   const struct change *change = &outcome->change;
   json_t *object = json_pack(
      "{ss ss so so so sb}", "name", metric->symbol, "unit", metric->unit,
      "before", json_from_value(change->medians[BEFORE]), "after",
      json_from_value(change->medians[AFTER]), "change_percent",
      json_from_value(change->percent), "fails",
      outcome_is(outcome, ANSWER_FAIL));
   if (metric->origin != ORIGIN_COUNTED)
      json_object_set_new(object, "origin",
                          json_string(origin_names[metric->origin]));
   if (outcome->criterion.higher_is_better)
      json_object_set_new(object, "higher_is_better", json_true());
   if (!change->is_exact)
      add_interval(object, outcome, has_limit);
   return object;
}

static json_t *
describe_function(const struct part *part)
{
   const struct function *function = &part->function;
   return json_pack("{ss ss ss? so sb}", "name", function->name, "module",
                    part->module.name, "file", function->file, "line",
                    function->line == NONE ? json_null()
                                           : json_integer(function->line),
                    "waiting", part->waits);
}

static json_t *
describe_match(const struct match *match, enum part_kind kind)
{
   const struct part *part = match_part(match);
   const double change = match->costs[AFTER] - match->costs[BEFORE];
   json_t *object = json_object();
   if (kind == PART_PROGRAM || kind == PART_PASS)
      json_object_set_new(object, kind == PART_PASS ? "framebuffer" : "program",
                          part->number == NONE ? json_null()
                                               : json_integer(part->number));
   json_object_update_new(
      object,
      json_pack("{ss so so so so}", kind <= PART_PASS ? "label" : "name",
                part->label, "before", json_from_value(match->costs[BEFORE]),
                "after", json_from_value(match->costs[AFTER]), "change",
                json_from_value(change), "change_percent",
                json_from_value(100 * change / match->costs[BEFORE])));
   if (kind == PART_FUNCTION)
      json_object_update_new(object, describe_function(part));
   return object;
}

static json_t *
describe_shader(const struct shader_change *shader)
{
   json_t *object =
      json_pack("{sI ss ss sI}", "program", (json_int_t)shader->program->number,
                "label", shader->program->label, "stage", shader->stage,
                "simd_width", (json_int_t)shader->simd_width);
   for (unsigned i = 0; i < STATISTIC_COUNT; i++)
      json_object_set_new(object, statistic_names[i],
                          json_pack("{so so sb}", "before",
                                    json_from_value(shader->values[BEFORE][i]),
                                    "after",
                                    json_from_value(shader->values[AFTER][i]),
                                    "fails", shader->fails[i]));
   return object;
}

/* Appends `item` to the array named `list` in `whole`. All scenes (workloads)
 * share that array, so if there are several, the item gets its scene's name. */
static void
append(json_t *whole, const char *list, const struct scene *scene, json_t *item)
{
   if (scene->name)
      json_object_set_new(item, "scene", json_string(scene->name));
   json_array_append_new(json_object_get(whole, list), item);
}

static void
add_chapter(json_t *whole, const struct chapter *chapter, bool has_limit)
{
   const struct scene *scene = chapter->scene;
   json_t *sides =
      json_pack("{so so}", "before", describe_side(&scene->sides[BEFORE]),
                "after", describe_side(&scene->sides[AFTER]));
   const struct metric *cost = &scene->sides[BEFORE].cost;
   json_object_update_missing(whole, sides);
   json_object_update_missing_new(
      whole, json_pack("{ss ss ss}", "ranked_by", cost->symbol, "unit",
                       cost->unit, "origin", origin_names[cost->origin]));
   append(whole, "scenes", scene, sides);

   FOR_EACH(const struct outcome, outcome, scene->outcomes)
      append(whole, "metrics", scene, describe_outcome(outcome, has_limit));
   FOR_EACH(const struct shader_change, shader, scene->shaders.items)
      append(whole, "shaders", scene, describe_shader(shader));
   for (unsigned kind = 0; kind < PART_KIND_COUNT; kind++) {
      FOR_EACH(const struct match, match, chapter->changes[kind])
         append(whole, list_names[kind], scene, describe_match(match, kind));
   }
}

void
document_to_json(FILE *file, const void *data)
{
   const struct document *document = data;
   const struct gate *gate = document->gate;
   const bool has_limit = gate_options_has_limit(gate->options);
   json_auto_t *whole = json_pack(
      "{ss? so so s[] s[] s[]}", "answer",
      has_limit ? answer_names[gate->answer] : NULL, "reasons",
      list_write(NULL, document->reasons), "warnings",
      list_write(NULL, gate->remarks), "scenes", "metrics", "shaders");
   for (unsigned kind = 0; kind < PART_KIND_COUNT; kind++)
      json_object_set_new(whole, list_names[kind], json_array());
   FOR_EACH(const struct chapter, chapter, document->chapters)
      add_chapter(whole, chapter, has_limit);
   json_dumpf(whole, file, JSON_INDENT(2));
   fputc('\n', file);
}

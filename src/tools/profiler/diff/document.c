/* SPDX-License-Identifier: MIT */

#include "document.h"

#include <inttypes.h>
#include <string.h>

#include "common/format.h"
#include "function_changes.h"
#include "reasons.h"
#include "source_diff.h"

#define LISTED_PARTS   5
#define LISTED_SOURCES 6
#define LONGEST_NAME   200

/* The report lists a shader program only if its time changed by more than this
 * share of all shader programs' time. The same holds for render passes, kernels
 * and the causes of a frame's time. */
#define LEAST_SHARE_LISTED 0.01

static struct table *
add_table(struct chapter *chapter, const char *title, GPtrArray *pool)
{
   return list_add(chapter->tables, (struct table){text_printable(title), false,
                                                   list_new(pool, g_free)});
}

static struct table_line *
add_line(struct table *table, const char *name, const double values[2],
         const char *unit)
{
   const double growth = values[AFTER] - values[BEFORE];
   const struct table_line line = {
      .name = text_printable(name),
      .before = value_text(values[BEFORE], unit),
      .after = value_text(values[AFTER], unit),
      .change = percent_text(growth ? 100 * growth / fabs(values[BEFORE]) : 0),
      .interval = "",
      .note = "",
      .answer = NONE,
   };
   return list_add(table->lines, line);
}

static const char *
join_notes(const char *first, const char *second)
{
   return text_printf("%s%s%s", first, first[0] && second[0] ? ", " : "",
                      second);
}

static const char *
note_on(const struct outcome *outcome, bool has_limit)
{
   const struct criterion *criterion = &outcome->criterion;
   const struct change *change = &outcome->change;
   const enum origin origin = outcome->figure.metric.origin;
   const bool has_own_limit =
      outcome->is_compared && has_limit &&
      criterion->tolerance >
         criterion->limit_percent / 100 * fabs(change->medians[BEFORE]);

   const char *note = has_limit && !outcome->is_judged ? "not judged" : "";
   if (has_own_limit)
      note = text_printf("limit %s", limit_text(outcome));
   if (criterion->higher_is_better)
      note = join_notes(note, "higher is better");
   if (origin == ORIGIN_MODELLED || origin == ORIGIN_UNVERIFIED)
      note = join_notes(note, origin_names[origin]);
   return note;
}

static void
add_metrics(struct chapter *chapter, const struct gate *gate)
{
   const bool has_limit = gate_options_has_limit(gate->options);
   struct table *table = add_table(chapter, "Metric", gate->pool);
   table->has_metrics = true;
   FOR_EACH(const struct outcome, outcome, chapter->scene->outcomes) {
      const struct metric *metric = &outcome->figure.metric;
      struct table_line *line =
         add_line(table, metric->symbol, outcome->change.medians, metric->unit);
      line->change = percent_text(outcome->change.percent);
      line->interval = interval_text(outcome);
      line->note = note_on(outcome, has_limit);
      line->outcome = outcome;
      if (has_limit && outcome->is_judged)
         line->answer = outcome->is_compared ? (int)outcome->change.answer
                                             : ANSWER_CANNOT_TELL;
   }
}

static void
add_shader(struct table *table, const struct shader_change *shader)
{
   const double *old = shader->values[BEFORE], *new = shader->values[AFTER];
   struct table_line *line = add_line(
      table, shader_change_name(shader),
      (double[]){old[STATISTIC_INSTRUCTIONS], new[STATISTIC_INSTRUCTIONS]},
      statistic_names[STATISTIC_INSTRUCTIONS]);
   if (isnan(old[0]) || isnan(new[0]))
      line->change = isnan(old[0]) ? "new" : "gone";
   if (shader->is_other_width)
      line->note = isnan(old[0]) ? "the compiler now makes this width too"
                                 : "the compiler no longer makes this width";

   for (unsigned i = 0; i < STATISTIC_COUNT; i++) {
      if (shader->fails[i])
         line->answer = ANSWER_FAIL;
      if (i != STATISTIC_INSTRUCTIONS && fmax(old[i], 0) != fmax(new[i], 0))
         line->note = join_notes(
            line->note, text_printf("%s %.0f to %.0f", statistic_names[i],
                                    fmax(old[i], 0), fmax(new[i], 0)));
   }
}

static void
add_shaders(struct chapter *chapter, GPtrArray *pool)
{
   const GPtrArray *shaders = chapter->scene->shaders.items;
   if (!shaders->len)
      return;
   struct table *table = add_table(
      chapter, "Instructions of the shaders whose compiled code changed", pool);
   FOR_EACH(const struct shader_change, shader, shaders)
      add_shader(table, shader);
}

static const char *
title_of(enum part_kind kind, const struct side *side)
{
   const char *cost = text_printf(
      "%s%s", side->cost.origin == ORIGIN_MODELLED ? "modelled " : "",
      side->cost.symbol);
   const char *span = side_run(side, 0)->frame_count ? " per frame" : "";
   switch (kind) {
   case PART_PROGRAM:
      return text_printf("Shader programs whose %s%s changed most", cost, span);
   case PART_PASS:
      return text_printf("Passes whose %s%s changed most", cost, span);
   case PART_KERNEL:
      return "Kernels whose time changed most";
   case PART_CAUSE:
      return text_printf("Causes whose time%s changed most", span);
   default:
      return text_printf("Functions whose time%s changed most", span);
   }
}

/* Returns the change in cost that a shader program, function or the like must
 * exceed to be listed. It is 0 for costs that are not measured times, since
 * they have no noise, and for functions, whose noise function_changes() has
 * already filtered out. */
static double
least_change_listed(const struct side *before, enum part_kind kind)
{
   if (kind == PART_FUNCTION ||
       (kind <= PART_PASS && before->cost.origin != ORIGIN_MEASURED))
      return 0;
   const struct parts *parts = &before->parts[kind];
   double whole = 0;
   FOR_EACH(const struct part, part, parts->items)
      whole += fmax(part->cost, 0) / parts->run_count;
   return LEAST_SHARE_LISTED * whole;
}

static const char *
place_of(const struct function *function)
{
   g_autofree char *name = g_path_get_basename(function->file);
   return text_printable(function->line == NONE
                            ? name
                            : text_printf("%s:%" PRId64, name, function->line));
}

static void
add_largest_changes(struct chapter *chapter, enum part_kind kind,
                    const GPtrArray *matches, GPtrArray *pool)
{
   const struct side *before = &chapter->scene->sides[BEFORE];
   const bool is_by_cost = kind == PART_PROGRAM || kind == PART_PASS;
   const double least = least_change_listed(before, kind);

   GPtrArray *listed = chapter->changes[kind] = list_new(pool, NULL);
   struct table *table = NULL;
   FOR_EACH(struct match, match, matches) {
      if (listed->len == LISTED_PARTS ||
          !(fabs(match->costs[AFTER] - match->costs[BEFORE]) > least))
         break;
      if (!table)
         table = add_table(chapter, title_of(kind, before), pool);
      struct table_line *line =
         add_line(table, part_name(match_part(match), kind), match->costs,
                  is_by_cost ? before->cost.unit : "ns");
      if (!match->parts[BEFORE] || !match->parts[AFTER])
         line->change = match->parts[AFTER] ? "new" : "gone";
      if (match_part(match)->function.file)
         line->note = place_of(&match_part(match)->function);
      g_ptr_array_add(listed, match);
   }
}

/* Returns the sources of all the program's shaders for this stage, joined by
 * newlines. */
static const char *
source_of_stage(const struct part *program, const char *stage)
{
   const char *text = "";
   FOR_EACH(const struct source, source, program->sources) {
      if (source->stage == stage)
         text =
            text[0] ? text_printf("%s\n%s", text, source->text) : source->text;
   }
   return text;
}

static void
add_source_changes(struct chapter *chapter, const struct match *match,
                   GPtrArray *pool)
{
   const struct part *old = match->parts[BEFORE], *new = match->parts[AFTER];
   if (!old || !new || !old->sources || !new->sources ||
       old->code_key == new->code_key)
      return;

   g_autoptr(GHashTable) stages = g_hash_table_new(NULL, NULL);
   for (unsigned side = BEFORE; side <= AFTER; side++) {
      FOR_EACH(const struct source, source, match->parts[side]->sources) {
         if (chapter->source_changes->len == LISTED_SOURCES ||
             !g_hash_table_add(stages, (char *)source->stage))
            continue;
         const struct source_change change = {
            text_printable(text_printf(
               "%s, %s shader", part_name(new, PART_PROGRAM), source->stage)),
            source_diff(source_of_stage(old, source->stage),
                        source_of_stage(new, source->stage), pool),
         };
         if (change.lines->len)
            list_add(chapter->source_changes, change);
      }
   }
}

static bool
shows_times(const struct scene *scene)
{
   FOR_EACH(const struct outcome, outcome, scene->outcomes) {
      if (outcome->figure.noise != NOISE_NONE)
         return true;
   }
   return false;
}

/* Adds to the report a table of the shader programs, functions or other things
 * of this `kind` whose cost changed most, and the changed lines of their
 * shaders. Functions and causes (activities such as compiling) serve only to
 * explain a change in time, so they are left out if only counts are compared.
 * Nothing is added if the runs before and after the change differ in --per, or
 * measure cost by different metrics. */
static void
add_parts(struct chapter *chapter, enum part_kind kind, GPtrArray *pool)
{
   const struct side *sides = chapter->scene->sides;
   const bool are_alike = sides[BEFORE].level == sides[AFTER].level &&
                          sides[BEFORE].cost.symbol == sides[AFTER].cost.symbol;
   const bool is_wanted = (kind != PART_CAUSE && kind != PART_FUNCTION) ||
                          shows_times(chapter->scene);
   const struct parts *before = &sides[BEFORE].parts[kind];
   const struct parts *after = &sides[AFTER].parts[kind];
   const GPtrArray *matches = !are_alike || !is_wanted ? list_new(pool, NULL)
                              : kind == PART_FUNCTION
                                 ? function_changes(before, after, pool)
                                 : largest_changes(before, after, kind, pool);
   add_largest_changes(chapter, kind, matches, pool);
   FOR_EACH(const struct match, match, matches)
      add_source_changes(chapter, match, pool);
}

static const char *
introduce(const struct side *side)
{
   const int64_t frames = side_run(side, 0)->frame_count;
   const char *name = side_name(side);
   const long length = g_utf8_strlen(name, -1);
   g_autofree char *start =
      g_utf8_substring(name, 0, MIN(length, LONGEST_NAME));
   return text_printable(text_printf(
      "%s%s: %s on %s%s%s", start, length > LONGEST_NAME ? "..." : "",
      frames || !side->queue_api_name
         ? text_keep(format_plural(frames, "frame", "frames").text)
         : side->queue_api_name,
      side->device, side->is_simulated ? " (simulated)" : "",
      side->runs->len > 1 ? text_printf(", %u runs", side->runs->len) : ""));
}

static void
add_chapter(struct document *document, const struct scene *scene)
{
   GPtrArray *pool = document->gate->pool;
   struct chapter chapter = {
      .scene = scene,
      .title = scene->name ? text_printable(scene->name) : "",
      .sides = {introduce(&scene->sides[BEFORE]),
                introduce(&scene->sides[AFTER])},
      .tables = list_new(pool, g_free),
      .source_changes = list_new(pool, g_free),
   };
   add_metrics(&chapter, document->gate);
   add_shaders(&chapter, pool);
   for (unsigned kind = 0; kind < PART_KIND_COUNT; kind++)
      add_parts(&chapter, kind, pool);
   list_add(document->chapters, chapter);
}

struct document
document_of(const struct gate *gate)
{
   struct document document = {
      .gate = gate,
      .headline = reasons_headline(gate),
      .reasons = reasons_list(gate),
      .chapters = list_new(gate->pool, g_free),
      .legend = "Before and after are medians over the runs. The true change "
                "lies in the interval with 95% confidence. A count that was "
                "the same in every run needs no interval.",
   };
   FOR_EACH(const struct scene, scene, gate->scenes)
      add_chapter(&document, scene);
   return document;
}

struct table_columns
table_columns_of(const struct table *table)
{
   struct table_columns columns = {0};
   FOR_EACH(const struct table_line, line, table->lines) {
      columns.has_intervals |= line->interval[0] != '\0';
      columns.has_answers |= line->answer != NONE;
      columns.has_notes |= line->note[0] != '\0';
   }
   return columns;
}

const char *
line_answer_text(const struct table_line *line)
{
   return line->answer == NONE          ? ""
          : line->answer == ANSWER_FAIL ? "FAIL"
                                        : answer_names[line->answer];
}

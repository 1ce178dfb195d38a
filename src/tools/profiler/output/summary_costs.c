/* SPDX-License-Identifier: MIT */

#include "summary_costs.h"

#include <inttypes.h>

#include "common/format.h"
#include "profiler/analysis/bottleneck.h"
#include "profiler/json_values.h"

#define LISTED_DRAWS   10
#define LISTED_SHADERS 12

static const struct listing {
   const char *title;
   const char *further_columns;
   unsigned length;
} listings[TOTAL_KIND_COUNT] = {
   [TOTAL_PROGRAM] = {"shader programs", " ctx program", 5},
   [TOTAL_PASS] = {"passes", " ctx pass framebuffer", 5},
   [TOTAL_GROUP] = {"debug groups", "", 5},
   [TOTAL_DRAW] = {"draws", " ctx pass  draw program  call", LISTED_DRAWS},
};

void
summary_end_line(FILE *file, const char *text)
{
   g_autofree char *printable = format_printable(text);
   fprintf(file, "%s%s\n", text[0] ? "  " : "", printable);
}

static void
put_place(FILE *file, const struct cost_item *item, enum total_kind kind)
{
   const struct row *row = &item->worst;
   if (item->is_rest || kind == TOTAL_GROUP)
      return;

   fprintf(file, " %3u", row->context);
   if (kind == TOTAL_PROGRAM) {
      fprintf(file, " %7u", row->program);
   } else if (kind == TOTAL_PASS) {
      fprintf(file, " %4u %11u", row->pass, row->framebuffer);
   } else {
      g_autofree char *call = format_printable(row->call);
      fprintf(file, " %4u %5u %7u  %s", row->pass, row->draw, row->program,
              call);
      if (row->call_number != SPOOL_NO_CALL_NUMBER)
         fprintf(file, " (call %" PRIu64 ")", row->call_number);
   }
}

static void
put_item(FILE *file, const struct analysis *analysis,
         const struct cost_item *item, enum total_kind kind)
{
   const double frames = (double)item->frame_count;
   fprintf(
      file, "  %6s %9s %7s %9s %9s %6" PRIu64,
      format_value(100 * item->total / analysis->costs->total, "percent").text,
      format_value(item->total / frames, analysis_cost_metric(analysis)->unit)
         .text,
      format_count((double)item->count / frames).text,
      format_count(item->vertices / frames).text,
      format_count(item->fragments / frames).text, item->worst.frame);
   put_place(file, item, kind);

   g_autofree char *name = cost_item_name(item, kind);
   summary_end_line(file, name);
}

static bool
has_modelled_fragments(const struct analysis *analysis)
{
   const int column = analysis->columns.fragments;
   return column != NO_COLUMN &&
          metric_at(analysis->profile->metrics, column)->origin ==
             ORIGIN_MODELLED;
}

static void
put_listing(FILE *file, const struct analysis *analysis, enum total_kind kind)
{
   const GPtrArray *items = analysis->costs->ranked[kind];
   const struct metric *cost = analysis_cost_metric(analysis);
   if (!items->len)
      return;

   g_autofree char *symbol = format_printable(cost->symbol);
   fprintf(file,
           "\nCostliest %s, by %s%s over all frames%s\n"
           "   share      mean   count  vertices fragments  worst%s\n",
           listings[kind].title,
           cost->origin == ORIGIN_MODELLED ? "modelled " : "", symbol,
           has_modelled_fragments(analysis) ? "; fragments are modelled" : "",
           listings[kind].further_columns);
   for (unsigned i = 0; i < MIN(items->len, listings[kind].length); i++)
      put_item(file, analysis, items->pdata[i], kind);
}

static void
put_experiments(FILE *file, const struct analysis *analysis)
{
   const GPtrArray *draws = analysis->costs->ranked[TOTAL_DRAW];
   const char *heading = "\nExperiments on the costliest draws\n"
                         "   share geometry  sampler fragment"
                         " ctx pass  draw program  call\n";
   for (unsigned i = 0; i < MIN(draws->len, LISTED_DRAWS); i++) {
      const struct cost_item *draw = draws->pdata[i];
      const bool is_tried = draw->experiment.whole_ns > 0;
      if (!is_tried && !draw->experiment.left_out[0])
         continue;

      const struct experiment_shares shares =
         is_tried ? experiment_shares(&draw->experiment)
                  : (struct experiment_shares){NAN, NAN, NAN};
      fprintf(
         file, "%s  %6s %8s %8s %8s", heading,
         format_value(100 * draw->total / analysis->costs->total, "percent")
            .text,
         format_value(round(100 * shares.geometry), "percent").text,
         format_value(round(100 * shares.sampler), "percent").text,
         format_value(round(100 * shares.fragment), "percent").text);
      heading = "";
      put_place(file, draw, TOTAL_DRAW);

      g_autofree char *remark =
         is_tried ? cost_item_name(draw, TOTAL_DRAW)
                  : g_strconcat("left out: ", draw->experiment.left_out, NULL);
      summary_end_line(file, remark);
   }
}

static int
worst_shader_first(const void *left, const void *right)
{
   const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
   const char *by = member_number(a, "spills") != member_number(b, "spills")
                       ? "spills"
                       : "instructions";
   return compare_doubles(&(double){member_number(b, by)},
                          &(double){member_number(a, by)});
}

static void
put_shaders(FILE *file, const struct profile *profile)
{
   g_autoptr(GPtrArray) shaders = g_ptr_array_new();
   size_t index;
   json_t *shader;
   json_array_foreach(json_object_get(profile->facts, "shaders"), index, shader)
   {
      if (member_text(shader, "stage")[0])
         g_ptr_array_add(shaders, shader);
   }
   if (!shaders->len)
      return;

   g_ptr_array_sort(shaders, worst_shader_first);
   fputs("\nLargest shaders\n  ctx program stage SIMD instructions spills\n",
         file);
   for (unsigned i = 0; i < MIN(shaders->len, LISTED_SHADERS); i++) {
      shader = shaders->pdata[i];
      g_autofree char *stage = format_printable(member_text(shader, "stage"));
      fprintf(file, "  %3.0f %7.0f %5s %4.0f %12.0f %6.0f",
              member_number(shader, "context"),
              member_number(shader, "program"), stage,
              member_number(shader, "simd_width"),
              member_number(shader, "instructions"),
              member_number(shader, "spills"));
      summary_end_line(file, member_text(shader, "label"));
   }
}

void
summary_put_costs(FILE *file, const struct analysis *analysis)
{
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++)
      put_listing(file, analysis, kind);
   put_experiments(file, analysis);
   put_shaders(file, analysis->profile);
}

/* SPDX-License-Identifier: MIT */

#include "summary_tables.h"

#include <inttypes.h>

#include "common/format.h"
#include "profiler/analysis/blame.h"

#define LISTED_DRAWS     10
#define LISTED_FUNCTIONS 8
#define LISTED_KERNELS   10
#define LISTED_SHADERS   12

#define TIME(ns)       format_value(ns, "ns").text
#define PERCENT(share) format_value(100 * (share), "percent").text

static const struct listing {
   enum total_kind kind;
   unsigned length;
   const char *title;
   const char *further_columns;
} listings[] = {
   {TOTAL_PROGRAM, 5, NULL /* the title is made from api::code_noun */,
    " ctx program"},
   {TOTAL_PASS, 5, "passes", " ctx pass framebuffer"},
   {TOTAL_GROUP, 5, "debug groups", ""},
   {TOTAL_DRAW, LISTED_DRAWS, "draws", " ctx pass  draw program  call"},
};

void
summary_end_line(FILE *file, const char *text)
{
   fprintf(file, "%s%s\n", text[0] ? "  " : "", text_printable(text));
}

/* Prints "name" and a newline, to finish the table line that shows "total", the
 * summed cost of a draw, kernel or the like. If some of its measurements have
 * no value, it also says how many, since the sum is then too low.
 */
static void
end_total(FILE *file, const struct total *total, const char *name)
{
   if (total->missing_count)
      name = text_printf("%s%s(no value in %" PRId64 " of %s)", name,
                         name[0] ? "  " : "", total->missing_count,
                         format_plural(total->count, "row", "rows").text);
   summary_end_line(file, name);
}

static void
put_place(FILE *file, const struct total *total, enum total_kind kind)
{
   const struct row *row = &total->row;
   if (total->is_rest || kind == TOTAL_GROUP)
      return;

   fprintf(file, " %3" PRId64, row->context);
   if (kind == TOTAL_PROGRAM)
      fprintf(file, " %7" PRId64, row->program);
   else if (kind == TOTAL_PASS)
      fprintf(file, " %4" PRId64 " %11" PRId64, row->pass, row->framebuffer);
   else
      fprintf(file, " %4" PRId64 " %5" PRId64 " %7" PRId64 "  %s", row->pass,
              row->draw, row->program, text_printable(row->call));
   if (kind == TOTAL_DRAW && row->call_number != NONE)
      fprintf(file, " (call %" PRId64 ")", row->call_number);
}

static struct short_text
count_for_a_frame(const struct total *total, enum known metric)
{
   return format_count(total->sum_counts[metric] < total->count
                          ? NAN
                          : total->sums[metric] / (double)total->frame_count);
}

static void
put_listing(FILE *file, const struct analysis *analysis,
            const struct listing *listing)
{
   const struct columns *columns = &analysis->profile->columns;
   const GPtrArray *totals = analysis->totals->ranked[listing->kind];
   const struct metric *cost = cost_metric(analysis->profile);
   const struct metric *fragments =
      list_at(columns->metrics, columns->known[KNOWN_FRAGMENTS]);
   if (!totals->len)
      return;

   fprintf(file,
           "\nCostliest %s, by %s%s over all frames%s\n"
           "   share      mean   count  vertices fragments  worst%s\n",
           listing->title ?: text_printf("%ss", columns->api->code_noun),
           cost->origin == ORIGIN_MODELLED ? "modelled " : "",
           text_printable(cost->symbol),
           fragments && fragments->origin == ORIGIN_MODELLED
              ? "; fragments are modelled"
              : "",
           listing->further_columns);
   /* An entry whose measurements all lack a value ranks last, but could really
    * be the costliest. So such entries are printed even after the first
    * listing->length lines, as long as "room" allows more of them.
    */
   for (unsigned i = 0, room = listing->length; i < totals->len; i++) {
      const struct total *total = totals->pdata[i];
      if (i >= listing->length && (!isnan(total->total) || !room))
         continue;
      room -= isnan(total->total) && room;
      fprintf(
         file, "  %6s %9s %7s %9s %9s %6s", PERCENT(total->share),
         format_value(total->mean, cost->unit).text,
         format_count((double)total->count / (double)total->frame_count).text,
         count_for_a_frame(total, KNOWN_VERTICES).text,
         count_for_a_frame(total, KNOWN_FRAGMENTS).text,
         total->row.frame == NONE ? "-"
                                  : text_printf("%" PRId64, total->row.frame));
      put_place(file, total, listing->kind);
      end_total(file, total, total->name);
   }
   if (analysis->missing_rows)
      fprintf(file,
              "  The shares leave out %" PRId64 " of %s, for lack of %s.\n",
              analysis->missing_rows,
              format_plural(analysis->row_count, "row", "rows").text,
              text_printable(cost->symbol));
}

static void
put_experiments(FILE *file, const GPtrArray *draws)
{
   const char *heading = "\nExperiments on the costliest draws\n"
                         "   share geometry  sampler fragment     fits"
                         " ctx pass  draw program  call\n";
   for (unsigned i = 0; i < MIN(draws->len, LISTED_DRAWS); i++) {
      const struct total *draw = draws->pdata[i];
      const struct experiment *experiment = &draw->experiment;
      const bool is_tried = experiment->whole_ns > 0;
      if (!is_tried && !experiment->left_out)
         continue;

      fprintf(file, "%s  %6s", heading, PERCENT(draw->share));
      heading = "";
      const double shares[] = {experiment->geometry, experiment->sampler,
                               experiment->fragment, experiment->speaks_for};
      for (unsigned part = 0; part < G_N_ELEMENTS(shares); part++)
         fprintf(
            file, " %8s",
            format_value(is_tried ? round(100 * shares[part]) : NAN, "percent")
               .text);
      put_place(file, draw, TOTAL_DRAW);
      summary_end_line(
         file, is_tried ? draw->name
                        : text_printf("left out: %s", experiment->left_out));
   }
}

static int
worst_shader_first(const void *left, const void *right)
{
   const struct shader *a = *(struct shader *const *)left;
   const struct shader *b = *(struct shader *const *)right;
   const int64_t more = a->spills != b->spills
                           ? b->spills - a->spills
                           : b->instructions - a->instructions;
   return (more > 0) - (more < 0);
}

static void
put_shaders(FILE *file, const struct profile *profile)
{
   g_autoptr(GPtrArray) shaders = g_ptr_array_new();
   FOR_EACH(struct shader, shader, profile->shaders) {
      if (shader->stage)
         g_ptr_array_add(shaders, shader);
   }
   g_ptr_array_sort(shaders, worst_shader_first);

   if (shaders->len)
      fputs("\nLargest shaders\n  ctx program stage SIMD instructions spills\n",
            file);
   for (unsigned i = 0; i < MIN(shaders->len, LISTED_SHADERS); i++) {
      const struct shader *shader = shaders->pdata[i];
      fprintf(file,
              "  %3" PRId64 " %7" PRId64 " %5s %4" PRId64 " %12" PRId64
              " %6" PRId64,
              shader->context, shader->program, text_printable(shader->stage),
              shader->simd_width, shader->instructions, shader->spills);
      summary_end_line(file, shader->label);
   }
}

void
summary_put_context_tables(FILE *file, const struct analysis *analysis)
{
   for (unsigned i = 0; i < G_N_ELEMENTS(listings); i++)
      put_listing(file, analysis, &listings[i]);
   put_experiments(file, analysis->totals->ranked[TOTAL_DRAW]);
   put_shaders(file, analysis->profile);
}

void
summary_put_functions(FILE *file, const struct analysis *analysis)
{
   const GPtrArray *functions = analysis->functions;
   const bool has_frames = analysis->period.frame_count > 0;

   /* Stop at the first function that has so few stack samples that its share
    * could be chance.
    */
   unsigned count = 0;
   while (count < MIN(functions->len, LISTED_FUNCTIONS) &&
          ((struct function_total *)functions->pdata[count])->sample_count >=
             LEAST_SAMPLES)
      count++;
   if (count)
      fprintf(file,
              "\nCostliest functions, by CPU time, with the library calls "
              "that they make\n  %6s %9s %7s  %-15s  function\n",
              "share", has_frames ? "mean" : "time", "samples", "thread");
   const char *stripped = NULL;
   for (unsigned i = 0; i < count; i++) {
      const struct function_total *total = functions->pdata[i];
      if (!stripped &&
          g_str_has_prefix(total->name, text_printf("%s+0x", total->module)))
         stripped = total->module;
      g_autofree char *place =
         g_path_get_basename(total->file ? total->file : total->module);
      fprintf(file, "  %6s %9s %7" PRId64 "  %-15s", PERCENT(total->share),
              TIME(has_frames ? total->mean_ns : total->time_ns),
              total->sample_count, text_printable(total->thread_name));
      summary_end_line(file, total->file && total->line != NONE
                                ? text_printf("%s  (%s:%" PRId64 ")",
                                              total->name, place, total->line)
                                : text_printf("%s  (%s)", total->name, place));
   }
   if (stripped)
      fprintf(file,
              "  %s has no symbols. To get names, build it with -g or "
              "install its debug symbols.\n",
              text_printable(stripped));
}

static void
put_kernels(FILE *file, const GPtrArray *kernels)
{
   if (kernels->len)
      fprintf(file, "\nKernels\n  %7s %9s %9s %9s %14s %9s  name\n", "share",
              "time", "count", "mean", "global", "local");
   for (unsigned i = 0; i < MIN(kernels->len, LISTED_KERNELS); i++) {
      const struct total *kernel = kernels->pdata[i];
      fprintf(file, "  %7s %9s %9" PRId64 " %9s %14s %9s",
              PERCENT(kernel->share), TIME(kernel->total), kernel->count,
              TIME(kernel->mean), sizes_text(&kernel->row.global_size, 'x'),
              sizes_text(&kernel->row.local_size, 'x'));
      bool has_namesake = false;
      FOR_EACH(const struct total, other, kernels)
         has_namesake |=
            other != kernel && g_str_equal(other->name, kernel->name);
      end_total(file, kernel,
                has_namesake ? text_printf("%s (program %" PRId64 ")",
                                           kernel->name, kernel->row.program)
                             : kernel->name);
   }
   if (kernels->len > LISTED_KERNELS)
      fprintf(file, "  and %u more\n", kernels->len - LISTED_KERNELS);
}

void
summary_put_queue_tables(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   const struct queue_totals *totals = &analysis->queues;

   fprintf(file, "%s: %s in %s\n  %7s %9s %9s  device\n",
           profile->queue_columns.api->name,
           format_plural(totals->commands, "command", "commands").text,
           TIME(totals->span_ns), "busy", "time", "commands");
   FOR_EACH(const struct device, device, profile->devices) {
      fprintf(file, "  %7s %9s %9" PRId64, PERCENT(device->load.busy_share),
              TIME(device->load.busy_ns), device->load.commands);
      summary_end_line(file, text_printf("%s (%s, driver %s)", device->name,
                                         device->type, device->driver_version));
   }
   put_kernels(file, totals->kernels);

   if (totals->transfers->len)
      fprintf(file, "\nTransfers\n  %9s %9s %9s %11s  direction\n", "time",
              "count", "size", "rate");
   FOR_EACH(const struct total, total, totals->transfers) {
      fprintf(
         file, "  %9s %9" PRId64 " %9s %11s", TIME(total->total), total->count,
         format_value(total->sums[KNOWN_BYTES], "bytes").text,
         isnan(total->rate)
            ? "-"
            : text_printf("%s/s", format_value(total->rate, "bytes").text));
      end_total(file, total, total->name);
   }

   unsigned failed = 0;
   FOR_EACH(const struct build, build, profile->builds)
      failed += !build->succeeded;
   fprintf(file, "\nBuilds: %u, in %s", profile->builds->len,
           TIME(totals->build_ns));
   fprintf(file, failed ? "; %u failed\n" : "\n", failed);
}

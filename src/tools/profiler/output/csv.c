/* SPDX-License-Identifier: MIT */

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "../metrics.h"
#include "output.h"

struct csv {
   FILE *file;
   const struct analysis *analysis;
   GString *units; /* emptied after the first row */
};

static void
put_text(FILE *file, const char *text)
{
   fputc(',', file);

   /* A spreadsheet would run what starts like a formula. */
   const char first = text[strspn(text, " \t\r\n")];
   const bool looks_like_formula = first && strchr("=+-@", first);
   if (!looks_like_formula && !strpbrk(text, ",;\"\t\r\n")) {
      fputs(text, file);
      return;
   }

   fputs(looks_like_formula ? "\"'" : "\"", file);
   for (; *text; text++) {
      if (*text == '"')
         fputc('"', file);
      fputc(*text, file);
   }
   fputc('"', file);
}

static void
put_index(FILE *file, bool applies, uint32_t index)
{
   fprintf(file, applies ? ",%" PRIu32 : ",", index);
}

static void
put_row(const struct row *row, void *data)
{
   struct csv *csv = data;
   const struct analysis *analysis = csv->analysis;
   const struct spool_row *head = &row->head;
   FILE *file = csv->file;
   if (head->level != analysis->profile->options.level)
      return;

   fprintf(file, "%" PRIu64, head->frame);
   put_index(file, head->level != SPOOL_FRAME, head->pass);
   put_index(file, head->level == SPOOL_DRAW, head->draw);
   put_index(file, true, row->context);
   put_text(file, row->call);
   put_index(file, head->level != SPOOL_FRAME, head->program);
   put_text(file, row->label);
   put_text(file, row->group);
   put_index(file, head->level != SPOOL_FRAME, head->framebuffer);
   put_text(file, row->framebuffer_label);
   fprintf(file, ",%" PRIu32 ",%" PRIu64, head->draw_count,
           head->start_ns - analysis->origin_ns);
   put_text(file, status_name(head->status));

   for (unsigned column = 0; column < analysis->profile->metrics->len;
        column++) {
      const double value = row->values[column];
      if (isnan(value))
         fputc(',', file);
      else
         fprintf(file, value == floor(value) ? ",%.0f" : ",%.9g", value);
   }

   put_text(file, analysis->device);
   put_text(file, analysis->driver);
   put_text(file, analysis->is_simulated ? "true" : "false");
   put_text(file, csv->units->str);
   g_string_truncate(csv->units, 0);
   fputc('\n', file);
}

void
write_csv(FILE *file, const struct analysis *analysis)
{
   const GPtrArray *metrics = analysis->profile->metrics;
   g_autoptr(GString) units = g_string_new(NULL);

   fputs("frame,pass,draw,context,call,program,label,group,framebuffer,"
         "framebuffer_label,draws,start_ns,status",
         file);
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);
      put_text(file, metric->symbol);
      g_string_append_printf(units, "%s%s=%s", column ? "; " : "",
                             metric->symbol, metric->unit);
   }
   fputs(",device,driver,simulated,units\n", file);

   table_read(analysis->profile, put_row, &(struct csv){file, analysis, units});
}

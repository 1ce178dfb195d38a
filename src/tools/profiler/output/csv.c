/* SPDX-License-Identifier: MIT */

#include <string.h>

#include "fields.h"
#include "output.h"

#define DIGITS 9

struct csv {
   FILE *file;
   const struct analysis *analysis;
   GString *line;
   GString *device; /* the same three cells in every line */

   /* Emptied after the first row. */
   GString *units;
   GString *origins;
};

static void
append_text(GString *line, const char *text)
{
   g_string_append_c(line, ',');

   /* A spreadsheet would run what starts like a formula. */
   const char first = text[strspn(text, " \t\r\n")];
   const bool looks_like_formula = first && strchr("=+-@", first);
   if (!looks_like_formula && !strpbrk(text, ",;\"\t\r\n")) {
      g_string_append(line, text);
      return;
   }

   g_string_append(line, looks_like_formula ? "\"'" : "\"");
   for (; *text; text++) {
      if (*text == '"')
         g_string_append_c(line, '"');
      g_string_append_c(line, *text);
   }
   g_string_append_c(line, '"');
}

static void
append_fields(GString *line, const struct field *fields, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      append_text(line, fields[i].text ? fields[i].text : "");
      if (fields[i].has_number)
         append_whole(line, fields[i].number);
   }
}

/* Each cell has a comma before it, which the first does not need. */
static void
end_line(struct csv *csv)
{
   g_string_append_c(csv->line, '\n');
   fwrite(csv->line->str + 1, 1, csv->line->len - 1, csv->file);
   g_string_truncate(csv->line, 0);
}

static void
put_row(struct row *row, void *data)
{
   struct csv *csv = data;
   const struct profile *profile = csv->analysis->profile;
   GString *line = csv->line;
   if (!row_is_measured(profile, row))
      return;

   struct field fields[FIELD_COUNT];
   row_fields(csv->analysis, row, fields);
   append_fields(line, fields, LEADING_FIELDS);
   for (unsigned column = 0; column < profile->metrics->len; column++) {
      g_string_append_c(line, ',');
      if (isfinite(row->values[column]))
         append_finite(line, row->values[column], DIGITS);
   }

   g_string_append(line, csv->device->str);
   append_text(line, csv->units->str);
   append_text(line, csv->origins->str);
   g_string_truncate(csv->units, 0);
   g_string_truncate(csv->origins, 0);
   append_fields(line, fields + LEADING_FIELDS, FIELD_COUNT - LEADING_FIELDS);
   end_line(csv);
}

static void
put_header(struct csv *csv)
{
   const GPtrArray *metrics = csv->analysis->profile->metrics;
   for (unsigned i = 0; i < LEADING_FIELDS; i++)
      append_text(csv->line, field_names[i]);
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);
      const char *gap = column ? "; " : "";
      append_text(csv->line, metric->symbol);
      g_string_append_printf(csv->units, "%s%s=%s", gap, metric->symbol,
                             metric->unit);
      g_string_append_printf(csv->origins, "%s%s=%s", gap, metric->symbol,
                             origin_names[metric->origin]);
   }
   g_string_append(csv->line, ",device,driver,simulated,units,origins");
   for (unsigned i = LEADING_FIELDS; i < FIELD_COUNT; i++)
      append_text(csv->line, field_names[i]);
   end_line(csv);
}

void
write_csv(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   g_autoptr(GString) line = g_string_new(NULL);
   g_autoptr(GString) device = g_string_new(NULL);
   g_autoptr(GString) units = g_string_new(NULL);
   g_autoptr(GString) origins = g_string_new(NULL);
   struct csv csv = {file, analysis, line, device, units, origins};

   append_text(device, profile_text(profile, "device"));
   append_text(device, profile_text(profile, "driver"));
   append_text(device, profile->is_simulated ? "true" : "false");
   put_header(&csv);
   analysis_read(analysis, put_row, &csv);
}

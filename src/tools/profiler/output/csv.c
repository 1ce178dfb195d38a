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

   /* With OpenCL, there are further columns at the end. One of its values goes
    * there only if GL has no column of that name.
    */
   int command_columns[COMMAND_VALUE_COUNT];
   unsigned further_count;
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
append_value(GString *line, double value)
{
   g_string_append_c(line, ',');
   if (isfinite(value))
      append_finite(line, value, DIGITS);
}

/* From the units to the last of the fields. */
static void
append_rest(struct csv *csv, const struct field *fields)
{
   append_text(csv->line, csv->units->str);
   append_text(csv->line, csv->origins->str);
   g_string_truncate(csv->units, 0);
   g_string_truncate(csv->origins, 0);
   append_fields(csv->line, fields + LEADING_FIELDS,
                 FIELD_COUNT - LEADING_FIELDS);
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
   for (unsigned column = 0; column < profile->metrics->len; column++)
      append_value(line, row->values[column]);

   g_string_append(line, csv->device->str);
   append_rest(csv, fields);
   for (unsigned i = 0; i < csv->further_count; i++)
      g_string_append_c(line, ',');
   end_line(csv);
}

static void
put_command(const struct command *command, void *data)
{
   struct csv *csv = data;
   const struct profile *profile = csv->analysis->profile;
   GString *line = csv->line;
   struct field common[FIELD_COUNT], own[COMMAND_FIELD_COUNT];
   command_fields(command, common, own);

   append_fields(line, common, LEADING_FIELDS);
   for (int column = 0; column < (int)profile->metrics->len; column++) {
      unsigned i = 0;
      while (i < COMMAND_VALUE_COUNT && csv->command_columns[i] != column)
         i++;
      append_value(line, i < COMMAND_VALUE_COUNT ? command->values[i] : NAN);
   }

   const json_t *device = opencl_device_of(profile->opencl, command->queue);
   append_text(line, member_text(device, "name"));
   append_text(line, member_text(device, "driver_version"));
   append_text(line, "false");
   append_rest(csv, common);

   append_fields(line, own, COMMAND_FIELD_COUNT);
   for (unsigned i = 0; i < G_N_ELEMENTS(size_field_names); i++)
      append_text(line, work_sizes_text(&command->sizes, i, 'x').text);
   for (unsigned i = 0; i < COMMAND_VALUE_COUNT; i++) {
      if (csv->command_columns[i] == NO_COLUMN)
         append_value(line, command->values[i]);
   }
   end_line(csv);
}

static void
add_further_column(struct csv *csv, const char *name)
{
   append_text(csv->line, name);
   csv->further_count++;
}

static void
add_opencl_columns(struct csv *csv)
{
   for (unsigned i = 0; i < COMMAND_FIELD_COUNT; i++)
      add_further_column(csv, command_field_names[i]);
   for (unsigned i = 0; i < G_N_ELEMENTS(size_field_names); i++)
      add_further_column(csv, size_field_names[i]);

   for (unsigned i = 0; i < COMMAND_VALUE_COUNT; i++) {
      const struct command_metric *metric = &command_metrics[i];
      csv->command_columns[i] =
         metrics_find(csv->analysis->profile->metrics, metric->name);
      if (csv->command_columns[i] == NO_COLUMN) {
         add_further_column(csv, metric->name);
         g_string_append_printf(csv->units, "; %s=%s", metric->name,
                                metric->unit);
      }
   }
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
   if (csv->analysis->opencl)
      add_opencl_columns(csv);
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
   struct csv csv = {file, analysis, line, device, units, .origins = origins};

   append_text(device, profile_text(profile, "device"));
   append_text(device, profile_text(profile, "driver"));
   append_text(device, profile->is_simulated ? "true" : "false");
   put_header(&csv);
   analysis_read(analysis, put_row, &csv);
   if (analysis->opencl)
      opencl_read(&analysis->commands, put_command, &csv);
}

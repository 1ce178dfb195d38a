/* SPDX-License-Identifier: MIT */

#include <string.h>

#include "describe.h"
#include "writers.h"

#define DIGITS 9

struct csv {
   FILE *file;
   const struct profile *profile;
   GString *line;

   /* The cells of the CSV columns "units" and "origins", which list each
    * metric's unit and whether it is counted, measured, modelled or unverified.
    * Only the first line of data has them, so they are emptied after it.
    */
   GString *units;
   GString *origins;

   /* The CSV file has a column for each metric of draws, followed by columns
    * for the metrics that only the commands of compute queues have. A command
    * stores its values in a different order. So for each of these columns, this
    * array has the index (int) of the metric in a command's row::values, or
    * NONE if commands lack the metric.
    */
   GArray *in_queue_row;
};

static void
append_text(GString *line, const char *text)
{
   g_string_append_c(line, ',');

   /* A spreadsheet would evaluate text that starts like a formula, so such text
    * gets an apostrophe in front.
    */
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
append_value(GString *line, double value)
{
   g_string_append_c(line, ',');
   if (isfinite(value))
      append_number(line, value, DIGITS);
}

/* "members" lists fields of struct row, which holds one measurement. Appends a
 * CSV cell with the value of each, and stops after "most" cells. If "row" is
 * NULL, appends the fields' names instead, for the header line.
 */
static void
append_members(GString *line, const struct member *members, unsigned most,
               const struct row *row)
{
   for (const struct member *member = members; most-- && member->name;
        member++) {
      const struct cell cell =
         row ? member_cell(member, row) : (struct cell){member->name};
      if (cell.text)
         append_text(line, cell.text);
      else
         append_value(line, cell.number);
   }
}

static void
append_values(const struct csv *csv, const struct row *row, unsigned first,
              unsigned end)
{
   for (unsigned i = first; i < end; i++) {
      const int index = row_is_queued(row)
                           ? g_array_index(csv->in_queue_row, int, i)
                        : i < row->columns->metrics->len ? (int)i
                                                         : NONE;
      append_value(csv->line, index == NONE ? NAN : row->values[index]);
   }
}

static const struct member *
last_members(const struct profile *profile)
{
   return profile->queues->len ? queue_row_members : context_row_members;
}

/* Writes the line. Every cell was appended with a leading comma, so the first
 * character is skipped.
 */
static void
end_line(struct csv *csv)
{
   g_string_append_c(csv->line, '\n');
   fwrite(csv->line->str + 1, 1, csv->line->len - 1, csv->file);
   g_string_truncate(csv->line, 0);
}

/* Returns the context that a measurement was made in, so that its line can name
 * the right GPU and driver.
 */
static const struct context *
context_of(const struct profile *profile, const struct row *row)
{
   /* A context's number is normally its index in profile->contexts. The index
    * is lower if an earlier context is missing because its data was lost, so
    * search downwards from the number.
    */
   for (int64_t i = MIN(row->context, (int64_t)profile->contexts->len - 1);
        i >= 0; i--) {
      const struct context *context = profile->contexts->pdata[i];
      if (context->number == row->context)
         return context;
   }
   return &profile->first;
}

static void
put_row(struct row *row, void *data)
{
   struct csv *csv = data;
   const struct profile *profile = csv->profile;
   const struct device *device =
      row_is_queued(row) ? profile_device_of(profile, row->queue) : NULL;
   const struct context *context = context_of(profile, row);
   GString *line = csv->line;

   append_members(line, row_members, LEADING_MEMBERS, row);
   append_values(csv, row, 0, profile->columns.metrics->len);
   append_text(line, device ? device->name : context->device);
   append_text(line, device ? device->driver_version : context->driver);
   append_text(line, !device && profile->is_simulated ? "true" : "false");
   append_text(line, csv->units->str);
   append_text(line, csv->origins->str);
   g_string_truncate(csv->units, 0);
   g_string_truncate(csv->origins, 0);

   append_members(line, row_members + LEADING_MEMBERS, UINT_MAX, row);
   append_members(line, last_members(profile), UINT_MAX, row);
   append_values(csv, row, profile->columns.metrics->len,
                 csv->in_queue_row->len);
   end_line(csv);
}

static void
add_column(struct csv *csv, const struct metric *metric)
{
   const int index =
      metrics_find(csv->profile->queue_columns.metrics, metric->symbol);
   g_array_append_val(csv->in_queue_row, index);
   append_text(csv->line, metric->symbol);
   g_string_append_printf(csv->units, "%s%s=%s", csv->units->len ? "; " : "",
                          metric->symbol, metric->unit);
}

static void
put_header(struct csv *csv)
{
   const struct profile *profile = csv->profile;
   append_members(csv->line, row_members, LEADING_MEMBERS, NULL);
   FOR_EACH(const struct metric, metric, profile->columns.metrics) {
      add_column(csv, metric);
      g_string_append_printf(csv->origins, "%s%s=%s",
                             csv->origins->len ? "; " : "", metric->symbol,
                             origin_names[metric->origin]);
   }
   g_string_append(csv->line, ",device,driver,simulated,units,origins");
   append_members(csv->line, row_members + LEADING_MEMBERS, UINT_MAX, NULL);

   append_members(csv->line, last_members(profile), UINT_MAX, NULL);
   FOR_EACH(const struct metric, metric, profile->queue_columns.metrics) {
      if (metrics_find(profile->columns.metrics, metric->symbol) == NONE)
         add_column(csv, metric);
   }
   end_line(csv);
}

void
write_csv(FILE *file, const struct analysis *analysis)
{
   g_autoptr(GString) line = g_string_new(NULL);
   g_autoptr(GString) units = g_string_new(NULL);
   g_autoptr(GString) origins = g_string_new(NULL);
   g_autoptr(GArray) in_queue_row = g_array_new(false, false, sizeof(int));
   struct csv csv = {file,  analysis->profile, line,
                     units, origins,           in_queue_row};
   put_header(&csv);
   analysis_read(analysis, &(struct visitor){put_row, NULL, &csv});
}

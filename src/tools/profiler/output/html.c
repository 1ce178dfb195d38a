/* SPDX-License-Identifier: MIT */

/* The page: page/report.html, with the tables that page/data/profile.js reads.
 */

#include "column_writer.h"
#include "fields.h"
#include "output.h"

/* From page/embed.py: the page before and after the data. */
extern const char report_page_start[], report_page_end[];

/* About how many columns a table shows besides the metrics. */
#define FIXED_COLUMNS 10

/* Past this a browser runs out of memory, so only the costliest rows are
 * listed. The others still count in the page's totals.
 */
#define MAX_LISTED_CELLS 32000000

/* The JSON's rows, without the inputs: the page needs those of frames only. */
struct row_table {
   struct column_writer *writer;
   struct column *fields[FIELD_COUNT];
   GPtrArray *values; /* struct column, for each metric */
};

struct cost_table {
   struct column_writer *writer;
   struct column *frame, *status, *cost, *ids[TOTAL_KIND_COUNT];
};

struct page {
   const struct analysis *analysis;
   struct column_writer *frames;
   struct row_table rows;
   struct cost_table costs;

   double least_cost; /* of the rows that are listed */
   uint64_t ties;     /* how many more of exactly that cost to list */
   GArray *all_costs; /* double, while least_cost is sought */
};

static struct row_table
begin_rows(FILE *file, const GPtrArray *metrics)
{
   struct row_table table = {
      .writer = column_writer_new(file, "rows", FIELD_COUNT + metrics->len),
      .values = g_ptr_array_new(),
   };
   for (unsigned i = 0; i < FIELD_COUNT; i++)
      table.fields[i] = column_writer_find(table.writer, NULL, field_names[i]);
   for (unsigned i = 0; i < metrics->len; i++)
      g_ptr_array_add(table.values,
                      column_writer_find(table.writer, "values",
                                         metric_at(metrics, i)->symbol));
   return table;
}

static void
set_field(struct column *column, const struct field *field)
{
   if (field->text)
      column_set_text(column, field->text);
   else if (field->has_number)
      column_set_number(column, (double)field->number);
}

static void
add_row(struct row_table *table, const struct analysis *analysis,
        const struct row *row)
{
   struct field fields[FIELD_COUNT];
   row_fields(analysis, row, fields);
   for (unsigned i = 0; i < FIELD_COUNT; i++)
      set_field(table->fields[i], &fields[i]);
   for (unsigned i = 0; i < table->values->len; i++)
      column_set_number(table->values->pdata[i], row->values[i]);
   column_writer_end_row(table->writer);
}

static struct cost_table
begin_costs(FILE *file)
{
   struct column_writer *writer =
      column_writer_new(file, "costs", FIXED_COLUMNS);
   return (struct cost_table){
      .writer = writer,
      .frame = column_writer_find(writer, NULL, "frame"),
      .status = column_writer_find(writer, NULL, "status"),
      .cost = column_writer_find(writer, NULL, "cost"),
      .ids[TOTAL_PROGRAM] = column_writer_find(writer, NULL, "program_id"),
      .ids[TOTAL_PASS] = column_writer_find(writer, NULL, "pass_id"),
      .ids[TOTAL_GROUP] = column_writer_find(writer, NULL, "group_id"),
      .ids[TOTAL_DRAW] = column_writer_find(writer, NULL, "draw_id"),
   };
}

static void
add_cost(struct cost_table *table, const struct row *row)
{
   column_set_number(table->frame, (double)row->frame);
   column_set_text(table->status, row->status);
   column_set_number(table->cost, row->cost);
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
      if (row->ids[kind] != NO_ID)
         column_set_number(table->ids[kind], row->ids[kind]);
   }
   column_writer_end_row(table->writer);
}

static void
put_row(struct row *row, void *data)
{
   struct page *page = data;
   if (row->frame_info)
      column_writer_add_json(page->frames, describe_frame(page->analysis, row));
   if (!row_is_measured(page->analysis->profile, row))
      return;

   add_cost(&page->costs, row);
   const bool is_listed_tie = row->cost == page->least_cost && page->ties;
   page->ties -= is_listed_tie;
   if (row->level != SPOOL_FRAME &&
       (row->cost > page->least_cost || is_listed_tie))
      add_row(&page->rows, page->analysis, row);
}

static void
put_command(const struct command *command, void *writer)
{
   struct field common[FIELD_COUNT], own[COMMAND_FIELD_COUNT];
   command_fields(command, common, own);
   for (unsigned i = 0; i < FIELD_COUNT; i++)
      set_field(column_writer_find(writer, NULL, field_names[i]), &common[i]);
   for (unsigned i = 0; i < COMMAND_FIELD_COUNT; i++)
      set_field(column_writer_find(writer, NULL, command_field_names[i]),
                &own[i]);
   for (unsigned i = 0; i < G_N_ELEMENTS(size_field_names); i++)
      column_set_text(column_writer_find(writer, NULL, size_field_names[i]),
                      work_sizes_text(&command->sizes, i, 'x').text);
   for (unsigned i = 0; i < COMMAND_VALUE_COUNT; i++)
      column_set_number(
         column_writer_find(writer, "values", command_metrics[i].name),
         command->values[i]);
   column_writer_end_row(writer);
}

static void
put_commands(FILE *file, const struct analysis *analysis)
{
   struct column_writer *writer =
      column_writer_new(file, "commands", FIELD_COUNT + COMMAND_VALUE_COUNT);
   opencl_read(&analysis->commands, put_command, writer);
   column_writer_finish(writer);
}

static void
note_cost(struct row *row, void *data)
{
   struct page *page = data;
   if (row_is_measured(page->analysis->profile, row))
      g_array_append_val(page->all_costs, row->cost);
}

static void
limit_rows(struct page *page, uint64_t room)
{
   g_autoptr(GArray) costs = g_array_new(false, false, sizeof(double));
   page->all_costs = costs;
   analysis_read(page->analysis, note_cost, page);
   g_array_sort(costs, compare_doubles);

   const double *listed = &g_array_index(costs, double, costs->len - room);
   page->least_cost = listed[0];
   while (page->ties < room && listed[page->ties] == page->least_cost)
      page->ties++;
}

void
write_html(FILE *file, const struct analysis *analysis)
{
   const GPtrArray *metrics = analysis->profile->metrics;
   const size_t columns = FIXED_COLUMNS + metrics->len;
   struct page page = {
      .analysis = analysis,
      .frames = column_writer_new(file, "frames", columns),
      .rows = begin_rows(file, metrics),
      .costs = begin_costs(file),
      .least_cost = -1,
   };
   if (analysis->row_count > MAX_LISTED_CELLS / columns)
      limit_rows(&page, MAX_LISTED_CELLS / columns);

   fputs(report_page_start, file);
   page_put_json(file, "profile", describe_profile(analysis));
   analysis_read(analysis, put_row, &page);
   column_writer_finish(page.frames);
   column_writer_finish(page.rows.writer);
   g_ptr_array_unref(page.rows.values);
   column_writer_finish(page.costs.writer);
   if (analysis->opencl)
      put_commands(file, analysis);
   fputs(report_page_end, file);
}

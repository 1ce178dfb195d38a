/* SPDX-License-Identifier: MIT */

/* Writes the HTML report. It is page/report.html with the profile's data
 * inserted as JSON, which page/data/profile.js reads.
 */

#include "column_writer.h"
#include "describe.h"
#include "gpu_clock.h"
#include "page_rules.h"
#include "page_stacks.h"
#include "profiler/analysis/verdict.h"
#include "writers.h"

/* The fixed beginning and end of the report's HTML, with its styles and
 * scripts. page/embed.py generates them. The profile's data is written between
 * the two, as JSON in <script> elements.
 */
extern const char report_page_start[], report_page_end[];

/* Roughly how many fields a frame or measurement has besides its metrics. It
 * serves only to estimate how many measurements fit into the report, and into
 * one compressed block of its data.
 */
#define FIXED_COLUMNS 10

/* A browser runs out of memory if the report's data has more values than this.
 * The report of a larger profile lists only its costliest measurements, but all
 * of them still count in the sums.
 */
#define MAX_LISTED_CELLS 32000000

static const struct member cost_members[] = {
   {"frame", FIELD_OF(struct row, frame)},
   {"status", FIELD_OF(struct row, status)},
   {"cost", FIELD_OF(struct row, cost)},
   {"program_id", FIELD_OF(struct row, ids[TOTAL_PROGRAM])},
   {"pass_id", FIELD_OF(struct row, ids[TOTAL_PASS])},
   {"group_id", FIELD_OF(struct row, ids[TOTAL_GROUP])},
   {"draw_id", FIELD_OF(struct row, ids[TOTAL_DRAW])},
   {0},
};

static const struct member idle_members[] = {
   {"device", FIELD_OF(struct idle_time, device)},
   {"frame", FIELD_OF(struct idle_time, frame)},
   {"activity", FIELD_OF(struct idle_time, activity)},
   {"start_ns", FIELD_OF(struct idle_time, start_ns)},
   {"time_ns", FIELD_OF(struct idle_time, time_ns)},
   {0},
};

struct page {
   struct column_writer *frames, *sums, *rows, *wholes, *costs, *commands;

   /* A large profile's report has room for only its costliest measurements.
    * Those whose cost (usually the GPU time) is above this value are included.
    * It is -1 if there is room for all.
    */
   double least_cost;

   /* A large profile's report includes only the costliest measurements, and may
    * not have room for all that cost exactly least_cost, the cut-off. This is
    * how many more of those can still be included.
    */
   uint64_t ties;

   GHashTable *gpu_clock;
   bool frame_has_rows;
};

static void
set_number(struct column_writer *writer, const char *name, double number)
{
   column_writer_set(writer, NULL, name, (struct cell){NULL, number});
}

/* Adds a measurement to the report's data, with the same members as in the
 * .json file. The counts from which ratios are computed are left out, because
 * the report needs those only for whole frames.
 */
static void
list_row(struct column_writer *writer, const struct row *row)
{
   const double *value = row->values;
   column_writer_set_members(writer, row_members, row);
   column_writer_set_members(writer, further_row_members(row), row);
   FOR_EACH(const struct metric, metric, row->columns->metrics)
      column_writer_set(writer, "values", metric->symbol,
                        (struct cell){NULL, *value++});
   column_writer_end_row(writer);
}

/* Estimates when the measured work ran on the GPU, and adds it to the report's
 * data with the extra times that the timeline needs. "writer" is NULL for work
 * that the report leaves out, which still delays the work after it.
 */
static void
place_row(struct page *page, struct column_writer *writer,
          const struct row *row)
{
   const struct extent extent = gpu_clock_place(page->gpu_clock, row);
   if (!writer)
      return;
   if (extent.start_ns > row->start_ns)
      set_number(writer, "gpu_delay_ns", extent.start_ns - row->start_ns);
   if (row->columns->known[KNOWN_CPU_TIME] == NONE && row->cpu_ns > 0)
      set_number(writer, "cpu_ns", row->cpu_ns);
   list_row(writer, row);
}

static void
put_row(struct row *row, void *data)
{
   struct page *page = data;
   if (row_is_queued(row)) {
      list_row(page->commands, row);
      return;
   }
   column_writer_set_members(page->costs, cost_members, row);
   column_writer_end_row(page->costs);

   const double cost = fmax(row->cost, 0);
   const bool is_listed_tie = cost == page->least_cost && page->ties;
   const bool is_listed = cost > page->least_cost || is_listed_tie;
   page->ties -= is_listed_tie;
   page->frame_has_rows = true;
   place_row(page,
             row->level == SPOOL_FRAME ? page->wholes
             : is_listed               ? page->rows
                                       : NULL,
             row);
}

/* Adds one frame's times and counts to the HTML report's data. The report's
 * script adds them up over any range of frames, to find what limits that range.
 * "sums" has "count" values, and sums[i] belongs to the entry first + i of enum
 * sum. Values of 0 are left out to save space.
 */
static void
put_sums(struct column_writer *writer, int64_t frame, const double *sums,
         unsigned first, unsigned count)
{
   set_number(writer, "frame", (double)frame);
   for (unsigned i = 0; i < count; i++) {
      if (sums[i])
         set_number(writer, sum_name(first + i), sums[i]);
   }
   column_writer_end_row(writer);
}

static void
put_frame(struct frame *frame, void *data)
{
   struct page *page = data;
   column_writer_set_json(page->frames, describe_frame(frame, frame_members));
   column_writer_end_row(page->frames);
   if (!page->frame_has_rows && frame->row.draw_count)
      place_row(page, page->wholes, &frame->row);
   page->frame_has_rows = false;

   double sums[SUM_COUNT] = {0};
   verdict_add_frame(sums, frame, frame->row.frame > 0);
   put_sums(page->sums, frame->row.frame, sums, 0, SUM_COUNT);
}

static void
put_queue_sums(struct page *page, const struct analysis *analysis)
{
   for (GTreeNode *node = g_tree_node_first(analysis->queue_time.frames); node;
        node = g_tree_node_next(node)) {
      const struct queue_sums *sums = g_tree_node_value(node);
      if (range_holds(analysis->range, sums->frame))
         put_sums(page->sums, sums->frame, sums->of, SUM_COMMANDS,
                  QUEUE_SUM_COUNT + analysis->profile->devices->len);
   }
}

static void
put_idle_time(const struct idle_time *idle, void *writer)
{
   column_writer_set_members(writer, idle_members, idle);
   column_writer_end_row(writer);
}

static void
note_cost(struct row *row, void *costs)
{
   if (!row_is_queued(row))
      g_array_append_val(costs, (double){fmax(row->cost, 0)});
}

static void
limit_rows(struct page *page, const struct analysis *analysis, uint64_t room)
{
   g_autoptr(GArray) costs = g_array_new(false, false, sizeof(double));
   analysis_read(analysis, &(struct visitor){note_cost, NULL, costs});
   g_array_sort(costs, compare_doubles);

   const double *listed = &g_array_index(costs, double, costs->len - room);
   page->least_cost = listed[0];
   while (page->ties < room && listed[page->ties] == page->least_cost)
      page->ties++;
}

void
write_html(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   const int64_t columns = FIXED_COLUMNS + profile->columns.metrics->len;
   g_autoptr(GHashTable) gpu_clock = gpu_clock_new();
   struct page page = {
      .frames = column_writer_new(file, "frames", columns),
      .sums = column_writer_new(file, "sums", SUM_COUNT),
      .rows = column_writer_new(file, "rows", FIXED_COLUMNS + columns),
      .wholes = column_writer_new(file, "wholes", FIXED_COLUMNS + columns),
      .costs = column_writer_new(file, "costs", FIXED_COLUMNS),
      .commands = column_writer_new(file, "commands", FIXED_COLUMNS),
      .least_cost = -1,
      .gpu_clock = gpu_clock,
   };
   if (analysis->row_count > MAX_LISTED_CELLS / columns)
      limit_rows(&page, analysis, MAX_LISTED_CELLS / columns);

   json_t *head = describe_profile(analysis, "queued");
   const struct api *queue_api = profile->queue_columns.api;
   json_object_update_new(
      head, json_pack("{so s{ss ss}}", "rules", describe_rules(analysis),
                      "apis", "contexts", profile->columns.api->name, "queues",
                      queue_api ? queue_api->name : ""));
   fputs(report_page_start, file);
   page_put_json(file, "profile", head);

   analysis_read(analysis, &(struct visitor){put_row, put_frame, &page});
   put_queue_sums(&page, analysis);
   column_writer_finish(page.frames);
   column_writer_finish(page.sums);
   column_writer_finish(page.rows);
   column_writer_finish(page.wholes);
   column_writer_finish(page.costs);
   column_writer_finish(page.commands);

   struct column_writer *idle = column_writer_new(file, "idle", FIXED_COLUMNS);
   analysis_read_idle_times(analysis, put_idle_time, idle);
   column_writer_finish(idle);
   page_put_stacks(file, analysis);
   fputs(report_page_end, file);
}

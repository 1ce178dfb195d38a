/* SPDX-License-Identifier: MIT */

/* The page: page/report.html, with the profile in it as blocks of JSON. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"

/* From page/embed.py: the page before and after the data. */
extern const char report_page_start[], report_page_end[];

#define ROWS_IN_BLOCK 10000
#define FIXED_COLUMNS 10

/* Past this a browser runs out of memory, so the costliest rows are kept. */
#define MAX_CELLS 32000000

/* Numbers, row after row. A text is an index into the block's texts. */
struct block {
   const char *kind;
   json_t *cells;
   json_t *texts;
   json_t *index_of_text;
   unsigned row_count;
};

struct page {
   FILE *file;
   const struct analysis *analysis;
   struct block frames;
   struct block rows;

   GArray *costs;
   double least_cost; /* of the rows that are kept */
   uint64_t ties;     /* how many more of exactly that cost to keep */
};

/* Releases the value. With no "<" in it, no text can end the element. */
static void
put_script(FILE *file, const char *kind, json_t *value)
{
   char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(9));
   g_auto(GStrv) parts = g_strsplit(text, "<", -1);
   g_autofree char *escaped = g_strjoinv("\\u003c", parts);
   fprintf(file, "<script type=\"application/json\" class=\"%s\">%s</script>\n",
           kind, escaped);
   free(text);
   json_decref(value);
}

static void
flush_block(FILE *file, struct block *block)
{
   if (!block->row_count)
      return;
   put_script(
      file, block->kind,
      json_pack("{so so}", "texts", block->texts, "cells", block->cells));
   json_decref(block->index_of_text);
   *block = (struct block){.kind = block->kind};
}

static void
add_number(struct block *block, double value)
{
   json_array_append_new(block->cells, json_from_value(value));
}

static void
add_text(struct block *block, const char *text)
{
   json_t *index = json_object_get(block->index_of_text, text);
   if (!index) {
      index = json_integer((json_int_t)json_array_size(block->texts));
      json_object_set_new(block->index_of_text, text, index);
      json_array_append_new(block->texts, json_string(text));
   }
   json_array_append(block->cells, index);
}

/* report.js names these columns in the same order. */
static void
add_row(struct page *page, struct block *block, const struct row *row)
{
   if (!block->row_count++) {
      block->cells = json_array();
      block->texts = json_array();
      block->index_of_text = json_object();
   }

   add_number(block, (double)row->frame);
   add_number(block, row->context);
   add_text(block, row->status);
   if (row->level == SPOOL_FRAME) {
      add_number(block, row->draw_count);
      add_number(block, row->frame_ns ? (double)row->frame_ns : NAN);
   } else {
      add_number(block, row->pass);
      add_number(block, row->level == SPOOL_DRAW ? row->draw : row->draw_count);
      add_number(block, row->program);
      add_text(block, row->call);
      add_text(block, row->label);
      add_text(block, row->group);
      add_text(block, row->framebuffer_label);
   }
   for (unsigned i = 0; i < page->analysis->profile->metrics->len; i++)
      add_number(block, row->values[i]);

   if (block->row_count == ROWS_IN_BLOCK)
      flush_block(page->file, block);
}

static double
cost_of(const struct page *page, const struct row *row)
{
   return fmax(row->values[page->analysis->cost_column], 0);
}

static void
put_row(struct row *row, void *data)
{
   struct page *page = data;
   if (row->frame_info) {
      add_row(page, &page->frames, row);
   } else if (row->level != SPOOL_FRAME &&
              row_is_measured(page->analysis->profile, row)) {
      const double cost = cost_of(page, row);
      const bool is_kept_tie = cost == page->least_cost && page->ties;
      page->ties -= is_kept_tie;
      if (cost > page->least_cost || is_kept_tie)
         add_row(page, &page->rows, row);
   }
}

static void
note_cost(struct row *row, void *data)
{
   struct page *page = data;
   if (row->level == page->analysis->profile->options.level) {
      const double cost = cost_of(page, row);
      g_array_append_val(page->costs, cost);
   }
}

static void
limit_rows(struct page *page)
{
   const struct profile *profile = page->analysis->profile;
   const uint64_t room = MAX_CELLS / (FIXED_COLUMNS + profile->metrics->len);
   page->least_cost = -1;
   if (page->analysis->row_count <= room)
      return;

   g_autoptr(GArray) costs = g_array_new(false, false, sizeof(double));
   page->costs = costs;
   analysis_read(page->analysis, note_cost, page);
   g_array_sort(costs, compare_doubles);

   const double *kept = &g_array_index(costs, double, costs->len - room);
   page->least_cost = kept[0];
   while (page->ties < room && kept[page->ties] == page->least_cost)
      page->ties++;
}

void
write_html(FILE *file, const struct analysis *analysis)
{
   struct page page = {
      .file = file,
      .analysis = analysis,
      .frames.kind = "frames",
      .rows.kind = "rows",
   };
   limit_rows(&page);

   fputs(report_page_start, file);
   put_script(file, "profile", describe_profile(analysis));
   analysis_read(analysis, put_row, &page);
   flush_block(file, &page.frames);
   flush_block(file, &page.rows);
   fputs(report_page_end, file);
}

/* SPDX-License-Identifier: MIT */

#include "column_writer.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <zlib.h>

#include "fields.h"

#define MAX_ROWS_IN_BLOCK  4096
#define MAX_CELLS_IN_BLOCK 1000000

/* As many as a .json file has, so that both give the same sums. */
#define DIGITS 15
#define JSON_FLAGS                                                             \
   (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS))

struct column_writer {
   FILE *file;
   const char *name;
   size_t rows_in_block;
   size_t row_count;    /* that were ended in this block */
   GHashTable *columns; /* by name */
};

struct column {
   const struct column_writer *writer;
   GString *cells; /* this block's, as the start of a JSON array */
   size_t cell_count;

   /* Neighbouring rows mostly have the same text. */
   char *last_text;
   char *last_text_json;
};

void
page_put_json(FILE *file, const char *name, json_t *value)
{
   /* With no "<" in it, no text can end the element. */
   char *text = json_dumps(value, JSON_FLAGS);
   g_auto(GStrv) parts = g_strsplit(text, "<", -1);
   g_autofree char *escaped = g_strjoinv("\\u003c", parts);
   fprintf(file,
           "<script type=\"application/json\" data-name=\"%s\">%s</script>\n",
           name, escaped);
   free(text);
   json_decref(value);
}

static json_t *
deflate_to_base64(const GString *text)
{
   uLongf deflated_B = compressBound(text->len);
   Bytef *deflated = g_malloc(deflated_B);
   if (compress2(deflated, &deflated_B, (const Bytef *)text->str, text->len,
                 Z_BEST_SPEED) != Z_OK)
      g_error("no memory to compress the page's rows");

   g_autofree char *base64 = g_base64_encode(deflated, deflated_B);
   g_free(deflated);
   return json_string_nocheck(base64);
}

/* Nulls at a column's end are left out, and so is a column of nulls. */
static void
flush_block(struct column_writer *writer)
{
   json_t *packed = json_object();
   GHashTableIter columns;
   g_hash_table_iter_init(&columns, writer->columns);
   for (void *name, *value; g_hash_table_iter_next(&columns, &name, &value);) {
      struct column *column = value;
      if (column->cell_count)
         json_object_set_new(
            packed, name,
            deflate_to_base64(g_string_append_c(column->cells, ']')));
      g_string_truncate(column->cells, 0);
      column->cell_count = 0;
   }

   page_put_json(writer->file, writer->name,
                 json_pack("{sI so}", "length", (json_int_t)writer->row_count,
                           "columns", packed));
   writer->row_count = 0;
}

static void
column_free(void *data)
{
   struct column *column = data;
   g_string_free(column->cells, true);
   g_free(column->last_text);
   free(column->last_text_json);
   g_free(column);
}

struct column_writer *
column_writer_new(FILE *file, const char *name, size_t column_count)
{
   struct column_writer *writer = g_new(struct column_writer, 1);
   *writer = (struct column_writer){
      .file = file,
      .name = name,
      .rows_in_block =
         CLAMP(MAX_CELLS_IN_BLOCK / column_count, 1, MAX_ROWS_IN_BLOCK),
      .columns =
         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, column_free),
   };
   return writer;
}

void
column_writer_finish(struct column_writer *writer)
{
   if (writer->row_count)
      flush_block(writer);
   g_hash_table_unref(writer->columns);
   g_free(writer);
}

struct column *
column_writer_find(struct column_writer *writer, const char *parent,
                   const char *member)
{
   g_autofree char *path =
      parent ? g_strconcat(parent, ".", member, NULL) : NULL;
   const char *name = path ? path : member;
   struct column *column = g_hash_table_lookup(writer->columns, name);
   if (!column) {
      column = g_new(struct column, 1);
      *column = (struct column){.writer = writer, .cells = g_string_new(NULL)};
      g_hash_table_insert(writer->columns, g_strdup(name), column);
   }
   return column;
}

/* Fills in null for the rows that had no value. */
static GString *
begin_cell(struct column *column)
{
   g_string_append_c(column->cells, column->cell_count ? ',' : '[');
   while (column->cell_count++ < column->writer->row_count)
      g_string_append(column->cells, "null,");
   return column->cells;
}

void
column_set_number(struct column *column, double value)
{
   if (isfinite(value))
      append_finite(begin_cell(column), value, DIGITS);
}

void
column_set_text(struct column *column, const char *text)
{
   if (!text[0])
      return;
   if (g_strcmp0(text, column->last_text) != 0) {
      json_auto_t *string = json_string(text);
      g_free(column->last_text);
      free(column->last_text_json);
      column->last_text = g_strdup(text);
      column->last_text_json = json_dumps(string, JSON_FLAGS);
   }
   g_string_append(begin_cell(column), column->last_text_json);
}

static void
column_set_json(struct column *column, const json_t *value)
{
   if (json_is_number(value)) {
      column_set_number(column, json_number_value(value));
   } else if (json_is_string(value)) {
      column_set_text(column, json_string_value(value));
   } else if (!json_is_null(value)) {
      char *text = json_dumps(value, JSON_FLAGS);
      g_string_append(begin_cell(column), text);
      free(text);
   }
}

void
column_writer_end_row(struct column_writer *writer)
{
   if (++writer->row_count == writer->rows_in_block)
      flush_block(writer);
}

void
column_writer_add_json(struct column_writer *writer, json_t *row)
{
   const char *name, *inner_name;
   json_t *value, *inner_value;
   json_object_foreach(row, name, value)
   {
      if (!json_is_object(value))
         column_set_json(column_writer_find(writer, NULL, name), value);
      json_object_foreach(value, inner_name, inner_value) column_set_json(
         column_writer_find(writer, name, inner_name), inner_value);
   }
   json_decref(row);
   column_writer_end_row(writer);
}

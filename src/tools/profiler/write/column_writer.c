/* SPDX-License-Identifier: MIT */

#include "column_writer.h"

#include <zlib.h>

#include "describe.h"

#define MAX_ROWS_IN_BLOCK  4096
#define MAX_CELLS_IN_BLOCK 1000000

struct column_writer {
   FILE *file;
   const char *name;
   size_t rows_in_block;

   /* The number of finished rows that are buffered and not yet written. */
   size_t row_count;

   GHashTable *columns; /* a set of struct column */
};

struct column {
   const char *parent;
   const char *name;

   /* The cells that are not yet written, as an unclosed JSON array. */
   GString *cells;

   size_t cell_count;
};

void
page_put_json(FILE *file, const char *name, json_t *value)
{
   /* Escape every "<", so that a string cannot contain "</script>". */
   g_autofree char *text = json_dumps(value, JSON_FLAGS);
   g_auto(GStrv) parts = g_strsplit(text, "<", -1);
   g_autofree char *escaped = g_strjoinv("\\u003c", parts);
   fprintf(file,
           "<script type=\"application/json\" data-name=\"%s\">%s</script>\n",
           name, escaped);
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

/* Compresses a column's cells into the JSON object "packed", and empties the
 * column. Trailing nulls are not stored, nor is a column that has only nulls.
 */
static void
pack_column(void *key, void *value, void *packed)
{
   struct column *column = key;
   if (column->cell_count)
      json_object_set_new(
         packed,
         column->parent ? text_printf("%s.%s", column->parent, column->name)
                        : column->name,
         deflate_to_base64(g_string_append_c(column->cells, ']')));
   g_string_truncate(column->cells, 0);
   column->cell_count = 0;
}

static void
flush_block(struct column_writer *writer)
{
   json_t *packed = json_object();
   g_hash_table_foreach(writer->columns, pack_column, packed);
   page_put_json(writer->file, writer->name,
                 json_pack("{sI so}", "length", (json_int_t)writer->row_count,
                           "columns", packed));
   writer->row_count = 0;
}

static unsigned
hash_column(const void *data)
{
   const struct column *column = data;
   return g_direct_hash(column->name) + 31 * g_direct_hash(column->parent);
}

static gboolean
columns_equal(const void *left, const void *right)
{
   const struct column *a = left, *b = right;
   return a->name == b->name && a->parent == b->parent;
}

static void
column_free(void *column)
{
   g_string_free(((struct column *)column)->cells, true);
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
         g_hash_table_new_full(hash_column, columns_equal, column_free, NULL),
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

/* Returns the JSON array text in which the named column's cells are collected,
 * ready for the current row's value to be appended. It first adds a null for
 * each earlier row that set no value in this column.
 */
static GString *
begin_cell(struct column_writer *writer, const char *parent, const char *name)
{
   struct column *column =
      g_hash_table_lookup(writer->columns, &(struct column){parent, name});
   if (!column) {
      column = g_memdup2(&(struct column){parent, name, g_string_new(NULL)},
                         sizeof(*column));
      g_hash_table_add(writer->columns, column);
   }
   g_string_append_c(column->cells, column->cell_count ? ',' : '[');
   while (column->cell_count++ < writer->row_count)
      g_string_append(column->cells, "null,");
   return column->cells;
}

void
column_writer_set(struct column_writer *writer, const char *parent,
                  const char *name, struct cell cell)
{
   if (cell.text && cell.text[0])
      append_json_string(begin_cell(writer, parent, name), cell.text);
   else if (!cell.text && isfinite(cell.number))
      append_number(begin_cell(writer, parent, name), cell.number, JSON_DIGITS);
}

void
column_writer_set_members(struct column_writer *writer,
                          const struct member *members, const void *from)
{
   for (const struct member *member = members; member->name; member++)
      column_writer_set(writer, NULL, member->name, member_cell(member, from));
}

static void
set_json(struct column_writer *writer, const char *parent, const char *name,
         const json_t *value)
{
   if (json_is_number(value) || json_is_string(value)) {
      column_writer_set(
         writer, parent, text_keep(name),
         (struct cell){json_string_value(value), json_number_value(value)});
   } else if (!json_is_null(value) && !json_is_object(value)) {
      g_autofree char *text = json_dumps(value, JSON_FLAGS);
      g_string_append(begin_cell(writer, parent, text_keep(name)), text);
   }
}

void
column_writer_set_json(struct column_writer *writer, json_t *object)
{
   const char *name, *inner_name;
   json_t *value, *inner_value;
   json_object_foreach(object, name, value) {
      set_json(writer, NULL, name, value);
      json_object_foreach(value, inner_name, inner_value)
         set_json(writer, text_keep(name), inner_name, inner_value);
   }
   json_decref(object);
}

void
column_writer_end_row(struct column_writer *writer)
{
   if (++writer->row_count == writer->rows_in_block)
      flush_block(writer);
}

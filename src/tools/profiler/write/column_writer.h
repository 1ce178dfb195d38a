/* SPDX-License-Identifier: MIT */

/*
 * Embeds data in the HTML report, as JSON in <script> elements. A long list,
 * such as that of the frames, is stored as a table of data, column by column
 * and compressed. That keeps the file small, and lets page/data/column_table.js
 * unpack only the columns that it needs.
 */

#pragma once

#include <stdio.h>

#include "profiler/format/members.h"

struct column_writer;

/* Writes the value as one <script> element, which the report's JavaScript finds
 * by this name. Takes over the caller's reference to the value.
 */
void page_put_json(FILE *file, const char *name, json_t *value);

/* Starts a table of data that the HTML report's JavaScript finds by this name.
 * column_count need only be an estimate: it decides how many rows are buffered
 * before they are written as a block.
 */
struct column_writer *column_writer_new(FILE *file, const char *name,
                                        size_t column_count);

/* Writes the table's buffered rows, and frees the writer. */
void column_writer_finish(struct column_writer *writer);

/* These two functions set cells in the current row of a table in the HTML
 * report's data. The first sets one cell, and the second sets a cell for each
 * field of the struct "from" that "members" lists. Set each cell at most once.
 * NaN and "" leave the cell null. If "parent" is given, the column is named
 * "parent.name". Columns are looked up by the address of their name, so each
 * name must be a string constant or come from text_keep().
 */
void column_writer_set(struct column_writer *writer, const char *parent,
                       const char *name, struct cell cell);
void column_writer_set_members(struct column_writer *writer,
                               const struct member *members, const void *from);

/* Sets a cell of the current row for each member of the JSON object. A member
 * "b" of a nested object "a" goes into the column "a.b". This is several times
 * slower than column_writer_set(). Takes over the caller's reference to the
 * object.
 */
void column_writer_set_json(struct column_writer *writer, json_t *object);

void column_writer_end_row(struct column_writer *writer);

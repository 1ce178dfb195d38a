/* SPDX-License-Identifier: MIT */

/*
 * Puts JSON into the page. A table goes in by column and compressed, which
 * keeps the file small and lets page/data/column_table.js unpack only what it
 * shows.
 */

#pragma once

#include <jansson.h>
#include <stdio.h>

struct column_writer;
struct column;

/* Writes one element that the page finds by its name. Releases the value. */
void page_put_json(FILE *file, const char *name, json_t *value);

/* The number of columns is an estimate, which bounds a block's memory. */
struct column_writer *column_writer_new(FILE *file, const char *name,
                                        size_t column_count);

/* Writes the last rows, and frees the writer with its columns. */
void column_writer_finish(struct column_writer *writer);

/* The column of a row's member. With a parent it is named "parent.member". */
struct column *column_writer_find(struct column_writer *writer,
                                  const char *parent, const char *member);

/* These set a cell of the current row, once. NaN and "" leave it null. */
void column_set_number(struct column *column, double value);
void column_set_text(struct column *column, const char *text);

void column_writer_end_row(struct column_writer *writer);

/* A whole row from an object's members: simpler, but several times as slow.
 * Releases the object.
 */
void column_writer_add_json(struct column_writer *writer, json_t *row);

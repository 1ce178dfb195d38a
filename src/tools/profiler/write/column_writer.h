/* SPDX-License-Identifier: MIT */

/*
 * Puts JSON into the page. A table goes in by column and compressed, which
 * keeps the file small and lets page/data/column_table.js unpack only what it
 * shows.
 */

#pragma once

#include <stdio.h>

#include "profiler/format/members.h"

struct column_writer;

/* Writes one element that the page finds by its name. Releases the value. */
void page_put_json(FILE *file, const char *name, json_t *value);

/* The number of columns is an estimate, which bounds a block's memory. */
struct column_writer *column_writer_new(FILE *file, const char *name,
                                        size_t column_count);

/* Writes the last rows, and frees the writer with its columns. */
void column_writer_finish(struct column_writer *writer);

/* These set cells of the current row, each once. NaN and "" leave one null.
 * With a parent, a column is named "parent.name". A column is found by its
 * name's address, so each name must be a constant or a kept text.
 */
void column_writer_set(struct column_writer *writer, const char *parent,
                       const char *name, struct cell cell);
void column_writer_set_members(struct column_writer *writer,
                               const struct member *members, const void *from);

/* An object's members and theirs: simpler, but several times as slow. Releases
 * the object.
 */
void column_writer_set_json(struct column_writer *writer, json_t *object);

void column_writer_end_row(struct column_writer *writer);

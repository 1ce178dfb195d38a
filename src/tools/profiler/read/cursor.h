/* SPDX-License-Identifier: MIT */

/* Reads one context's records from a round's spool. */

#pragma once

#include "profiler/model/round.h"

struct cursor;

/* Stands before the first record. A context without a file has no records. */
struct cursor *cursor_open(const struct round *round, unsigned context);

/* The same for another layer's file, whose records' sizes the caller checks. */
struct cursor *cursor_open_file(const struct round *round, const char *prefix,
                                unsigned number);
void cursor_close(struct cursor *cursor);

/* For a record that makes no sense. */
void cursor_note_damage(const struct cursor *cursor);

/* NULL at the end. The record is valid until the cursor moves. */
const struct record *cursor_next(struct cursor *cursor);

/* The next record of one type. */
const struct record *cursor_next_of(struct cursor *cursor,
                                    enum spool_record_type type);

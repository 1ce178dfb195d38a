/* SPDX-License-Identifier: MIT */

/* Reads the records that the profiler wrote to a temporary file for one
 * context, during one execution of the profiled program.
 */

#pragma once

#include "profiler/model/round.h"

struct cursor;

/* Returns a cursor that is positioned before the context's first record. If the
 * context has no file, the cursor finds no records.
 */
struct cursor *cursor_open(const struct round *round, unsigned context);

/* Returns a cursor for the file in round->folder whose name is the prefix
 * followed by the number. The prefix is "" for a context's file, or
 * decoder::prefix for a process's file of compute commands. For a file of
 * compute commands, the caller must check that each record has the right size
 * for its type.
 */
struct cursor *cursor_open_file(const struct round *round, const char *prefix,
                                unsigned number);
void cursor_close(struct cursor *cursor);

/* Marks the data from the cursor's execution of the profiled program as
 * damaged, so that the profile is reported as incomplete. Call it when the
 * content of a record that the cursor returned is invalid.
 */
void cursor_note_damage(const struct cursor *cursor);

/* Returns the next record, or NULL at the end. The record is valid until the
 * cursor moves again.
 */
const struct record *cursor_next(struct cursor *cursor);

/* Like cursor_next(), but skips records of other types. */
const struct record *cursor_next_of(struct cursor *cursor,
                                    enum spool_record_type type);

/* SPDX-License-Identifier: MIT */

/*
 * Writes this process's output file (its "stream" of records) in the folder
 * that crocus-perf reads. These functions may be called only in a process that
 * is being profiled, where session_get() is not NULL.
 */

#pragma once

#include "capture/writer.h"
#include "runtime.h"

/* Returns whether commands are to be recorded now. That is false outside the
 * part of the run that the user chose, for example with --delay. Also sets
 * *frame to the current frame number.
 */
bool stream_wants_rows(uint64_t *frame);

/* Adjusts the count, shared with crocus-perf, of commands whose times have not
 * been recorded yet. With --stop, crocus-perf waits for these before it ends
 * the program.
 */
void stream_count_pending(int change);

/* Tells crocus-perf that one more command could not be recorded, so that it can
 * report the profile as incomplete.
 */
void stream_count_lost(void);

/* A record in the memory-mapped output file, which can be modified in place
 * until stream_close_record(). "fixed" points to the record's struct, and
 * "window" keeps that part of the file mapped.
 */
struct open_record {
   void *fixed;
   struct window *window;
};

/* stream_new_id() returns an id for a device, queue or build that is unique
 * across processes. stream_append() writes a record to the output file.
 * stream_open_record() does too, and keeps it modifiable until
 * stream_close_record(). Both return false if the write failed. The caller of
 * all four holds the layer's lock.
 */
uint64_t stream_new_id(void);
bool stream_append(const struct record_parts *parts);
bool stream_open_record(const struct record_parts *parts,
                        struct open_record *record);
void stream_close_record(const struct open_record *record);

/* Call this in the child after a fork(), so that it starts its own output file.
 */
void stream_forget(void);

/* SPDX-License-Identifier: MIT */

/*
 * Writes this process's file of records, its "stream", in the folder that
 * crocus-perf reads. These functions may be called only if session_get() is not
 * NULL.
 */

#pragma once

#include "capture/writer.h"
#include "runtime.h"

/* Returns whether commands should be measured at this point of the run, and
 * sets *frame to the current frame number.
 */
bool stream_wants_rows(uint64_t *frame);

/* Adjusts the count, shared with crocus-perf, of commands whose times have not
 * been recorded yet. With --stop, crocus-perf waits for these before it ends
 * the program.
 */
void stream_count_pending(int change);

/* Counts a command whose record had to be dropped. */
void stream_count_lost(void);

/* A record that has been written, and can be modified in place until it is
 * closed.
 */
struct open_record {
   void *fixed;
   struct window *window;
};

/* The caller of these four functions holds the layer's lock. A result of false
 * means that the record could not be written to the output file.
 */
uint64_t stream_new_id(void);
bool stream_append(const struct record_parts *parts);
bool stream_open_record(const struct record_parts *parts,
                        struct open_record *record);
void stream_close_record(const struct open_record *record);

/* Call this in the child after a fork(), so that it starts its own output file.
 */
void stream_forget(void);

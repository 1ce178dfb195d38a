/* SPDX-License-Identifier: MIT */

/* This process's stream in the spool. Everything here needs a session. */

#pragma once

#include "capture/writer.h"
#include "runtime.h"

/* Whether this part of the run is to be measured, and the current frame. */
bool stream_wants_rows(uint64_t *frame);

/* Counts the commands whose times are still to come, which --stop waits for. */
void stream_count_pending(int change);

/* Counts a command that will have no row. */
void stream_count_lost(void);

/* A record that can still be changed, until it is closed. */
struct open_record {
   void *fixed;
   struct window *window;
};

/* These four need the layer's lock. False means that the record is lost. */
uint64_t stream_new_id(void);
bool stream_append(const struct record_parts *parts);
bool stream_open_record(const struct record_parts *parts,
                        struct open_record *record);
void stream_close_record(const struct open_record *record);

/* In a forked child, which starts a stream of its own. */
void stream_forget(void);

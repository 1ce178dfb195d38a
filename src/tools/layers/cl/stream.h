/* SPDX-License-Identifier: MIT */

/* This process's stream in the spool. Everything here needs a session. */

#pragma once

#include "capture/writer.h"
#include "layer.h"

/* Whether this part of the run is to be measured, and the current frame. */
bool stream_wants_rows(uint64_t *frame);

/* Counts the commands that have no row yet, for when the program dies. */
void stream_count_unread(int change);

/* Counts a command that will have none. */
void stream_count_lost(void);

/* These two need the layer's lock. */
uint64_t stream_new_id(void);
bool stream_append(const struct record_parts *parts);

/* In a forked child, which starts a stream of its own. */
void stream_forget(void);

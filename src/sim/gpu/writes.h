/* SPDX-License-Identifier: MIT */

/* The GPU's writes to memory, and the order in which they land.
 *
 * The streamer's own stores land at once. A PIPE_CONTROL's post-sync write and
 * a report come from other units, so later stores can overtake them. Writes of
 * one kind stay in order, and all have landed when the job ends.
 */

#pragma once

#include "gpu/gpu.h"

#include <sys/queue.h>

enum posted_kind {
   POSTED_SYNC,
   POSTED_REPORT,
   POSTED_KINDS
};

struct writes {
   STAILQ_HEAD(, posted_write) queues[POSTED_KINDS];
};

extern struct writes writes;

void writes_init(void);
/* These do nothing if `memory` is NULL. */
void store_dword(uint8_t *memory, uint32_t value);
void store_qword(uint8_t *memory, uint64_t value);
/* Gives 0 if `memory` is NULL. */
uint32_t load_dword(const uint8_t *memory);

/* Takes the value of a PIPE_CONTROL's write, at gpu.now_ns, and posts it. */
void writes_post_sync(const struct post_sync *write);
void writes_post_report(uint8_t *memory, const uint32_t *report,
                        unsigned size_B);
void writes_land_due(void);
void writes_land_all(enum posted_kind kind);
/* When the next write lands, or NEVER if none is on its way. */
uint64_t writes_next_ns(void);

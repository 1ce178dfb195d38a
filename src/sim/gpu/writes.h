/* SPDX-License-Identifier: MIT */

/* The GPU's writes to memory, and the order in which they become visible
 * ("land").
 *
 * A store by the command streamer lands at once. A PIPE_CONTROL's write and an
 * OA report (a record of all counter values) come from other units of the GPU
 * and are delayed ("posted"), so later stores can land before them. A
 * PIPE_CONTROL's write takes 4 us, and a report lands 64 bytes at a time.
 *
 * Posted writes of the same kind land in order. The command streamer waits for
 * a posted write when it accesses the same address. It also waits for
 * PIPE_CONTROL's writes when a later PIPE_CONTROL sets the flag Pipe Control
 * Flush Enable, and at the eighth MI_STORE_DATA_IMM after a PIPE_CONTROL that
 * stalls and writes. All writes have landed by the time the batch has finished.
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

/* store_dword() and store_qword() write GPU memory for a command, with no
 * delay. They do nothing if `memory` is NULL, as it is for a command with a bad
 * address.
 */
void store_dword(uint8_t *memory, uint32_t value);
void store_qword(uint8_t *memory, uint64_t value);

/* Reads GPU memory for a command, after completing any delayed writes to that
 * address. Returns 0 if `memory` is NULL, as it is for a command with a bad
 * address.
 */
uint32_t load_dword(const uint8_t *memory);

/* Works out the value of a PIPE_CONTROL's write (a constant, the timestamp or
 * the depth count) as of gpu.now_ns, and queues it to reach memory after a
 * delay.
 */
void writes_post_sync(const struct post_sync *write);
void writes_post_report(uint8_t *memory, const uint32_t *report,
                        unsigned size_B);
void writes_land_due(void);
void writes_land_all(enum posted_kind kind);

/* The GPU's writes of PIPE_CONTROL results and counter values reach memory
 * after a delay. Returns the time on the simulated GPU's clock at which the
 * next one does, or NEVER if none is pending.
 */
uint64_t writes_next_ns(void);

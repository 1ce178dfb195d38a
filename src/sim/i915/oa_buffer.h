/* SPDX-License-Identifier: MIT */

/* The kernel's side of the OA buffer: its poll timer, and what read() copies.
 */

#pragma once

#include "gpu/oa_unit.h"

struct oa_buffer {
   /* Positions, counted as the OA unit's are. */
   uint64_t landed; /* reports that have reached memory */
   uint64_t tail;   /* reports that the kernel takes to be whole */
   uint64_t aging_tail, aging_ns; /* `landed` when it last moved, and when */

   uint64_t poll_period_ns, next_tick_ns; /* NEVER while the timer is off */
   int poll_fd;   /* a copy of the stream's descriptor, a pipe's reading end */
   int signal_fd; /* the writing end */
   bool pollin;

   uint32_t last_passed_id;
   bool report_lost_muted;
   uint64_t buffers_to_lose;
};

extern struct oa_buffer oa_buffer;

void oa_buffer_restart(void);
/* Samples the hardware's tail. True if a report can be read. */
bool oa_buffer_check_tail(uint64_t at_ns);
void oa_buffer_set_pollin(bool pollin);
/* Runs the poll timer up to gpu.now_ns. Returns when it may next have to wake
 * a poller.
 */
uint64_t oa_buffer_run_timer(void);
ssize_t oa_buffer_read(uint8_t *bytes, size_t size_B);

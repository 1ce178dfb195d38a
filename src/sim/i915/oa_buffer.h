/* SPDX-License-Identifier: MIT */

/* The kernel's side of the buffer that the GPU fills with records of its
 * counter values (OA reports): the timer that checks for new reports and wakes
 * poll(), and the copying of reports to read(). gpu/oa_unit.h is the hardware's
 * side.
 */

#pragma once

#include "gpu/oa_unit.h"

struct oa_buffer {
   /* The number of reports (the GPU's records of its counter values) that have
    * reached memory since the counter hardware was last restarted.
    */
   uint64_t landed;

   /* How many of the GPU's counter records the kernel considers completely
    * written, since the counter hardware was last restarted. read() returns
    * only those. This number can be less than `landed`, the number of records
    * that have reached memory, because the kernel withholds the newest record
    * for a while.
    */
   uint64_t tail;

   /* aging_tail is the value of `landed`, the number of the GPU's counter
    * records that have reached memory, when the kernel last saw that number
    * change. aging_ns is when the kernel saw it, on the simulated GPU's clock.
    * Older kernels treat the newest record as completely written once the
    * number has not changed for long enough.
    */
   uint64_t aging_tail, aging_ns;

   /* The period of the kernel's timer that checks for new counter reports, and
    * the GPU time of its next tick. next_tick_ns is NEVER while the timer is
    * off.
    */
   uint64_t poll_period_ns, next_tick_ns;

   /* The program's descriptor for the i915 perf stream is the read end of a
    * pipe, so that the real poll() works on it. This is the simulator's own
    * duplicate of that end. The simulator empties the pipe through it when the
    * stream has nothing more to read.
    */
   int poll_fd;

   /* The write end of poll_fd's pipe. Writing a byte to it makes poll() report
    * the perf stream as readable.
    */
   int signal_fd;

   bool pollin;

   uint32_t last_passed_id;
   bool report_lost_muted;
   uint64_t buffers_to_lose;
};

extern struct oa_buffer oa_buffer;

void oa_buffer_restart(void);

/* Checks which of the GPU's counter records have reached memory by the GPU time
 * at_ns, and makes those that are surely complete available to read(). Returns
 * true if there is one to read.
 */
bool oa_buffer_check_tail(uint64_t at_ns);
void oa_buffer_set_pollin(bool pollin);

/* Runs, up to gpu.now_ns, the kernel's timer that checks for new counter
 * records. Returns the GPU time of the next tick that might make the i915 perf
 * stream readable, or NEVER.
 */
uint64_t oa_buffer_run_timer(void);
ssize_t oa_buffer_read(uint8_t *bytes, size_t size_B);

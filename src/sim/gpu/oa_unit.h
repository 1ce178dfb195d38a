/* SPDX-License-Identifier: MIT */

/* The OA (Observation Architecture) unit is the GPU's hardware for performance
 * counters. This file simulates the ring buffer that it fills with reports,
 * which are records of all counter values. The unit writes one at every tick of
 * its timer and, from Gen8, at every context switch. i915/oa_buffer.h is the
 * kernel's side, which reads them.
 */

#pragma once

#include "gpu/counters.h"

#define OA_BUFFER_B (16u << 20)

enum reason {
   REASON_TIMER = 1 << 19,
   REASON_CONTEXT_SWITCH = 1 << 22,
   REASON_CLOCK_RATIO = 1 << 24,
};

struct oa {
   bool start_at_zero, ever_enabled;

   /* How often the program has restarted the counter hardware, by enabling the
    * i915 perf stream or by reading it after an overflow. A driver must not
    * restart the hardware between submitting a batch and that batch's reading
    * of the counters. The simulator detects that mistake by comparing this
    * number at the two moments.
    */
   uint64_t restarts;

   uint32_t next_tag;
   uint64_t next_desktop_ns, desktop_switches;
   unsigned report_B;

   /* period_ticks is the period, in ticks of the GPU's timestamp, of the timer
    * that makes the GPU record its counters. next_report_ns is when it next
    * fires. If the timer is off, period_ticks is 0 and next_report_ns is NEVER.
    */
   uint64_t period_ticks, next_report_ns;

   uint64_t first_report_ticks;

   /* The ring buffer that the GPU writes and the kernel reads. It has room for
    * `capacity` reports (records of all counter values). `head` is the number
    * of reports that the kernel has consumed, and `written` the number that the
    * GPU has produced. Both count from the last restart of the counter
    * hardware, and do not wrap.
    */
   uint8_t *buffer;

   /* For each record of counter values in `buffer`, the time on the simulated
    * GPU's clock from which the kernel can see it. The simulator option
    * report_delay makes that later than the time of writing.
    */
   uint64_t *landing_ns;

   uint64_t capacity, head, written;
   bool overflowed, report_lost;

   uint64_t lose_from_ns, lose_until_ns, reports_made;
};

extern struct oa oa;

/* Returns the bit that marks the context id as valid, in the first dword of an
 * OA report (the GPU's record of its counter values).
 */
uint32_t oa_context_valid_bit(void);

/* Returns the id by which the GPU's counter records identify the context that
 * the i915 perf stream was opened for.
 */
uint32_t oa_filtered_context_id(void);

/* Returns the interval at which the GPU's sampling timer makes it write its
 * counter values to memory, or 0 if that timer is off.
 */
uint64_t oa_period_ns(void);

/* Empties the buffer into which the GPU records its counters, and starts the
 * timer for periodic records if a period is set.
 */
void oa_restart(void);
void oa_trigger_report(enum reason reason);
void oa_switch_context(const struct hw_context *context, bool idle);

/* The simulator option `desktop` imitates other programs using the GPU. This
 * schedules the first of their context switches that is later than after_ns.
 */
void oa_schedule_desktop(uint64_t after_ns);

/* Call this when the GPU is reset. With the simulator option reset_stops_oa, it
 * turns the counter hardware off and clears its configuration; otherwise it
 * does nothing.
 */
void oa_reset(void);
uint64_t oa_next_event_ns(void);

/* Makes the GPU write a record of its counters if one is due at gpu.now_ns,
 * either for a tick of its sampling timer or for a context switch that the
 * simulator option `desktop` imitates. The caller guarantees that the GPU's
 * state will not change before steady_until_ns. If no record can be written
 * now, this function therefore saves time by skipping all ticks or switches up
 * to then.
 */
void oa_fire_events(uint64_t steady_until_ns);
void oa_log_loss(const char *event);

/* SPDX-License-Identifier: MIT */

/* The OA (Observation Architecture) unit's buffer of reports. A report is a
 * record of all performance counters. The unit writes one at every tick of its
 * timer and, from Gen8, at every context switch. i915/oa_buffer.h is the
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

   /* How often the unit was restarted at a moment that the program chose, by
    * enabling the stream or by reading it after an overflow. It is used to
    * detect the oa-restarted violation.
    */
   uint64_t restarts;

   uint32_t next_tag;
   uint64_t next_desktop_ns, desktop_switches;
   unsigned report_B;

   /* The OA report timer's period, and the GPU time of its next report. They
    * are 0 and NEVER if the timer is off.
    */
   uint64_t period_ticks, next_report_ns;

   uint64_t first_report_ticks;

   /* A ring buffer of `capacity` reports. `head` is the number of reports that
    * the kernel has consumed and `written` the number that the unit has
    * produced. Both count from the last restart, and do not wrap.
    */
   uint8_t *buffer;

   /* For each OA report in the buffer, the GPU time at which it becomes visible
    * in memory.
    */
   uint64_t *landing_ns;

   uint64_t capacity, head, written;
   bool overflowed, report_lost;

   uint64_t lose_from_ns, lose_until_ns, reports_made;
};

extern struct oa oa;

/* Returns the bit in an OA report's first dword which says that the report's
 * context id is valid.
 */
uint32_t oa_context_valid_bit(void);

/* Returns the context id that OA reports carry while the context that the
 * stream was opened for is running.
 */
uint32_t oa_filtered_context_id(void);

/* Returns the time between periodic OA reports, or 0 if the timer is off. */
uint64_t oa_period_ns(void);

/* Empties the OA report buffer, and starts the timer for periodic reports if a
 * period is set.
 */
void oa_restart(void);
void oa_trigger_report(enum reason reason);
void oa_switch_context(const struct hw_context *context, bool idle);

/* Schedules the first context switch after after_ns that the `desktop` option
 * simulates. That option stands for other programs using the GPU.
 */
void oa_schedule_desktop(uint64_t after_ns);

/* Call this when the GPU is reset. With the option reset_stops_oa it turns the
 * OA unit off and clears its configuration; otherwise it does nothing.
 */
void oa_reset(void);
uint64_t oa_next_event_ns(void);

/* Writes the timer OA report and the `desktop` option's context-switch report,
 * if they are due at gpu.now_ns. The caller guarantees that the GPU's state
 * will not change before steady_until_ns.
 */
void oa_fire_events(uint64_t steady_until_ns);
void oa_log_loss(const char *event);

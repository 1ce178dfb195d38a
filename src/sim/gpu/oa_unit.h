/* SPDX-License-Identifier: MIT */

/* The OA unit: writes periodic and context-switch reports into a buffer. */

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
   uint64_t restarts; /* that a client could have timed */
   uint32_t next_tag;
   uint64_t next_desktop_ns, desktop_switches;
   unsigned report_B;
   uint64_t period_ticks, next_report_ns; /* 0 and NEVER without a timer */
   uint64_t first_report_ticks;

   /* Positions count reports from the last restart and do not wrap. */
   uint8_t *buffer;
   uint64_t *landing_ns; /* when each report becomes visible in memory */
   uint64_t capacity, head, written;
   bool overflowed, report_lost;

   uint64_t lose_from_ns, lose_until_ns, reports_made;
};

extern struct oa oa;

/* The bit of a report's first dword that vouches for its context id. */
uint32_t oa_context_valid_bit(void);
/* The id in the reports of the filtered context. */
uint32_t oa_filtered_context_id(void);
/* 0 without a timer. */
uint64_t oa_period_ns(void);
/* Empties the buffer and starts the timer. */
void oa_restart(void);
void oa_trigger_report(enum reason reason);
void oa_switch_context(const struct hw_context *context, bool idle);
/* Sets the next context switch of the `desktop` option after that time. */
void oa_schedule_desktop(uint64_t after_ns);
/* Applies what a GPU reset does to the unit. */
void oa_reset(void);
uint64_t oa_next_event_ns(void);
/* Fires what is due at gpu.now_ns. The caller promises that the GPU's state
 * stays the same until quiet_ns.
 */
void oa_fire_events(uint64_t steady_until_ns);
void oa_log_loss(const char *event);

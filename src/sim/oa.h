/* SPDX-License-Identifier: MIT */

/* The OA unit, its buffer, and the kernel's view of that buffer. */

#pragma once

#include "gpu.h"

#define REPORT_DWORDS       64
#define OA_BUFFER_B         (16u << 20)
#define FILTERED_CONTEXT_ID 0x1fffffu
#define INVALID_CONTEXT_ID  0xffffffffu
#define CONTEXT_ID_VALID    BIT(25)

enum reason {
   REASON_TIMER = 1 << 19,
   REASON_CONTEXT_SWITCH = 1 << 22,
   REASON_CLOCK_RATIO = 1 << 24,
};

struct oa {
   uint64_t totals[COUNTERS]; /* true, and unwrapped */
   uint64_t bias[COUNTERS];   /* what a report adds to them */
   uint64_t clock_remainder;
   bool start_at_zero, ever_enabled;
   uint32_t context_id; /* INVALID_CONTEXT_ID while idle */
   uint32_t next_tag;

   bool open, enabled;
   struct wiring loaded;
   /* What the open wrote into every context's image. */
   uint32_t open_flex[FLEX_REGISTERS];
   struct context *filter;
   unsigned report_B;
   uint64_t period_ns, next_report_ns; /* 0 and NEVER without a timer */
   uint64_t poll_period_ns, next_tick_ns;

   /* Positions count reports from the last restart and do not wrap. */
   uint8_t *buffer;
   uint64_t *landing_ns;
   uint64_t capacity, head, tail, aging_tail, landed, written;
   uint64_t aging_ns;
   uint32_t last_passed_id;
   bool overflowed, report_lost, report_lost_muted, pollin;
   int poll_fd;

   uint64_t lose_from_ns, lose_until_ns, buffers_to_lose, reports_made;
};

extern struct oa oa;

/* counters.c */
bool oa_counts_now(void);
void oa_fill_report(uint32_t report[REPORT_DWORDS], uint32_t first_dword);

/* oa_buffer.c */
void oa_restart(void);
void oa_trigger_report(enum reason reason);
void oa_switch_context(const struct context *context, bool idle);
uint64_t oa_next_event_ns(void);
/* Fires what is due at gpu.now_ns; nothing else happens before quiet_ns. */
void oa_fire_events(uint64_t quiet_ns);
/* When a poller may next have to be woken. */
uint64_t oa_next_wake_ns(void);
bool oa_check_tail(void);
void oa_set_pollin(bool pollin);
void oa_lose_buffer(uint64_t times);
ssize_t oa_read(uint8_t *out, size_t size_B);

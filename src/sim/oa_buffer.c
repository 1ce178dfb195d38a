/* SPDX-License-Identifier: MIT */

/* The OA buffer: what the hardware writes, and what read() makes of it. */

#include "oa.h"

#include "drm-uapi/i915_drm.h"

#include <sys/eventfd.h>

#define TAIL_AGE_NS (100 * NS_PER_US)
#define HEADER_B    sizeof(struct drm_i915_perf_record_header)

struct oa oa;

static void
log_loss(const char *event)
{
   if (log_begin(event, gpu.now_ns)) {
      log_number("ticks", clock_ticks(gpu.now_ns));
      log_end();
   }
}

void
oa_set_pollin(bool pollin)
{
   eventfd_t ignored;

   if (pollin && !oa.pollin)
      eventfd_write(oa.poll_fd, 1);
   else if (!pollin && oa.pollin)
      eventfd_read(oa.poll_fd, &ignored);
   oa.pollin = pollin;
}

void
oa_restart(void)
{
   oa.head = oa.tail = oa.landed = oa.written = 0;
   oa.aging_tail = NEVER;
   oa.last_passed_id = INVALID_CONTEXT_ID;
   oa.overflowed = oa.report_lost = oa.report_lost_muted = false;
   oa.next_report_ns = oa.period_ns ? gpu.now_ns + oa.period_ns : NEVER;

   if (!oa.ever_enabled)
      counters_rebase(oa.start_at_zero);
   else if (options.restart_zeroes)
      counters_rebase(true);
   oa.ever_enabled = true;
}

void
oa_lose_buffer(uint64_t times)
{
   oa.buffers_to_lose = times;
}

static bool
report_gets_lost(void)
{
   oa.reports_made++;
   return option_take(&options.lose_reports) ||
          (options.lose_every && oa.reports_made % options.lose_every == 0) ||
          (gpu.now_ns >= oa.lose_from_ns && gpu.now_ns < oa.lose_until_ns);
}

void
oa_trigger_report(enum reason reason)
{
   bool gen8 = sim.device->verx10 >= 80;

   if (!oa.enabled || oa.overflowed || options.mute ||
       (!gen8 && reason != REASON_TIMER))
      return;

   if (report_gets_lost()) {
      oa.report_lost = true;
      log_loss("report_lost");
      return;
   }
   if (oa.written - oa.head == oa.capacity) {
      oa.overflowed = true;
      log_loss("overflow");
      return;
   }

   /* Haswell's first dword means nothing that is known, but is not 0. */
   uint32_t flags = 1;
   if (gen8)
      flags =
         reason | (oa.context_id == INVALID_CONTEXT_ID ? 0 : CONTEXT_ID_VALID);

   uint32_t report[REPORT_DWORDS];
   oa_fill_report(report, flags);

   uint64_t slot = oa.written++ % oa.capacity;
   memcpy(oa.buffer + slot * oa.report_B, report, oa.report_B);
   oa.landing_ns[slot] = gpu.now_ns + options.report_delay_ns;
}

void
oa_switch_context(const struct context *context, bool idle)
{
   if (idle)
      oa.context_id = INVALID_CONTEXT_ID;
   else if (context && context == oa.filter)
      oa.context_id = FILTERED_CONTEXT_ID;
   else
      oa.context_id = 1 + oa.next_tag++ % 3;

   oa_trigger_report(REASON_CONTEXT_SWITCH);
}

/* The kernel cannot tell whether the newest report is whole, so it holds that
 * one back until another follows it or the tail has stood still.
 */
bool
oa_check_tail(void)
{
   while (oa.landed < oa.written &&
          oa.landing_ns[oa.landed % oa.capacity] <= gpu.now_ns)
      oa.landed++;

   if (oa.landed != oa.aging_tail) {
      oa.aging_tail = oa.landed;
      oa.aging_ns = gpu.now_ns;
      if (oa.landed > oa.tail)
         oa.tail = oa.landed - 1;
   } else if (gpu.now_ns - oa.aging_ns > TAIL_AGE_NS && !options.newest_waits) {
      oa.tail = oa.landed;
   }
   return oa.tail > oa.head;
}

uint64_t
oa_next_event_ns(void)
{
   return oa.enabled ? MIN(oa.next_report_ns, oa.next_tick_ns) : NEVER;
}

static uint64_t
first_after(uint64_t time_ns, uint64_t start_ns, uint64_t period_ns)
{
   if (time_ns < start_ns)
      return start_ns;
   return start_ns + ((time_ns - start_ns) / period_ns + 1) * period_ns;
}

static bool
tail_may_move(void)
{
   return oa.landed < oa.written ||
          (oa.tail < oa.landed && !options.newest_waits);
}

void
oa_fire_events(uint64_t quiet_ns)
{
   if (!oa.enabled)
      return;

   /* Events that can change nothing are skipped, or a fast clock would bury
    * the simulator in them.
    */
   if (oa.next_report_ns <= gpu.now_ns) {
      bool silent = oa.overflowed || options.mute ||
                    (options.foreign_stops_timer && !oa_counts_now());
      if (!silent)
         oa_trigger_report(REASON_TIMER);
      oa.next_report_ns = first_after(silent ? quiet_ns : gpu.now_ns,
                                      oa.next_report_ns, oa.period_ns);
   }

   if (oa.next_tick_ns <= gpu.now_ns) {
      if (oa_check_tail())
         oa_set_pollin(true);

      uint64_t skip_ns = gpu.now_ns;
      if (!tail_may_move())
         skip_ns = MAX(skip_ns, MIN(quiet_ns, oa.next_report_ns) - 1);
      oa.next_tick_ns =
         first_after(skip_ns, oa.next_tick_ns, oa.poll_period_ns);
   }
}

uint64_t
oa_next_wake_ns(void)
{
   if (!oa.enabled || oa.pollin)
      return NEVER;
   if (tail_may_move() || oa.tail > oa.head)
      return oa.next_tick_ns;
   if (oa.next_report_ns == NEVER)
      return NEVER;
   return first_after(oa.next_report_ns - 1, oa.next_tick_ns,
                      oa.poll_period_ns);
}

struct output {
   uint8_t *bytes;
   size_t size_B, used_B;
   bool full;
};

static bool
append(struct output *out, uint32_t type, const void *payload, size_t payload_B)
{
   struct drm_i915_perf_record_header header = {
      .type = type,
      .size = HEADER_B + payload_B,
   };

   if (out->size_B - out->used_B < header.size) {
      out->full = true;
      return false;
   }
   memcpy(out->bytes + out->used_B, &header, HEADER_B);
   if (payload)
      memcpy(out->bytes + out->used_B + HEADER_B, payload, payload_B);
   out->used_B += header.size;
   return true;
}

static void
append_losses(struct output *out)
{
   if (oa.overflowed || oa.buffers_to_lose) {
      if (!append(out, DRM_I915_PERF_RECORD_OA_BUFFER_LOST, NULL, 0))
         return;
      option_take(&oa.buffers_to_lose);
      log_loss("buffer_lost");
      oa_restart();
   }

   if (oa.report_lost && !oa.report_lost_muted &&
       append(out, DRM_I915_PERF_RECORD_OA_REPORT_LOST, NULL, 0)) {
      oa.report_lost = false;
      oa.report_lost_muted = sim.device->verx10 == 75;
   }
}

static bool
append_gen8_sample(struct output *out, uint32_t *report)
{
   uint32_t id = report[0] & CONTEXT_ID_VALID ? report[2] : INVALID_CONTEXT_ID;
   bool foreign = oa.filter && id != FILTERED_CONTEXT_ID;

   if (foreign && oa.last_passed_id != FILTERED_CONTEXT_ID &&
       !(report[0] & REASON_CONTEXT_SWITCH))
      return true;

   report[2] = foreign ? INVALID_CONTEXT_ID : id;
   if (!append(out, DRM_I915_PERF_RECORD_SAMPLE, report, oa.report_B))
      return false;
   oa.last_passed_id = id;
   return true;
}

static void
append_samples(struct output *out)
{
   size_t used_before_B = out->used_B;
   uint64_t head = oa.head;

   for (; head < oa.tail; head++) {
      uint32_t report[REPORT_DWORDS];
      memcpy(report, oa.buffer + head % oa.capacity * oa.report_B, oa.report_B);
      if (sim.device->verx10 >= 80
             ? !append_gen8_sample(out, report)
             : !append(out, DRM_I915_PERF_RECORD_SAMPLE, report, oa.report_B))
         break;
   }

   /* A read that filters everything out frees no room. */
   if (out->used_B != used_before_B)
      oa.head = head;
}

static void
spoil_last_sample(struct output *out)
{
   struct drm_i915_perf_record_header header;
   uint8_t *record = out->bytes + out->used_B - HEADER_B - oa.report_B;
   memcpy(&header, record, HEADER_B);

   switch (options.malformed) {
   case MALFORMED_ZERO_SIZE:
      header.size = 0;
      break;
   case MALFORMED_SHORT:
      header.size -= oa.report_B / 2;
      out->used_B -= oa.report_B / 2;
      break;
   case MALFORMED_OVERSIZE:
      header.size = 0xfff8;
      break;
   case MALFORMED_UNKNOWN_TYPE:
      header.type = 0x7f;
      break;
   default:
      out->used_B -= oa.report_B / 2;
      break;
   }

   memcpy(record, &header, HEADER_B);
   options.malformed = MALFORMED_NONE;
   log_loss("malformed");
}

ssize_t
oa_read(uint8_t *bytes, size_t size_B)
{
   struct output out = {.bytes = bytes, .size_B = size_B};

   append_losses(&out);
   size_t losses_B = out.used_B;
   if (!out.full)
      append_samples(&out);
   if (options.malformed && out.used_B > losses_B)
      spoil_last_sample(&out);

   if (!out.full)
      oa_set_pollin(false);
   if (out.used_B)
      return out.used_B;
   return out.full ? -ENOSPC : -EAGAIN;
}

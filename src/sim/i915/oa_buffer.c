/* SPDX-License-Identifier: MIT */

#include "i915/oa_buffer.h"
#include "common/clock.h"

#include "drm-uapi/i915_drm.h"

#include <unistd.h>

#define TAIL_AGE_NS (100 * NS_PER_US)
#define HEADER_B    sizeof(struct drm_i915_perf_record_header)

struct oa_buffer oa_buffer;

void
oa_buffer_restart(void)
{
   oa_buffer.tail = oa_buffer.landed = 0;
   oa_buffer.aging_tail = NEVER;
   oa_buffer.last_passed_id = INVALID_CONTEXT_ID;
   oa_buffer.report_lost_muted = false;
   oa_restart();
}

void
oa_buffer_set_pollin(bool pollin)
{
   char byte = 0;

   if (pollin && !oa_buffer.pollin)
      oa_buffer.pollin = write(oa_buffer.signal_fd, &byte, 1) == 1;
   else if (!pollin && oa_buffer.pollin)
      oa_buffer.pollin = read(oa_buffer.poll_fd, &byte, 1) != 1;
}

/* Returns true if the kernel lets read() return the newest counter record once
 * no other has arrived for TAIL_AGE_NS. From revision 6 of i915 perf, the
 * newest record instead stays unreadable until another follows it.
 */
static bool
tail_ages(void)
{
   return options.revision < 6 && !options.newest_waits;
}

/* Updates oa_buffer.tail, the number of the GPU's records of counter values
 * that read() may return, for the time at_ns. Returns true if one of them is
 * still unread. The kernel cannot tell whether the GPU has finished writing the
 * newest record. So it withholds that record until another follows it or, on
 * older kernels, until no record has arrived for TAIL_AGE_NS. See
 * oa_buffer_check_unlocked() in i915_perf.c.
 */
bool
oa_buffer_check_tail(uint64_t at_ns)
{
   while (oa_buffer.landed < oa.written &&
          oa.landing_ns[oa_buffer.landed % oa.capacity] <= at_ns)
      oa_buffer.landed++;

   if (oa_buffer.landed != oa_buffer.aging_tail) {
      oa_buffer.aging_tail = oa_buffer.landed;
      oa_buffer.aging_ns = at_ns;
      if (oa_buffer.landed > oa_buffer.tail)
         oa_buffer.tail = oa_buffer.landed - 1;
   } else if (at_ns - oa_buffer.aging_ns > TAIL_AGE_NS && tail_ages()) {
      oa_buffer.tail = oa_buffer.landed;
   }
   return oa_buffer.tail > oa.head;
}

static bool
tail_may_move(void)
{
   return oa_buffer.landed < oa.written ||
          (oa_buffer.tail < oa_buffer.landed && tail_ages());
}

static uint64_t
next_wake_ns(void)
{
   if (oa_buffer.pollin)
      return NEVER;
   if (tail_may_move() || oa_buffer.tail > oa.head)
      return oa_buffer.next_tick_ns;

   uint64_t report_ns = oa_next_event_ns();
   if (report_ns == NEVER)
      return NEVER;
   return first_after(report_ns - 1, oa_buffer.next_tick_ns,
                      oa_buffer.poll_period_ns);
}

uint64_t
oa_buffer_run_timer(void)
{
   uint64_t period_ns = oa_buffer.poll_period_ns;
   if (!period_ns || oa_buffer.next_tick_ns == NEVER)
      return NEVER;

   /* If many ticks of the kernel's timer that checks for new counter records
    * are overdue, skip all but the last three. A record becomes readable within
    * two ticks of being noticed, so the earlier ticks could not change the
    * result.
    */
   if (gpu.now_ns > oa_buffer.next_tick_ns) {
      uint64_t later_ticks = (gpu.now_ns - oa_buffer.next_tick_ns) / period_ns;
      oa_buffer.next_tick_ns += (later_ticks - MIN(later_ticks, 2)) * period_ns;
   }
   for (; oa_buffer.next_tick_ns <= gpu.now_ns;
        oa_buffer.next_tick_ns += period_ns) {
      if (oa_buffer_check_tail(oa_buffer.next_tick_ns))
         oa_buffer_set_pollin(true);
   }
   return next_wake_ns();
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
   if (oa.overflowed || oa_buffer.buffers_to_lose) {
      if (!append(out, DRM_I915_PERF_RECORD_OA_BUFFER_LOST, NULL, 0))
         return;
      option_take(&oa_buffer.buffers_to_lose);
      oa_log_loss("buffer_lost");
      oa_buffer_restart();
   }

   if (oa.report_lost && !oa_buffer.report_lost_muted &&
       append(out, DRM_I915_PERF_RECORD_OA_REPORT_LOST, NULL, 0)) {
      oa.report_lost = false;
      oa_buffer.report_lost_muted = sim.device->verx10 == 75;
   }
}

/* Copies a report (a record of all counters) to read()'s buffer, unless it is
 * filtered out. Returns false if the buffer is full.
 *
 * The filter applies if the program opened its perf stream for one context, and
 * follows the kernel's gen8_append_oa_reports(). It passes that context's
 * reports, the first report after each run of them, and all reports of context
 * switches. In a report that passes but belongs to another context, the context
 * id is replaced by INVALID_CONTEXT_ID.
 */
static bool
append_gen8_sample(struct output *out, uint32_t *report)
{
   uint32_t id =
      report[0] & oa_context_valid_bit() ? report[2] : INVALID_CONTEXT_ID;
   bool foreign = counters.filter && id != oa_filtered_context_id();

   if (foreign && oa_buffer.last_passed_id != oa_filtered_context_id() &&
       !(report[0] & REASON_CONTEXT_SWITCH))
      return true;

   report[2] = foreign ? INVALID_CONTEXT_ID : id;
   if (!append(out, DRM_I915_PERF_RECORD_SAMPLE, report, oa.report_B))
      return false;
   oa_buffer.last_passed_id = id;
   return true;
}

static void
append_samples(struct output *out)
{
   size_t used_before_B = out->used_B;
   uint64_t head = oa.head;

   for (; head < oa_buffer.tail; head++) {
      uint32_t report[REPORT_DWORDS];
      memcpy(report, oa.buffer + head % oa.capacity * oa.report_B, oa.report_B);
      if (sim.device->verx10 >= 80
             ? !append_gen8_sample(out, report)
             : !append(out, DRM_I915_PERF_RECORD_SAMPLE, report, oa.report_B))
         break;
   }

   /* Remove the examined reports from the GPU's buffer only if one of them was
    * copied, as the kernel does. If every report was filtered out as another
    * context's, they all stay in the buffer, which can therefore overflow
    * although the program reads it regularly.
    */
   if (out->used_B != used_before_B)
      oa.head = head;
}

static void
corrupt_last_sample(struct output *out)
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
   oa_log_loss("malformed");
}

ssize_t
oa_buffer_read(uint8_t *bytes, size_t size_B)
{
   struct output out = {.bytes = bytes, .size_B = size_B};

   append_losses(&out);
   size_t losses_B = out.used_B;
   if (!out.full)
      append_samples(&out);
   if (options.malformed && out.used_B > losses_B)
      corrupt_last_sample(&out);

   if (!out.full)
      oa_buffer_set_pollin(false);
   if (out.used_B)
      return out.used_B;
   return out.full ? -ENOSPC : -EAGAIN;
}

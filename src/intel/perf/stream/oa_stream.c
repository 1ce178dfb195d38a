/* SPDX-License-Identifier: MIT */

#include "oa_stream.h"

#include <errno.h>
#include <unistd.h>

#include "util/os_time.h"

#include "i915/oa_records.h"
#include "hw/oa_ticks.h"

#define REPORTS_PER_SAFE_STEP 4

/* Just under dev.i915.oa_max_sample_rate's default of 100 kHz. */
#define MIN_EXPONENT 6

/* A full buffer then covers half the timestamp's circle, and no more. */
#define MAX_EXPONENT 18

#define RECORD_B         (8 + OA_REPORT_B)
#define RECORDS_PER_READ 32

/* Enough for a full buffer, were every other read interrupted. */
#define MAX_READS (2 * OA_STREAM_REPORTS / RECORDS_PER_READ + 2)

unsigned
oa_stream_exponent(const struct oa_device *device)
{
   const uint64_t period_ticks = device->safe_ticks / REPORTS_PER_SAFE_STEP;
   return MIN2(util_logbase2_64(period_ticks) - 1, MAX_EXPONENT);
}

unsigned
oa_stream_exponent_within(const struct oa_device *device, uint64_t period_ns)
{
   const uint64_t period_ticks =
      MAX2(period_ns / OA_TICK_NS, 2 << MIN_EXPONENT);
   return MIN2(util_logbase2_64(period_ticks) - 1, oa_stream_exponent(device));
}

void
oa_stream_init(struct oa_stream *stream, const struct oa_kernel *kernel,
               unsigned exponent, int fd)
{
   *stream = (struct oa_stream){
      .fd = fd,
      .buffer_ticks = (uint64_t)OA_STREAM_REPORTS << (exponent + 1),
      .read_ns = os_time_get_nano(),
   };
   oa_kernel_read_ticks(kernel, &stream->read_ticks);
   oa_history_restart(&stream->history, stream->read_ticks);
}

void
oa_stream_close(struct oa_stream *stream)
{
   if (stream->fd >= 0)
      close(stream->fd);
   stream->fd = -1;
   oa_history_finish(&stream->history);
}

uint64_t
oa_stream_fill_percent(const struct oa_stream *stream, uint64_t now_ticks)
{
   const uint64_t gpu_ticks = oa_ticks_wrap(now_ticks - stream->read_ticks);
   const uint64_t cpu_ticks =
      (os_time_get_nano() - stream->read_ns) / OA_TICK_NS;

   return 100 * MAX2(gpu_ticks, cpu_ticks) / stream->buffer_ticks;
}

bool
oa_stream_read(struct oa_stream *stream, uint64_t now_ticks)
{
   uint8_t bytes[RECORDS_PER_READ * RECORD_B];
   bool restarted = false;

   for (unsigned reads = 0; reads < MAX_READS; reads++) {
      const ssize_t size_B = read(stream->fd, bytes, sizeof(bytes));
      if (size_B < 0 && errno == EINTR)
         continue;
      if (size_B <= 0)
         break;

      /* Lost and malformed reports need no action: they leave a gap. */
      struct oa_records records = {bytes, size_B};
      struct oa_report report;
      for (enum oa_record_kind kind;
           (kind = oa_records_next(&records, &report)) != OA_RECORD_END;) {
         if (kind == OA_RECORD_SAMPLE) {
            oa_history_add(&stream->history, &report);
         } else if (kind == OA_RECORD_BUFFER_LOST) {
            oa_history_resume(&stream->history, now_ticks);
            restarted = true;
         }
      }
   }

   oa_history_check_dates(&stream->history, now_ticks);
   stream->read_ticks = now_ticks;
   stream->read_ns = os_time_get_nano();
   return restarted;
}

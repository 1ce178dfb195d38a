/* SPDX-License-Identifier: MIT */

#include "oa_stream.h"

#include "util/os_time.h"

#include "hw/oa_ticks.h"
#include "i915/oa_records.h"
#include "oa_share.h"

#define REPORTS_PER_SAFE_STEP 4

/* The longest sampling period of an i915 perf stream whose reports are used to
 * correct preempted measurements. The kernel delivers a report only once the
 * next one is written, so a result may have to wait one period, and we want it
 * within 20 ms.
 */
#define PREEMPTED_PERIOD_NS 14000000

/* The default of the sysctl dev.i915.oa_max_sample_rate. */
#define MAX_REPORTS_PER_SECOND 100000

/* The largest value that we use for DRM_I915_PERF_PROP_OA_EXPONENT, which makes
 * the i915 perf stream write a report every (2 << exponent) timestamp ticks. At
 * this longest period, the reports fill the kernel's buffer in half the time
 * that the GPU's 36-bit timestamp takes to wrap.
 */
#define MAX_EXPONENT 18

/*
 * From Gen8, every context switch in any process writes a report into the
 * kernel's buffer for the i915 perf stream. To estimate how full that buffer
 * is, we count SWITCHES_PER_BATCH for each of our own batches. We cannot see
 * other processes' switches, so we assume one of two rates for them. For
 * comparison, a 60 Hz desktop causes about 240 a second.
 *
 * MAX_SWITCHES_PER_SECOND is more than any GPU can do. We assume this rate when
 * deciding whether to read the buffer, with the result that we read it twice a
 * second. We assume BUSY_SWITCHES_PER_SECOND when deciding whether an unread
 * buffer may have overflowed, which is then the case after about a minute.
 */
#define SWITCHES_PER_BATCH       2
#define MAX_SWITCHES_PER_SECOND  65536
#define BUSY_SWITCHES_PER_SECOND 1000

/* We treat the kernel's buffer as full at 99%, because more reports arrive
 * while we read it.
 */
#define FULL_REPORTS (OA_BUFFER_REPORTS - OA_BUFFER_REPORTS / 100)

/* We assume that the counter hardware has stopped once no report has come for
 * three sampling periods plus this long.
 */
#define SILENCE_NS 250000000

/* Reports of the i915 perf stream, and records of when the counters stopped
 * (discontinuities), are dropped after these times, even if a client still
 * wants them.
 */
#define MINUTE_NS                   (60 * ONE_SECOND_IN_NS)
#define RETAINED_REPORTS_NS         (23 * MINUTE_NS)
#define RETAINED_DISCONTINUITIES_NS (180 * MINUTE_NS)

/* How many ticks a timestamp that a batch stores may appear to be earlier than
 * the time at which that batch was submitted. Both come from the GPU's clock,
 * but the GPU reads it for the timestamp and the CPU reads it for the
 * submission, and the two readings may disagree.
 */
#define ISSUE_SLACK_TICKS (1 << 20)

#define RECORD_B         (8 + OA_REPORT_B)
#define RECORDS_PER_READ 32

/* The most read() calls in one oa_stream_drain(): enough for a full buffer, and
 * as much again for the reports that arrive meanwhile.
 */
#define MAX_READS (2 * OA_BUFFER_REPORTS / RECORDS_PER_READ)

unsigned
oa_stream_exponent(const struct oa_device *device, uint64_t period_ns,
                   const struct oa_filter *filter)
{
   const uint64_t shortest_ticks = util_next_power_of_two64(
      device->metrics.variables.timestamp_hz / MAX_REPORTS_PER_SECOND + 1);
   uint64_t period_ticks = device->safe_ticks / REPORTS_PER_SAFE_STEP;

   if (filter->key && oa_generation_cuts_at_switches(device->generation))
      period_ticks =
         MIN2(period_ticks, oa_ns_to_ticks(device, PREEMPTED_PERIOD_NS));
   if (period_ns)
      period_ticks = MIN2(period_ticks, oa_ns_to_ticks(device, period_ns));
   return MIN2(util_logbase2_64(MAX2(period_ticks, shortest_ticks)) - 1,
               MAX_EXPONENT);
}

void
oa_stream_init(struct oa_stream *stream, const struct oa_kernel *kernel,
               const struct oa_device *device)
{
   *stream = (struct oa_stream){
      .kernel = kernel,
      .device = device,
      /* now_ticks is the GPU's timestamp, extended to 64 bits. Start it at one
       * full wrap of the timestamp instead of 0, so that times shortly before
       * now are not negative.
       */
      .now_ticks = BITFIELD64_BIT(OA_TICK_BITS),
      .now_ns = os_time_get_nano(),
      .fd = -1,
   };
}

bool
oa_stream_read_clock(struct oa_stream *stream)
{
   uint64_t ticks;
   if (!oa_kernel_read_ticks(stream->kernel, &ticks))
      return false;

   /* Use the CPU's clock to work out how often the GPU's clock has wrapped
    * since the last reading.
    */
   const int64_t now_ns = os_time_get_nano();
   const int64_t elapsed_ticks =
      oa_ns_to_ticks(stream->device, now_ns - stream->now_ns);
   const int64_t least_ticks =
      MAX2(elapsed_ticks - (int64_t)BITFIELD64_BIT(OA_TICK_BITS - 1), 0);

   stream->now_ticks = oa_ticks_unwrap(ticks, stream->now_ticks + least_ticks);
   stream->now_ns = now_ns;
   return true;
}

void
oa_stream_attach(struct oa_stream *stream, int fd,
                 const struct oa_perf_params *params)
{
   oa_stream_read_clock(stream);
   stream->fd = fd;
   stream->period_ticks = INT64_C(2) << params->exponent;
   stream->is_filtered = params->filter.key != 0;
   stream->opened_ticks = stream->alive_ticks = stream->read_ticks =
      stream->now_ticks;
   stream->reset_count = oa_kernel_reset_count(stream->kernel);
   stream->batches = 0;
   oa_history_resume(&stream->history, stream->now_ticks);
}

void
oa_stream_mark_discontinuity(struct oa_stream *stream, bool set_may_change)
{
   oa_stream_read_clock(stream);
   oa_history_add_discontinuity(&stream->history,
                                (struct oa_discontinuity){stream->now_ticks,
                                                          stream->now_ticks,
                                                          set_may_change});
}

int
oa_stream_detach(struct oa_stream *stream, bool set_may_change)
{
   const int fd = stream->fd;

   oa_stream_mark_discontinuity(stream, set_may_change);
   stream->fd = -1;
   return fd;
}

bool
oa_stream_has_history(const struct oa_stream *stream)
{
   return stream->fd >= 0 && !(stream->is_filtered &&
                               stream->device->generation->reports_per_context);
}

bool
oa_stream_has_switches(const struct oa_stream *stream)
{
   return stream->fd >= 0 && stream->is_filtered &&
          oa_generation_cuts_at_switches(stream->device->generation);
}

void
oa_stream_trim_history(struct oa_stream *stream, int64_t wanted_ticks)
{
   const int64_t now_ticks = stream->now_ticks;
   const int64_t from_ticks = MIN2(wanted_ticks, now_ticks);
   const int64_t reports_ticks =
      oa_ns_to_ticks(stream->device, RETAINED_REPORTS_NS);
   const int64_t discontinuities_ticks =
      oa_ns_to_ticks(stream->device, RETAINED_DISCONTINUITIES_NS);

   oa_history_forget_reports(&stream->history,
                             MAX2(from_ticks, now_ticks - reports_ticks),
                             OA_BUFFER_REPORTS);
   oa_history_forget_discontinuities(
      &stream->history, MAX2(from_ticks, now_ticks - discontinuities_ticks));
}

enum oa_coverage
oa_stream_cover(const struct oa_stream *stream, int64_t issued_ticks,
                struct oa_interval *interval, struct oa_totals *stream_counts,
                int64_t *end_ticks)
{
   const int64_t begin_ticks = oa_ticks_unwrap(
      oa_interval_begin_ticks(interval), issued_ticks - ISSUE_SLACK_TICKS);

   *end_ticks = begin_ticks + oa_interval_ticks(interval);
   if (!oa_history_is_continuous(&stream->history, issued_ticks, begin_ticks,
                                 *end_ticks))
      return OA_COVERAGE_LOST;
   if (!oa_interval_needs_stream(stream->device, interval))
      return OA_COVERAGE_COMPLETE;

   const struct oa_timed_report begin = {begin_ticks, *interval->begin->report};
   const struct oa_timed_report end = {*end_ticks, *interval->end->report};
   *stream_counts = (struct oa_totals){0};
   if (oa_interval_needs_cutting(stream->device, interval))
      return oa_share_add_up(&stream->history, stream->device, &begin, &end,
                             interval, stream_counts);
   return oa_history_add_steps(&stream->history, stream->device,
                               interval->inputs, &begin, &end, stream_counts);
}

/* Estimates the number of reports in the kernel's buffer. We cannot see the
 * context switches of other processes, so the caller gives a rate to assume for
 * them. With a rate of 0, only the periodic reports are counted.
 */
static int64_t
unread_reports(const struct oa_stream *stream, int64_t switches_per_second)
{
   const struct oa_device *device = stream->device;
   const int64_t ticks = stream->now_ticks - stream->read_ticks;
   const int64_t timer_reports = ticks / stream->period_ticks;

   if (!device->format->context_switch_bit || switches_per_second == 0)
      return timer_reports;
   return timer_reports + SWITCHES_PER_BATCH * (int64_t)stream->batches +
          ticks * switches_per_second /
             (int64_t)device->metrics.variables.timestamp_hz;
}

bool
oa_stream_is_filling(const struct oa_stream *stream)
{
   return unread_reports(stream, MAX_SWITCHES_PER_SECOND) >=
          OA_BUFFER_REPORTS / 2;
}

bool
oa_stream_may_have_overflowed(const struct oa_stream *stream)
{
   return unread_reports(stream, BUSY_SWITCHES_PER_SECOND) >= FULL_REPORTS;
}

bool
oa_stream_has_overflowed(const struct oa_stream *stream)
{
   return unread_reports(stream, 0) >= FULL_REPORTS;
}

bool
oa_stream_is_near_overflow(const struct oa_stream *stream)
{
   return unread_reports(stream, BUSY_SWITCHES_PER_SECOND) >=
             OA_BUFFER_REPORTS / 2 &&
          !oa_stream_may_have_overflowed(stream);
}

/* Adds a report to stream->history. The history's size is limited, so we thin
 * out either the periodic reports or those for context switches. If the stream
 * is used to correct preempted measurements, we keep every change of context
 * and few periodic reports. Otherwise we keep every periodic report and few
 * context switches.
 */
static void
add_report(struct oa_stream *stream, struct oa_report *report)
{
   const bool for_switch =
      report->dw[OA_REPORT_ID_DW] & stream->device->format->context_switch_bit;
   struct oa_history *history = &stream->history;
   uint32_t *context_id = &report->dw[OA_REPORT_CONTEXT_DW];

   if (oa_stream_has_switches(stream)) {
      const bool changes = for_switch || *context_id != stream->context_id;
      oa_history_add_report(history, report,
                            changes ? 0
                                    : stream->device->safe_ticks /
                                         (2 * REPORTS_PER_SAFE_STEP));
      stream->context_id = *context_id;
      return;
   }

   /* Erase the context id, which is unreliable here: on a stream for the whole
    * GPU, the kernel reuses the same few ids for many contexts.
    */
   *context_id = OA_HIDDEN_CONTEXT_ID;
   if (!oa_history_add_report(history, report,
                              for_switch ? stream->period_ticks : 0))
      oa_history_note_loss(history, history->newest_ticks);
}

void
oa_stream_drain(struct oa_stream *stream)
{
   const int64_t start_ticks = stream->now_ticks;
   uint8_t bytes[RECORDS_PER_READ * RECORD_B];
   bool restarted = false;

   for (unsigned reads = 0; reads < MAX_READS; reads++) {
      struct oa_records records = {
         bytes, oa_perf_read(stream->fd, bytes, sizeof(bytes))};
      if (records.left_B == 0)
         break;

      /* A lost or malformed report leaves a gap in the history, but it still
       * shows that the counter hardware is running.
       */
      struct oa_report report;
      for (enum oa_record_kind kind;
           (kind = oa_records_next(&records, &report)) != OA_RECORD_END;) {
         if (kind == OA_RECORD_SAMPLE) {
            add_report(stream, &report);
            continue;
         }
         oa_stream_read_clock(stream);
         oa_history_note_loss(&stream->history, stream->now_ticks);
         stream->alive_ticks = start_ticks;
         if (kind == OA_RECORD_BUFFER_LOST) {
            oa_history_resume(&stream->history, start_ticks);
            restarted = true;
         }
      }
   }

   oa_history_check_dates(&stream->history, start_ticks);
   stream->alive_ticks =
      MAX2(stream->alive_ticks, stream->history.newest_ticks);
   stream->read_ticks = start_ticks;
   stream->batches = 0;
   if (restarted) {
      oa_stream_read_clock(stream);
      oa_history_add_discontinuity(
         &stream->history,
         (struct oa_discontinuity){start_ticks, stream->now_ticks});
   }
}

size_t
oa_stream_take_records(struct oa_stream *stream, void *records, size_t room_B)
{
   const size_t size_B = oa_perf_read(stream->fd, records, room_B);

   stream->read_ticks = stream->now_ticks;
   if (size_B)
      stream->alive_ticks = stream->now_ticks;
   return size_B;
}

/* Returns whether getting no report from the i915 perf stream for "ticks"
 * timestamp ticks shows that the counter hardware has stopped. The result is
 * always false for a stream that was opened for one GPU context, because such a
 * stream may deliver nothing while other contexts run.
 */
static bool
is_silence(const struct oa_stream *stream, int64_t ticks)
{
   return !stream->is_filtered &&
          ticks > 3 * stream->period_ticks +
                     (int64_t)oa_ns_to_ticks(stream->device, SILENCE_NS);
}

bool
oa_stream_is_silent(const struct oa_stream *stream)
{
   return is_silence(stream, stream->read_ticks - stream->alive_ticks);
}

bool
oa_stream_could_be_silent(const struct oa_stream *stream)
{
   return is_silence(stream, (stream->now_ticks - stream->read_ticks) / 2);
}

bool
oa_stream_was_reset(const struct oa_stream *stream)
{
   return oa_kernel_reset_count(stream->kernel) != stream->reset_count;
}

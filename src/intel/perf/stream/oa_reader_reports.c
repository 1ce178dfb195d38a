/* SPDX-License-Identifier: MIT */

/*
 * The calls through which clients ("readers") get data from the i915 perf
 * stream: corrected counts for a long or preempted measurement, single reports,
 * and the kernel's raw records.
 */

#include "oa_owner.h"

#include "util/os_time.h"

#include "i915/oa_records.h"

static enum oa_status
note_possible_reset(struct oa_stream_owner *owner, int64_t issued_ticks)
{
   if (issued_ticks >= owner->stream.opened_ticks)
      oa_owner_mark_stale(owner);
   return issued_ticks <= owner->suspended_ticks ? OA_STATUS_SUSPENDED
                                                 : OA_STATUS_REPORTS_LOST;
}

enum oa_status
oa_reader_note_possible_reset(struct oa_reader *reader, int64_t issued_ticks)
{
   simple_mtx_lock(&reader->owner->lock);
   const enum oa_status status =
      note_possible_reset(reader->owner, issued_ticks);
   simple_mtx_unlock(&reader->owner->lock);
   return status;
}

/* Returns whether the missing reports of the i915 perf stream, up to the GPU
 * time "ticks", may still arrive. We give up on them after
 * OA_STREAM_DEADLINE_NS. This function stores in *pending_ns the CPU time at
 * which the wait began, so that must be 0 at the first call. If pending_ns is
 * NULL, the timeout runs from "ticks" instead.
 */
static bool
may_still_come(struct oa_stream_owner *owner, int64_t ticks,
               int64_t *pending_ns)
{
   const struct oa_stream *stream = &owner->stream;

   if (!oa_stream_has_history(stream) || oa_stream_has_overflowed(stream) ||
       !oa_history_is_continuous(&stream->history, ticks, ticks, INT64_MAX))
      return false;
   if (!pending_ns)
      return stream->read_ticks - ticks <=
             (int64_t)oa_ns_to_ticks(stream->device, OA_STREAM_DEADLINE_NS);

   /* Start the timeout at the first call. Restart it while the kernel's buffer
    * may have overflowed, because the stream then cannot be read until the
    * queued batches finish.
    */
   if (*pending_ns == 0 || oa_stream_may_have_overflowed(stream))
      *pending_ns = os_time_get_nano();
   return os_time_get_nano() - *pending_ns <= OA_STREAM_DEADLINE_NS;
}

/* Gen12's two counter units return zeros or frozen values while they are off,
 * as they may be after a GPU reset. If the interval shows that, this marks its
 * counters as lost and has the i915 perf stream reopened.
 */
static void
check_units(struct oa_stream_owner *owner, int64_t issued_ticks,
            const struct oa_interval *interval, struct oa_outcome *outcome)
{
   const enum oa_global_unit global = interval->wanted.global_counters
                                         ? oa_interval_global_unit(interval)
                                         : OA_GLOBAL_UNIT_RAN;

   if (global == OA_GLOBAL_UNIT_STOOD_STILL ||
       oa_interval_has_blank_report(owner->stream.device, interval)) {
      oa_outcome_flag(outcome, note_possible_reset(owner, issued_ticks));
   } else if (global == OA_GLOBAL_UNIT_READ_ZERO) {
      oa_outcome_lose(outcome, OA_STATUS_UNREADABLE, OA_INPUT_B_C);
      /* note_possible_reset() has the i915 perf stream reopened, in case that
       * restarts the counters. Skip it if they read as zero in the previous
       * measurement too: reopening did not help then, and will not help now.
       */
      if (owner->global_unit != OA_GLOBAL_UNIT_READ_ZERO)
         note_possible_reset(owner, issued_ticks);
   }
   if (interval->wanted.global_counters)
      owner->global_unit = global;
}

static enum oa_status
cause_of_loss(const struct oa_stream_owner *owner, int64_t issued_ticks,
              int64_t end_ticks, const struct oa_interval *interval)
{
   if (issued_ticks <= owner->suspended_ticks &&
       owner->suspended_ticks < end_ticks)
      return OA_STATUS_SUSPENDED;
   if (interval->residency == OA_SWITCHED &&
       oa_interval_needs_cutting(owner->stream.device, interval))
      return OA_STATUS_PREEMPTED;
   return OA_STATUS_REPORTS_LOST;
}

bool
oa_reader_check(struct oa_reader *reader, int64_t issued_ticks,
                struct oa_interval *interval, int64_t *pending_ns,
                struct oa_outcome *outcome, struct oa_totals *stream_counts)
{
   struct oa_stream_owner *owner = reader->owner;
   int64_t end_ticks;

   simple_mtx_lock(&owner->lock);
   enum oa_coverage coverage = oa_stream_cover(
      &owner->stream, issued_ticks, interval, stream_counts, &end_ticks);
   if (coverage == OA_COVERAGE_PENDING &&
       !may_still_come(owner, end_ticks, pending_ns))
      coverage = OA_COVERAGE_LOST;

   if (interval->residency == OA_SWITCHED)
      owner->preempted_ns = owner->stream.now_ns;
   if (coverage == OA_COVERAGE_LOST)
      oa_outcome_flag(outcome,
                      cause_of_loss(owner, issued_ticks, end_ticks, interval));
   else if (coverage == OA_COVERAGE_COMPLETE)
      check_units(owner, issued_ticks, interval, outcome);
   simple_mtx_unlock(&owner->lock);
   return coverage != OA_COVERAGE_PENDING;
}

int64_t
oa_reader_read(struct oa_reader *reader)
{
   simple_mtx_lock(&reader->owner->lock);
   oa_owner_read(reader->owner);
   const int64_t read_ticks = reader->owner->stream.read_ticks;
   simple_mtx_unlock(&reader->owner->lock);
   return read_ticks;
}

bool
oa_reader_now(struct oa_reader *reader, int64_t *ticks)
{
   struct oa_stream_owner *owner = reader->owner;

   simple_mtx_lock(&owner->lock);
   const bool known = oa_stream_read_clock(&owner->stream);
   *ticks = owner->stream.now_ticks;
   simple_mtx_unlock(&owner->lock);
   return known;
}

bool
oa_reader_next_report(struct oa_reader *reader, int64_t after_ticks,
                      struct oa_timed_report *next, bool *continuous)
{
   const struct oa_history *history = &reader->owner->stream.history;

   simple_mtx_lock(&reader->owner->lock);
   reader->retained_ticks = after_ticks;
   const struct oa_timed_report *found = oa_history_next(history, after_ticks);
   if (found) {
      *next = *found;
      *continuous = oa_history_is_continuous(history, after_ticks, after_ticks,
                                             found->ticks);
   }
   simple_mtx_unlock(&reader->owner->lock);
   return found != NULL;
}

void
oa_reader_reopen_if_stopped(struct oa_reader *reader)
{
   simple_mtx_lock(&reader->owner->lock);
   oa_reader_keep_running(reader);
   simple_mtx_unlock(&reader->owner->lock);
}

size_t
oa_reader_take_records(struct oa_reader *reader, void *records, size_t room_B)
{
   struct oa_stream_owner *owner = reader->owner;
   struct oa_stream *stream = &owner->stream;
   size_t size_B = 0;

   simple_mtx_lock(&owner->lock);
   if (stream->fd >= 0 &&
       stream->opened_ticks == reader->recorded_opened_ticks &&
       oa_stream_read_clock(stream))
      size_B = oa_stream_take_records(stream, records, room_B);
   if (oa_reader_keep_running(reader) == OA_STATUS_EXACT &&
       stream->opened_ticks != reader->recorded_opened_ticks) {
      reader->recorded_opened_ticks = stream->opened_ticks;
      size_B = oa_records_write_buffer_lost(records);
   }
   simple_mtx_unlock(&owner->lock);
   return size_B;
}

bool
oa_reader_wait(struct oa_reader *reader, int timeout_ms)
{
   simple_mtx_lock(&reader->owner->lock);
   const int fd = reader->owner->stream.fd;
   simple_mtx_unlock(&reader->owner->lock);

   return oa_perf_wait(fd, timeout_ms);
}

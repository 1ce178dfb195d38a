/* SPDX-License-Identifier: MIT */

/*
 * Reads the i915 perf stream. This code moves the kernel's records into a
 * history of recent reports (oa_history.h), and estimates how full the kernel's
 * buffer is. Only struct oa_stream_owner uses it.
 */

#ifndef OA_STREAM_H
#define OA_STREAM_H

#include "hw/oa_interval.h"
#include "i915/oa_perf_fd.h"
#include "oa_history.h"

struct oa_stream {
   const struct oa_kernel *kernel;
   const struct oa_device *device;
   struct oa_history history;

   /* The latest reading of the GPU's clock, and the CPU's time at that moment.
    */
   int64_t now_ticks;
   int64_t now_ns;

   /* The descriptor of the i915 perf stream. It is -1 while the stream is
    * closed, and the members below are then not valid.
    */
   int fd;

   int64_t period_ticks;
   bool is_filtered;
   /* The context id in the last report that was read. A report with another id
    * shows a context switch, and must be kept.
    */
   uint32_t context_id;
   int64_t opened_ticks;

   /* The kernel's count of GPU resets when the stream was opened. */
   uint32_t reset_count;

   /* The last GPU time at which the counter hardware was known to be running.
    */
   int64_t alive_ticks;

   /* The GPU time at which we last read all reports out of the kernel's buffer
    * for the i915 perf stream.
    */
   int64_t read_ticks;

   /* How many batches we know to have been submitted since we last emptied the
    * kernel's buffer for the i915 perf stream. Each batch causes context
    * switches, and each switch writes a report into that buffer, so we need
    * this count to estimate how full it is.
    */
   unsigned batches;
};

/* Chooses how often the i915 perf stream writes a periodic report, and returns
 * that as a value for DRM_I915_PERF_PROP_OA_EXPONENT. It picks the longest
 * period that is at most period_ns; a period_ns of 0 sets no limit. The period
 * is always so short that several reports come before any counter can wrap. A
 * measurement therefore still succeeds if one report is lost, or if the kernel
 * has not delivered the newest one yet.
 */
unsigned oa_stream_exponent(const struct oa_device *device, uint64_t period_ns,
                            const struct oa_filter *filter);

void oa_stream_init(struct oa_stream *stream, const struct oa_kernel *kernel,
                    const struct oa_device *device);

/* Updates now_ticks and now_ns. Returns false if the kernel refuses to read the
 * GPU's clock.
 */
bool oa_stream_read_clock(struct oa_stream *stream);

/* Takes ownership of "fd", an i915 perf stream that has just been opened with
 * "params".
 */
void oa_stream_attach(struct oa_stream *stream, int fd,
                      const struct oa_perf_params *params);

/* Records that the i915 perf stream ends now, and returns its descriptor for
 * the caller to close. If set_may_change is true, measurements that are already
 * submitted but run later will fail. Pass false if the next stream will have
 * the same metric set.
 */
int oa_stream_detach(struct oa_stream *stream, bool set_may_change);

/* Records in stream->history that the counter hardware has just stopped or
 * started, so that a measurement across this moment fails. If set_may_change is
 * true, so does one that is already submitted but runs later.
 */
void oa_stream_mark_discontinuity(struct oa_stream *stream,
                                  bool set_may_change);

/* Returns whether the i915 perf stream is open and its reports are worth
 * keeping in stream->history. They are not on Gen12 if the stream was opened
 * for one context. There, batches read the context's own counter unit (OAR),
 * while the stream's reports come from the unit for the whole GPU (OAG), so the
 * values cannot be combined. We never read such a stream. That also keeps the
 * kernel from restarting the counters, which it does at the first read after
 * its buffer has overflowed.
 */
bool oa_stream_has_history(const struct oa_stream *stream);

/* Returns whether the i915 perf stream delivers a report for every context
 * switch, with a stable id for the context that it was opened for. Only a
 * stream that was opened for one context on Gen9 or Gen11 does.
 */
bool oa_stream_has_switches(const struct oa_stream *stream);

/* Frees the stored reports of the i915 perf stream, and the records of when the
 * counters stopped, from before the GPU time wanted_ticks. It also drops later
 * ones that exceed our limits of age and number.
 */
void oa_stream_trim_history(struct oa_stream *stream, int64_t wanted_ticks);

/* Returns whether the counts of an interval of GPU work can be trusted, going
 * by the i915 perf stream's reports in stream->history. The counters must have
 * run without interruption, and a long or preempted interval must have the
 * reports that it needs. For such an interval, the counts from those reports go
 * into *stream_counts. issued_ticks is the GPU time at which the interval's
 * commands were submitted, and *end_ticks gets the time of its end.
 */
enum oa_coverage oa_stream_cover(const struct oa_stream *stream,
                                 int64_t issued_ticks,
                                 struct oa_interval *interval,
                                 struct oa_totals *stream_counts,
                                 int64_t *end_ticks);

/* The kernel does not say how full its buffer for the i915 perf stream is, so
 * these three functions estimate that from the time between the last read and
 * stream->now_ticks. The first returns whether the buffer may be half full, the
 * second whether it may be full, and the third whether it is certainly full.
 */
bool oa_stream_is_filling(const struct oa_stream *stream);
bool oa_stream_may_have_overflowed(const struct oa_stream *stream);
bool oa_stream_has_overflowed(const struct oa_stream *stream);

/* Returns whether the kernel's buffer may be half full, but cannot have
 * overflowed yet. A read is then still safe, whereas one after an overflow
 * restarts the counter hardware.
 */
bool oa_stream_is_near_overflow(const struct oa_stream *stream);

/* Moves all of the kernel's reports into stream->history, without waiting. Call
 * oa_stream_read_clock() just before.
 */
void oa_stream_drain(struct oa_stream *stream);

/* Copies the kernel's records unchanged into "records" instead of
 * stream->history, without waiting. Returns their size in bytes.
 */
size_t oa_stream_take_records(struct oa_stream *stream, void *records,
                              size_t room_B);

/* Returns whether the last read found that the periodic reports have stopped,
 * as they may after a GPU reset.
 */
bool oa_stream_is_silent(const struct oa_stream *stream);

/* Returns whether the stream has gone unread for so long that its periodic
 * reports could have stopped unnoticed.
 */
bool oa_stream_could_be_silent(const struct oa_stream *stream);

/* Returns whether the kernel has counted a GPU reset since the stream was
 * opened. oa_kernel_reset_count() says which resets it counts.
 */
bool oa_stream_was_reset(const struct oa_stream *stream);

#endif

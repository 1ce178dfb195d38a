/* SPDX-License-Identifier: MIT */

/*
 * The reading end of the stream: it moves the kernel's records into the
 * history, and reckons how full the kernel's buffer is. Only the stream owner
 * has one.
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

   /* The last look at the GPU's clock, and the CPU's time then. */
   int64_t now_ticks;
   int64_t now_ns;

   int fd; /* -1 while closed, and then the rest means nothing */
   int64_t period_ticks;
   bool is_filtered;
   uint32_t context_id; /* in the last report that was read */
   int64_t opened_ticks;
   uint32_t reset_count; /* the kernel's, when it opened */
   int64_t alive_ticks;  /* the last sign that the OA unit runs */
   int64_t read_ticks;   /* when the kernel's buffer was last empty */
   unsigned batches;     /* submitted since then, as far as we know */
};

/* The exponent whose reports are furthest apart, but at most period_ns. Several
 * fit into one safe step whatever period_ns is, so that a lost report, or the
 * newest, which the kernel holds back, is not missed. 0 asks for no more.
 */
unsigned oa_stream_exponent(const struct oa_device *device, uint64_t period_ns,
                            const struct oa_filter *filter);

void oa_stream_init(struct oa_stream *stream, const struct oa_kernel *kernel,
                    const struct oa_device *device);

/* Brings now_ticks up to date. False if the kernel does not tell the time. */
bool oa_stream_read_clock(struct oa_stream *stream);

/* Takes over a descriptor that was opened just now in that way. */
void oa_stream_attach(struct oa_stream *stream, int fd,
                      const struct oa_perf_params *params);

/* Returns the descriptor, which the caller closes. With set_may_change false,
 * the next stream will have the same set.
 */
int oa_stream_detach(struct oa_stream *stream, bool set_may_change);

/* Notes in the history that the counting stopped or started just now. */
void oa_stream_mark_discontinuity(struct oa_stream *stream,
                                  bool set_may_change);

/* Whether it is open, and its reports belong into the history. Beside reports
 * of one context, the stream's are of another unit. It is then never read, and
 * so never restarted.
 */
bool oa_stream_has_history(const struct oa_stream *stream);

/* Whether the history gets every context switch, with one context's id. */
bool oa_stream_has_switches(const struct oa_stream *stream);

/* Drops what is older than that time, or beyond the history's limits. */
void oa_stream_trim_history(struct oa_stream *stream, int64_t wanted_ticks);

/* What the history so far says of an interval with that mark. It stores the
 * time of its end, and its counts if those need the stream.
 */
enum oa_coverage oa_stream_cover(const struct oa_stream *stream,
                                 int64_t issued_ticks,
                                 struct oa_interval *interval,
                                 struct oa_totals *stream_counts,
                                 int64_t *end_ticks);

/* The kernel does not tell how full its buffer is, so these three reckon it, by
 * the last look at the clock.
 */
bool oa_stream_is_filling(const struct oa_stream *stream);
bool oa_stream_may_have_overflowed(const struct oa_stream *stream);
bool oa_stream_has_overflowed(const struct oa_stream *stream);

/* Whether a read is safe now, and will not be for much longer. */
bool oa_stream_is_near_overflow(const struct oa_stream *stream);

/* Moves all that the kernel has into the history, without waiting. Look at the
 * clock just before.
 */
void oa_stream_drain(struct oa_stream *stream);

/* The same for a client that wants the records as they are. Returns their size.
 */
size_t oa_stream_take_records(struct oa_stream *stream, void *records,
                              size_t room_B);

/* Whether the last read found that the timer's reports have stopped. */
bool oa_stream_is_silent(const struct oa_stream *stream);

/* Whether it has gone unread for so long that it could be silent. */
bool oa_stream_could_be_silent(const struct oa_stream *stream);

/* Asks the kernel; see oa_kernel_reset_count(). */
bool oa_stream_was_reset(const struct oa_stream *stream);

#endif

/* SPDX-License-Identifier: MIT */

/*
 * The stream that keeps the OA unit running for snapshots. It is read only for
 * a long span, and now and then so that the kernel's buffer does not overflow.
 */

#ifndef OA_STREAM_H
#define OA_STREAM_H

#include "oa_history.h"
#include "i915/oa_kernel.h"

/* How long a finished span waits for its reports, which the kernel hands over
 * within 10 ms, and how long it sleeps between reads.
 */
#define OA_STREAM_DEADLINE_NS 500000000
#define OA_STREAM_WAIT_US     1000

/* A buffer this full is read, whether or not a span needs it. */
#define OA_STREAM_TIDY_PERCENT 50

struct oa_stream {
   int fd;                /* -1 when closed */
   uint64_t buffer_ticks; /* how long the kernel's buffer takes to fill */
   uint64_t read_ticks;   /* when it was last empty, by the GPU's clock */
   int64_t read_ns;       /* and by the CPU's, which does not wrap */
   struct oa_history history;
};

/* The exponent to open with: several reports fit into one safe step, so that a
 * lost one, or the newest, which the kernel holds back, is not missed.
 */
unsigned oa_stream_exponent(const struct oa_device *device);

/* The largest one, up to that, whose reports are at most period_ns apart; but
 * they are never closer than 10.24 us.
 */
unsigned oa_stream_exponent_within(const struct oa_device *device,
                                   uint64_t period_ns);

/* Takes over a stream that was opened just now with that exponent. */
void oa_stream_init(struct oa_stream *stream, const struct oa_kernel *kernel,
                    unsigned exponent, int fd);
void oa_stream_close(struct oa_stream *stream);

/* How full the kernel's buffer must be by now; past 100 it has overflowed. */
uint64_t oa_stream_fill_percent(const struct oa_stream *stream,
                                uint64_t now_ticks);

/* Moves all that the kernel has into the history, without waiting. True if the
 * kernel restarted the OA unit meanwhile, which may have reset the counters.
 */
bool oa_stream_read(struct oa_stream *stream, uint64_t now_ticks);

#endif

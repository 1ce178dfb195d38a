/* SPDX-License-Identifier: MIT */

/*
 * The reading end of the stream: it moves the kernel's records into the
 * history, and reckons how full the kernel's buffer is. Only the stream owner
 * has one.
 */

#ifndef OA_STREAM_H
#define OA_STREAM_H

#include "i915/oa_kernel.h"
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
   int64_t read_ticks; /* when the kernel's buffer was last empty */
   unsigned batches;   /* submitted since then, as far as we know */
};

/* The exponent whose reports are furthest apart, but at most period_ns. Several
 * fit into one safe step whatever period_ns is, so that a lost report, or the
 * newest, which the kernel holds back, is not missed. 0 asks for no more.
 */
unsigned oa_stream_exponent(const struct oa_device *device, uint64_t period_ns);

void oa_stream_init(struct oa_stream *stream, const struct oa_kernel *kernel,
                    const struct oa_device *device);

/* Brings now_ticks up to date. False if the kernel does not tell the time. */
bool oa_stream_read_clock(struct oa_stream *stream);

/* Takes over a descriptor that was opened just now with that exponent. */
void oa_stream_attach(struct oa_stream *stream, int fd, unsigned exponent);

/* Returns the descriptor, which the caller closes. */
int oa_stream_detach(struct oa_stream *stream);

/* The kernel does not tell how full its buffer is, so these three reckon it, by
 * the last look at the clock.
 */
bool oa_stream_is_filling(const struct oa_stream *stream);
bool oa_stream_may_have_overflowed(const struct oa_stream *stream);
bool oa_stream_has_overflowed(const struct oa_stream *stream);

/* Moves all that the kernel has into the history, without waiting. Look at the
 * clock just before.
 */
void oa_stream_drain(struct oa_stream *stream);

#endif

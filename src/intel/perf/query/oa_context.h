/* SPDX-License-Identifier: MIT */

/*
 * The object model. Start reading the core here.
 *
 * Type             How many                      Owner
 * ---------------  ----------------------------  ------------------------------
 * oa_platform      one per set of tables         generated, constant
 * oa_generation    one per generation            constant
 * oa_gpu           one per GPU in a process      counted: screens, or the
 *                                                library's devices
 *  oa_device       one: what the GPU is          the oa_gpu
 *  oa_catalog      one: what it offers           the oa_gpu
 *  oa_preemption   one: what its clocks do       the oa_gpu
 *  oa_stream_owner one: the stream, its history  the oa_gpu
 * oa_reader        one per client of the stream  a perf context; the library's
 *                                                query, sampler or recorder
 * oa_context       one per GL context that has   the driver's context
 *                  asked for counters
 *  oa_monitor      one per GL monitor or query   the GL object
 *  oa_measurement  one per monitor: its latest   the monitor
 *  oa_span         one per measurement in each   the context's oa_spans, until
 *                  batch that it covers          the GPU has passed it
 *  oa_snapshot     two per span, shared where    counted: a chunk of the pool
 *                  spans meet                    lasts as long as its spans
 *
 * A snapshot stalls the GPU and stores its counters. A span is two snapshots in
 * one batch, and a measurement is the sum of its spans: an active monitor opens
 * a span ahead of a batch's next command, and closes it when the monitor or the
 * batch ends. A measurement that cannot be taken still ends in a result, whose
 * status says why.
 *
 * A context's lock is taken before the stream owner's, and neither is held
 * across a wait. All calls below belong to the thread that builds the context's
 * batches, unless they say otherwise.
 */

#ifndef OA_CONTEXT_H
#define OA_CONTEXT_H

#include "oa_driver.h"
#include "stream/oa_gpu.h"

struct oa_context;
struct oa_monitor;

/* The GPU must outlast the context, and so must drm_fd, the batches' file. */
struct oa_context *oa_context_create(struct oa_gpu *gpu, int drm_fd,
                                     const struct oa_driver_ops *ops,
                                     struct oa_driver *driver);
void oa_context_destroy(struct oa_context *context);

/* The driver's hooks. */
void oa_context_before_command(struct oa_context *context,
                               enum oa_batch_slot slot);
void oa_context_before_submit(struct oa_context *context,
                              enum oa_batch_slot slot);
void oa_context_after_submit(struct oa_context *context,
                             enum oa_batch_slot slot);

/* From any thread. Copies the request. NULL if no one set supplies it, or if
 * out of memory.
 */
struct oa_monitor *oa_monitor_create(struct oa_context *context,
                                     const struct oa_request *request);

/* The last monitor that needs a set gives the stream back, and to do so waits
 * until the GPU has passed this context's snapshots.
 */
void oa_monitor_destroy(struct oa_monitor *monitor);

void oa_monitor_begin(struct oa_monitor *monitor);
void oa_monitor_end(struct oa_monitor *monitor);

enum oa_wait_mode {
   OA_PEEK,   /* look, and no more */
   OA_SUBMIT, /* also submit the monitor's batches, so that a result comes */
   OA_WAIT,
};

/* True if the result is final; it then stays until the monitor begins again.
 * From any thread, once the monitor's batches are submitted.
 */
bool oa_monitor_is_ready(struct oa_monitor *monitor, enum oa_wait_mode mode);

struct oa_result {
   enum oa_status status;
   struct oa_selection selection;
   const union oa_value *values; /* one for each counter */
   const struct oa_sum *sum;     /* only for oa_request::mdapi */
};

/* Of a monitor that is ready. */
struct oa_result oa_monitor_result(const struct oa_monitor *monitor);

#endif

/* SPDX-License-Identifier: MIT */

/*
 * Start reading src/intel/perf here. That code, the "core", measures GPU work
 * with Intel's counter hardware, the OA ("Observation Architecture") unit. It
 * knows neither GL nor Gallium, so that two drivers and libcrocus-perf can
 * share it. This folder turns the Begin and End of a monitor (a GL performance
 * monitor or query) into commands in a driver's batches, and adds up their
 * results.
 *
 * A snapshot is a few commands that stall the GPU and store its counters. A
 * span is two snapshots in one batch. A measurement is the sum of its spans: an
 * active monitor opens a span before the next command of a batch, and closes it
 * when the monitor or the batch ends. Because no span crosses from one batch to
 * the next, work that other programs run between our batches is never counted.
 * A measurement that fails still gets a result, whose status says why.
 *
 * Type             How many                      Owner
 * ---------------  ----------------------------  ------------------------------
 * oa_platform      one per family of GPUs        generated, constant
 * oa_generation    one per GPU generation        constant
 * oa_gpu           one per GPU in a process      reference-counted by screens,
 *                                                or by the library's devices
 *  oa_device       one: the GPU's properties     the oa_gpu
 *  oa_catalog      one: the counters on offer    the oa_gpu
 *  oa_preemption   one: how its clocks behave    the oa_gpu
 *  oa_stream_owner one: the i915 perf stream     the oa_gpu
 * oa_reader        one per client of the stream  an oa_context, or a library
 *                                                query, sampler or recorder
 * oa_context       one per GL context that has   the driver's context
 *                  asked for counters
 *  oa_monitor      one per GL monitor or query   the GL object
 *  oa_measurement  one per monitor: its latest   the monitor
 *  oa_span         one per measurement in each   the context's oa_spans, until
 *                  batch that it covers          the GPU has executed it
 *  oa_snapshot     two per span, shared where    a chunk of the oa_pool, which
 *                  spans meet                    lives as long as its spans
 *
 * Take a context's lock before the stream owner's, and hold neither while
 * waiting. Call the functions below from the thread that builds the context's
 * batches, unless their comments say otherwise.
 */

#ifndef OA_CONTEXT_H
#define OA_CONTEXT_H

#include "oa_driver.h"
#include "stream/oa_gpu.h"

struct oa_context;
struct oa_monitor;

/* Creates the state for measuring the batches of one GL context. "gpu" must
 * outlive it. So must drm_fd, the DRM file on which the driver submits its
 * batches.
 */
struct oa_context *oa_context_create(struct oa_gpu *gpu, int drm_fd,
                                     const struct oa_driver_ops *ops,
                                     struct oa_driver *driver);
void oa_context_destroy(struct oa_context *context);

/* A driver calls these three functions so that active measurements can store
 * the counters at the start and the end of their work in each batch. It calls
 * oa_context_before_command() before it writes a command into a batch, but only
 * if we have asked for that through the callback oa_driver_ops::arm. It calls
 * the other two before and after it submits any batch. "slot" says whether the
 * batch is the render or the compute batch.
 */
void oa_context_before_command(struct oa_context *context,
                               enum oa_batch_slot slot);
void oa_context_before_submit(struct oa_context *context,
                              enum oa_batch_slot slot);
void oa_context_after_submit(struct oa_context *context,
                             enum oa_batch_slot slot);

/* Creates a monitor, which measures counters between a Begin and an End. It
 * gets its own copy of the request. Any thread may call this. Returns NULL if
 * no single metric set supplies all the counters, or if out of memory.
 */
struct oa_monitor *oa_monitor_create(struct oa_context *context,
                                     const struct oa_request *request);

/* Destroys a monitor. If no other monitor of the GL context needs the counter
 * hardware, this also waits until the GPU has executed the context's commands
 * that read that hardware (MI_REPORT_PERF_COUNT). It then allows the i915 perf
 * stream, which keeps the hardware on, to close.
 */
void oa_monitor_destroy(struct oa_monitor *monitor);

void oa_monitor_begin(struct oa_monitor *monitor);
void oa_monitor_end(struct oa_monitor *monitor);

enum oa_wait_mode {
   /* Only check whether the monitor's result has arrived. */
   OA_PEEK,

   /* Submit any unsubmitted batches that contain the monitor's work, so that
    * its result will arrive, but do not wait for them.
    */
   OA_SUBMIT,

   OA_WAIT,
};

/* Returns whether the monitor's result has arrived; "mode" says whether to
 * submit its batches, or also wait for them, first. The result stays valid
 * until the monitor begins again. Any thread may call this once the monitor's
 * batches have been submitted.
 */
bool oa_monitor_is_ready(struct oa_monitor *monitor, enum oa_wait_mode mode);

struct oa_result {
   enum oa_status status;
   struct oa_selection selection;
   const union oa_value *values; /* one for each selected counter */

   /* What the hardware counted, for the report to Intel's Metrics Discovery
    * library; NULL unless oa_request::mdapi was set.
    */
   const struct oa_sum *sum;
};

/* Returns the monitor's result. oa_monitor_is_ready() must have returned true.
 */
struct oa_result oa_monitor_result(const struct oa_monitor *monitor);

#endif

/* SPDX-License-Identifier: MIT */

/*
 * This folder talks to the i915 kernel driver. All ioctls and sysfs reads of
 * src/intel/perf are here, so that the other code deals in statuses instead of
 * errno, and tests can replace the kernel in one place.
 *
 * This header chooses which kind of i915 perf stream to open: the best one that
 * the GPU has and that the process has permission for. "Privilege" means
 * CAP_PERFMON, or the sysctl dev.i915.perf_stream_paranoid set to 0.
 *
 * GPU           Counted with privilege         Counted without
 * ------------  -----------------------------  --------------------------------
 * Haswell       the whole GPU                  one context
 * Gen8          the whole GPU                  nothing
 * Gen9, Gen11   the whole GPU, with a stable   nothing
 *               id for one context
 * Gen12         one context                    one context, without B and C
 *
 * A request that names no context gets the whole GPU, or fails.
 */

#ifndef OA_ACCESS_H
#define OA_ACCESS_H

#include "oa_perf_fd.h"

/* Opens an i915 perf stream with a metric set that supplies "counters", and
 * stores its descriptor in *fd. If "counters" is NULL, the stream uses the set
 * that Intel's Metrics Discovery library has uploaded. Before the call, set
 * params->exponent, which gives the time between periodic reports, and
 * params->filter, the GPU context to measure, if any. On return *params
 * describes the stream that was opened.
 */
enum oa_status oa_access_open(const struct oa_kernel *kernel,
                              const struct oa_device *device,
                              const struct oa_request *counters,
                              struct oa_perf_params *params, int *fd);

/* Opens an i915 perf stream with the parameters of an earlier one. On Gen9 and
 * Gen11, if the GPU context in params->filter is gone or has hung, it opens a
 * stream for the whole GPU instead and updates *params.
 */
enum oa_status oa_access_reopen(const struct oa_kernel *kernel,
                                const struct oa_device *device,
                                struct oa_perf_params *params, int *fd);

/* Returns the initial status of a measurement of the hardware counters in
 * "inputs" (a mask of enum oa_input), on an i915 perf stream that was opened
 * with "params". It is normally a success. But on Gen12 a stream without
 * privilege cannot give the B and C counters, so if they are wanted, they are
 * marked as lost with OA_STATUS_DENIED.
 */
struct oa_outcome oa_access_outcome(unsigned inputs,
                                    const struct oa_perf_params *params);

#endif

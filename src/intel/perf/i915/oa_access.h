/* SPDX-License-Identifier: MIT */

/*
 * Which kind of stream to open: the best that the GPU has and that this process
 * is allowed.
 *
 * GPU            With privilege                Without
 * -------------  ----------------------------  --------------------------------
 * Haswell        the whole GPU                 one context
 * Gen8           the whole GPU                 none
 * Gen9, Gen11    the whole GPU, with an id     none
 *                for one context
 * Gen12          one context                   one context, without B and C
 *
 * A request without a context always gets the whole GPU, or nothing.
 */

#ifndef OA_ACCESS_H
#define OA_ACCESS_H

#include "oa_perf_fd.h"

/* Opens a stream for the counters or, with NULL, for Metrics Discovery's own
 * set. *params comes with the exponent and the context, if there is one, and
 * then tells what was opened.
 */
enum oa_status oa_access_open(const struct oa_kernel *kernel,
                              const struct oa_device *device,
                              const struct oa_request *counters,
                              struct oa_perf_params *params, int *fd);

/* Opens what was open before. On Gen9 and Gen11 it does without the filter if
 * that context is gone.
 */
enum oa_status oa_access_reopen(const struct oa_kernel *kernel,
                                const struct oa_device *device,
                                struct oa_perf_params *params, int *fd);

/* How a measurement of these inputs (enum oa_input) starts out under a stream.
 */
struct oa_outcome oa_access_outcome(unsigned inputs,
                                    const struct oa_perf_params *params);

#endif

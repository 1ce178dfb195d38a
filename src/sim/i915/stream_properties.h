/* SPDX-License-Identifier: MIT */

/* Parses and validates the properties that a program passes to
 * DRM_IOCTL_I915_PERF_OPEN, the ioctl that opens an i915 perf stream to turn on
 * the GPU's counters.
 */

#pragma once

#include "i915/user.h"

struct properties {
   bool has_context, sample_oa, hold_preemption, has_sseu;
   uint64_t context_handle, config_id, period_ticks, poll_period_ns;

   /* The size of one record of counter values; 0 if the program gave no format
    * for them.
    */
   unsigned report_B;

   /* The numbers of EUs (shader cores) and subslices (groups of EUs) that keep
    * their power while the perf stream is open.
    */
   unsigned subslices, eus;
};

int properties_read(const struct drm_i915_perf_open_param *args,
                    struct properties *properties);

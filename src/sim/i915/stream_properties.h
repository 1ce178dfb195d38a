/* SPDX-License-Identifier: MIT */

/* Parses and validates the properties that a program passes to
 * DRM_IOCTL_I915_PERF_OPEN.
 */

#pragma once

#include "i915/user.h"

struct properties {
   bool has_context, sample_oa, hold_preemption, has_sseu;
   uint64_t context_handle, config_id, period_ticks, poll_period_ns;

   /* The size of one OA report; 0 if the program gave no report format. */
   unsigned report_B;

   /* The numbers of subslices and EUs (shader cores) that keep their power
    * while the stream is open.
    */
   unsigned subslices, eus;
};

int properties_read(const struct drm_i915_perf_open_param *args,
                    struct properties *properties);

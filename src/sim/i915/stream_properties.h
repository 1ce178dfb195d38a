/* SPDX-License-Identifier: MIT */

/* The arguments of DRM_IOCTL_I915_PERF_OPEN. */

#pragma once

#include "i915/user.h"

struct properties {
   bool has_context, sample_oa, hold_preemption, has_sseu;
   uint64_t context_handle, config_id, period_ticks, poll_period_ns;
   unsigned report_B;       /* 0 if no format is given */
   unsigned subslices, eus; /* that stay powered while the stream is open */
};

int properties_read(const struct drm_i915_perf_open_param *args,
                    struct properties *properties);

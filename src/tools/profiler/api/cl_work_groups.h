/* SPDX-License-Identifier: MIT */

/* Heuristics that detect OpenCL work group sizes that use the device poorly. */

#pragma once

#include "profiler/model/profile.h"

/* Returns advice for the user about this kernel launch, or NULL if there is
 * none.
 */
const char *cl_advise_on_work_groups(const struct row *launch,
                                     const struct device *device);

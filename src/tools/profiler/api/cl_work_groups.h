/* SPDX-License-Identifier: MIT */

/* Rules of thumb for work groups that fit their device badly. */

#pragma once

#include "profiler/model/profile.h"

const char *cl_advise_on_work_groups(const struct row *launch,
                                     const struct device *device);

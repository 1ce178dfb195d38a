/* SPDX-License-Identifier: MIT */

#pragma once

#include "profiler/model/api.h"

/* Returns the name, such as "no result", for the code that says whether a
 * measurement can be trusted. It also stores the status's explanation in the
 * profile, for the outputs. A code that is not in api::statuses is one of our
 * driver's, and libcrocus-perf supplies its name.
 */
const char *status_name(const struct profile *profile, const struct api *api,
                        uint32_t code);

/* SPDX-License-Identifier: MIT */

#pragma once

#include "profiler/model/api.h"

/* Returns the name of a row's status code, and stores its explanation in the
 * profile. A code that is not in the API's table is one of the driver's.
 */
const char *status_name(const struct profile *profile, const struct api *api,
                        uint32_t code);

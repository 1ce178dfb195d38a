/* SPDX-License-Identifier: MIT */

#pragma once

#include "profiler/model/api.h"

/* Names a status of a context's row, and keeps its explanation in the profile.
 * A status that the API's layer does not have is the driver's.
 */
const char *status_name(const struct profile *profile, const struct api *api,
                        uint32_t code);

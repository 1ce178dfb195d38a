/* SPDX-License-Identifier: MIT */

#pragma once

#include "profiler/model/api.h"

/* Returns the name of a measurement's status code, and stores its explanation
 * in the profile. A code that is not in api::statuses comes from the driver.
 */
const char *status_name(const struct profile *profile, const struct api *api,
                        uint32_t code);

/* SPDX-License-Identifier: MIT */

#pragma once

#include "profiler/model/api.h"

/* Returns the name, such as "no result", for "code", the numeric status that
 * says whether a measurement can be trusted. It also stores the status's
 * explanation in the profile, for the outputs. A code that is not in
 * api::statuses comes from the counter code in our Mesa driver, and the library
 * libcrocus-perf supplies its name.
 */
const char *status_name(const struct profile *profile, const struct api *api,
                        uint32_t code);

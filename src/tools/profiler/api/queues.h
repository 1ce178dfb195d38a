/* SPDX-License-Identifier: MIT */

/* The definitions that OpenCL and Vulkan share, as the APIs with command
 * queues.
 */

#pragma once

#include "profiler/model/api.h"

#define QUEUE_METRIC(symbol, unit, description)                                \
   {                                                                           \
      symbol, symbol, unit, description                                        \
   }

void queues_add_findings(const struct profile *profile, struct rules *rules);
bool queues_key_of(const struct profile *profile, const struct row *row,
                   enum total_kind kind, struct total_key *key);

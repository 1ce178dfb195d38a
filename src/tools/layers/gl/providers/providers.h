/* SPDX-License-Identifier: MIT */

/* GL's providers. Each adds itself to the context's row queue, if the driver
 * offers it and it finds a metric to claim. hooks/lifetime.c has their order.
 */

#pragma once

#include "layers/gl/state/context.h"

void provider_counters_add(struct context *context);
void provider_intel_query_add(struct context *context);
void provider_amd_monitor_add(struct context *context);
void provider_statistics_add(struct context *context);
void provider_calls_add(struct context *context);
void provider_timer_add(struct context *context);

/* List the driver's counters in the spool. The first says whether it has any.
 */
bool provider_intel_query_list(struct context *context);
void provider_amd_monitor_list(struct context *context);

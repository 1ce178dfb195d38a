/* SPDX-License-Identifier: MIT */

/*
 * The providers of the GL layer. A provider is one source of metric values,
 * such as timestamp queries. Each function adds its provider to the context, if
 * the driver supports it and it can supply a requested metric that no earlier
 * provider supplies. hooks/lifetime.c decides their order.
 */

#pragma once

#include "layers/gl/state/context.h"

void provider_counters_add(struct context *context);
void provider_intel_query_add(struct context *context);
void provider_amd_monitor_add(struct context *context);
void provider_statistics_add(struct context *context);
void provider_calls_add(struct context *context);
void provider_timer_add(struct context *context);

/* These write the list of the driver's counters to the output file.
 * provider_intel_query_list() returns whether it found any.
 */
bool provider_intel_query_list(struct context *context);
void provider_amd_monitor_list(struct context *context);

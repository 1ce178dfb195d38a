/* SPDX-License-Identifier: MIT */

/* GL's providers. Each adds itself to the context's row queue, if the driver
 * offers it and it finds a metric to claim. context.c has their order.
 */

#pragma once

#include "context.h"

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

/* The program is about to use a query's target or name, either of which may be
 * 0. A provider that has it gives it up.
 */
void providers_yield_query(struct context *context, GLenum target, GLuint name);

/* Ends our query on that target, if there is one. */
void provider_statistics_yield(struct context *context, GLenum target);

/* SPDX-License-Identifier: MIT */

/* The program's own AMD monitors and INTEL queries. Their counters may be those
 * of the whole GPU, so they matter in every context.
 */

#pragma once

#include "context.h"

/* `id` is the monitor's name, with a bit above it for the extension. */
void program_monitors_begin(struct context *context, uint64_t id);
void program_monitors_end(struct context *context, uint64_t id);
void program_monitors_clear(struct context *context);

bool program_monitors_are_active(void);

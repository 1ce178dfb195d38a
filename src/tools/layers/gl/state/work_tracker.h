/* SPDX-License-Identifier: MIT */

/*
 * Divides a frame's calls into render passes and draws. For each call that
 * gives the GPU work, a hook calls work_tracker_prepare(),
 * work_tracker_start(), the real function, and work_tracker_end().
 * context_is_idle() must be true at each of the three. An experiment may repeat
 * the draw between prepare and start.
 */

#pragma once

#include "context.h"

void work_tracker_prepare(struct context *context, const struct work *work);
void work_tracker_start(struct context *context);
void work_tracker_end(struct context *context);

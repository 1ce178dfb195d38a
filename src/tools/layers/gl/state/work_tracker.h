/* SPDX-License-Identifier: MIT */

/*
 * Cuts a frame's calls into passes and draws.
 *
 * A call's way: prepare, start, the call itself, end. The context is idle at
 * each. Between the first two, the draw may be repeated for an experiment.
 */

#pragma once

#include "context.h"

void work_tracker_prepare(struct context *context, const struct work *work);
void work_tracker_start(struct context *context);
void work_tracker_end(struct context *context);

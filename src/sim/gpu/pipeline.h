/* SPDX-License-Identifier: MIT */

/* The passing of time behind the command streamer. */

#pragma once

#include "gpu/gpu.h"

/* Moves gpu.now_ns forward: work progresses and ends, and reports are made. */
void pipeline_advance(uint64_t until_ns);

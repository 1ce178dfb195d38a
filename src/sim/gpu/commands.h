/* SPDX-License-Identifier: MIT */

/* The command streamer: walks a batch and carries out its commands. */

#pragma once

#include "gpu/gpu.h"

/* Returns when the next command is due, which is past limit_ns unless the
 * batch is ending.
 */
uint64_t commands_run(struct job *job, uint64_t limit_ns);

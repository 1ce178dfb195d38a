/* SPDX-License-Identifier: MIT */

/* The command streamer: the part of the GPU that reads the commands of a batch
 * and executes them in order.
 */

#pragma once

#include "gpu/gpu.h"

/* Executes the commands of the running batch, `job`, until it ends or the
 * simulated GPU's clock passes limit_ns. Returns the time on that clock at
 * which the next command can run.
 */
uint64_t commands_run(struct job *job, uint64_t limit_ns);

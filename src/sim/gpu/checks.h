/* SPDX-License-Identifier: MIT */

/* The rules that several commands share. Breaking one logs a violation. */

#pragma once

#include "gpu/gpu.h"

/* NULL if the range lies in no buffer of the batch. */
uint8_t *checked_memory(const char *command, uint64_t address, unsigned size_B,
                        unsigned alignment_B);
/* True if the command must be dropped. */
bool refuse_global_gtt(const char *command, bool wants_global);
/* Whether the running batch has lost the right to store registers and reports.
 */
bool writes_dropped(void);
/* For a command that reads what earlier work has counted. */
void check_stalled(const char *what, bool needs_end_of_pipe);

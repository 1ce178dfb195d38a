/* SPDX-License-Identifier: MIT */

/* Checks that several GPU commands have in common. A failed check is logged as
 * a violation: a mistake that would hang or silently break a real GPU.
 */

#pragma once

#include "gpu/gpu.h"

/* Returns a CPU pointer to the GPU memory that a command accesses, or NULL if
 * no buffer of the running batch contains the whole range. A range outside the
 * buffers and a misaligned address are both logged as violations.
 */
uint8_t *checked_memory(const char *command, uint64_t address, unsigned size_B,
                        unsigned alignment_B);

/* Returns true, and logs a violation, if the command asks for the global GPU
 * address space (GTT) on a GPU that forbids this. The caller must then skip the
 * command.
 */
bool refuse_global_gtt(const char *command, bool wants_global);

/* Returns true if the running batch's register stores and OA reports are to be
 * discarded. That is so if Gen7's command parser has taken away the batch's
 * privileges and the option demoted_drops_writes is set.
 */
bool writes_dropped(void);

/* Call this for a command that reads counters. It logs a violation if the batch
 * has not waited for earlier draws to finish, so that the values would miss
 * some of their work. With needs_end_of_pipe, Haswell's stronger wait (an
 * end-of-pipe sync) is required too.
 */
void check_stalled(const char *what, bool needs_end_of_pipe);

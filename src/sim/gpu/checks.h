/* SPDX-License-Identifier: MIT */

/* Checks that several GPU commands have in common. A failed check is logged as
 * a violation: a mistake that would hang or silently break a real GPU.
 */

#pragma once

#include "gpu/gpu.h"

/* Returns a CPU pointer to the GPU memory that a command accesses, or NULL if
 * no buffer of the running batch contains the whole range. A range outside the
 * buffers and a misaligned address are both logged as driver mistakes.
 */
uint8_t *checked_memory(const char *command, uint64_t address, unsigned size_B,
                        unsigned alignment_B);

/* Returns true, and logs a driver mistake, if the command asks for the global
 * GPU address space (GTT) on a GPU that forbids this. The caller must then skip
 * the command's memory access.
 */
bool refuse_global_gtt(const char *command, bool wants_global);

/* Returns true if the simulated GPU must discard the register and counter
 * values that the running batch stores to memory. It must if two things hold:
 * the kernel has taken away the batch's privileges, as it does on Gen7 when a
 * batch has a forbidden command or register, and the simulator option
 * demoted_drops_writes is set.
 */
bool writes_dropped(void);

/* Call this for a command that reads counters; `what` names it in the log. It
 * logs a driver mistake if the batch has not waited for earlier draws to
 * finish, so that the values would miss some of their work. On Haswell an
 * ordinary wait returns just before a draw has completely ended. If
 * needs_end_of_pipe is set, a Haswell batch must therefore have used the
 * stronger wait called an end-of-pipe sync (see struct end_of_pipe).
 */
void check_stalled(const char *what, bool needs_end_of_pipe);

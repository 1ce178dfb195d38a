/* SPDX-License-Identifier: MIT */

/* The PIPE_CONTROL command. It can stall the command streamer until earlier
 * draws have finished, and can write a value to memory when they have.
 */

#pragma once

#include "common/sim.h"

/* Returns true if this PIPE_CONTROL cannot be executed until the draw in the
 * pipeline has finished.
 */
bool pipe_control_waits_for_work(const uint32_t *dw);
void pipe_control(const uint32_t *dw);

/* Notes that the batch has waited for all earlier draws to finish (a stall), so
 * that reading the counters now is not logged as a driver mistake.
 */
void note_stall(void);

/* SPDX-License-Identifier: MIT */

/* PIPE_CONTROL: stalls, and writes that follow the work down the pipeline. */

#pragma once

#include "common/sim.h"

/* Whether it must wait until the work in the pipeline has ended. */
bool pipe_control_waits_for_work(const uint32_t *dw);
void pipe_control(const uint32_t *dw);
/* Notes that the streamer has waited for all work. */
void note_stall(void);

/* SPDX-License-Identifier: MIT */

#pragma once

#include "row_queue.h"

/* cpu_time and frame_time, which need nothing of the driver. */
void provider_cpu_add(struct row_queue *queue);

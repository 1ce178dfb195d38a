/* SPDX-License-Identifier: MIT */

#pragma once

#include "row_queue.h"

/* Makes the measurements in "queue" include the metrics cpu_time and
 * frame_time, if the user has requested them. Both come from the CPU's clock,
 * so they need no support from the driver.
 */
void provider_cpu_add(struct row_queue *queue);

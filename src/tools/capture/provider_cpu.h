/* SPDX-License-Identifier: MIT */

#pragma once

#include "row_queue.h"

/* Makes the queue supply the metrics cpu_time and frame_time, which need no
 * support from the driver.
 */
void provider_cpu_add(struct row_queue *queue);

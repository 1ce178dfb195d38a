/* SPDX-License-Identifier: MIT */

#pragma once

#include "row_queue.h"

/* Adds the provider of cpu_time and frame_time, which needs no driver support.
 */
void provider_cpu_add(struct row_queue *queue);

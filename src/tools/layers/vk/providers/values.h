/* SPDX-License-Identifier: MIT */

/* The providers of a queue's metrics. A row is made only after the GPU has
 * finished its work, so these only add up the values that rows.c gives them.
 */

#pragma once

#include "layers/vk/state/queue.h"

/* A value that is not known is NaN. */
struct work {
   double gpu_ns;
   double vertices;
   double primitives;
   double fragments;
};

void providers_add(struct queue *queue);

/* SPDX-License-Identifier: MIT */

/* Supplies the GPU time and the counts of vertices, primitives and fragments
 * for a queue's measurements. A measurement is made only after the GPU has
 * finished, so this only adds up the values that rows.c gives it.
 */

#pragma once

#include "layers/vk/state/queue.h"

/* What was measured of some GPU work. A value that is not known is NaN. */
struct work {
   double gpu_ns;
   double vertices;
   double primitives;
   double fragments;
};

void providers_add(struct queue *queue);

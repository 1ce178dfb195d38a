/* SPDX-License-Identifier: MIT */

/*
 * The OpenCL layer: the loader passes it the program's calls.
 *
 * Every queue is made with profiling on, and every command gets an event. A
 * command is pending until a later call of the program finds it finished and
 * puts its times into its row. The layer has no thread and sets no callback.
 *
 * One lock guards all of the layer's state. It is never held during a call into
 * the runtime, which may call the program back, and the program us.
 *
 * What it knows of an object outlives the object, since an event may still name
 * a released queue, and serves the next object at that address.
 */

#pragma once

#include <CL/cl_layer.h>
#include <stdbool.h>

#include "capture/clock.h"
#include "capture/id_map.h"
#include "layers/cl/cl_records.h"

/* The next layer's functions, or the runtime's. */
extern cl_icd_dispatch next;

void layer_lock(void);
void layer_unlock(void);

/* Answers a clGet*Info call with our own value. */
cl_int layer_answer(const void *value, size_t value_B, size_t capacity_B,
                    void *destination, size_t *size_B);

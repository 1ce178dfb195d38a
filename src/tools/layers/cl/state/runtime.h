/* SPDX-License-Identifier: MIT */

/*
 * The OpenCL layer is a library that the OpenCL loader puts between the program
 * and the runtime. It enables profiling on every queue, and requests an event
 * for every command. It writes a record of each command to a file that
 * crocus-perf reads. During later calls by the program, it polls the events,
 * and copies the times of finished commands into their records. The layer
 * starts no thread and adds no event callbacks, so that it disturbs the program
 * as little as possible.
 *
 * hooks/ intercepts the program's calls, providers/ collects the times, and
 * state/ has what the layer knows about objects and writes the records.
 *
 * One lock protects all of the layer's state. It is never held during a call
 * into the runtime, because the runtime may run a callback of the program,
 * which may call the layer again. The layer's data for an object is never
 * freed, since an event can still refer to a released queue. It is reused when
 * a new object gets the same address.
 */

#pragma once

#include <CL/cl_layer.h>
#include <stdbool.h>

#include "capture/clock.h"
#include "capture/id_map.h"
#include "layers/cl/cl_records.h"

/* The functions that the hooks forward to: those of the next layer, or of the
 * runtime.
 */
extern cl_icd_dispatch next;

void layer_lock(void);
void layer_unlock(void);

/* Copies "value" to the output arguments of a clGet*Info() call, following
 * OpenCL's rules for them, and returns that call's result.
 */
cl_int layer_answer(const void *value, size_t value_B, size_t capacity_B,
                    void *destination, size_t *size_B);

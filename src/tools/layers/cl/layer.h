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
 */

#pragma once

#include <CL/cl_layer.h>
#include <stdbool.h>

#include "capture/clock.h"
#include "cl_records.h"

/* The next layer's functions, or the runtime's. */
extern cl_icd_dispatch next;

void layer_lock(void);
void layer_unlock(void);

/* Each puts one file's hooks into the table that the loader gets. */
void queues_hook(cl_icd_dispatch *hooks);
void programs_hook(cl_icd_dispatch *hooks);
void kernels_hook(cl_icd_dispatch *hooks);
void transfers_hook(cl_icd_dispatch *hooks);
void waits_hook(cl_icd_dispatch *hooks);
void callbacks_hook(cl_icd_dispatch *hooks);
void extensions_hook(cl_icd_dispatch *hooks);

/* Answers a clGet*Info call with our own value. */
cl_int layer_answer(const void *value, size_t value_B, size_t capacity_B,
                    void *destination, size_t *size_B);

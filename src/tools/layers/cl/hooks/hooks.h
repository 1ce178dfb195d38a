/* SPDX-License-Identifier: MIT */

#pragma once

#include "layers/cl/state/runtime.h"

/* Each puts one file's hooks into the table that the loader gets. */
void queues_hook(cl_icd_dispatch *hooks);
void programs_hook(cl_icd_dispatch *hooks);
void kernels_hook(cl_icd_dispatch *hooks);
void transfers_hook(cl_icd_dispatch *hooks);
void waits_hook(cl_icd_dispatch *hooks);
void extensions_hook(cl_icd_dispatch *hooks);

/* The id of the program's latest build, or 0. */
uint64_t program_id(cl_program program);

/* The headers' own name for this type differs between their releases. */
typedef __typeof__(clCreateCommandQueueWithProperties) *create_queue_fn;

/* The hook of clCreateCommandQueueWithProperties or of its KHR form. */
cl_command_queue queue_create_with_list(create_queue_fn create,
                                        cl_context context, cl_device_id device,
                                        const cl_queue_properties *properties,
                                        cl_int *error);

/* SPDX-License-Identifier: MIT */

#pragma once

#include "layers/cl/state/runtime.h"

/* Each of these puts the layer's replacements for one group of OpenCL functions
 * into "hooks", the dispatch table that the layer gives to the OpenCL loader.
 * For example, queues_hook() installs the functions in queues.c.
 */
void queues_hook(cl_icd_dispatch *hooks);
void programs_hook(cl_icd_dispatch *hooks);
void kernels_hook(cl_icd_dispatch *hooks);
void transfers_hook(cl_icd_dispatch *hooks);
void waits_hook(cl_icd_dispatch *hooks);
void extensions_hook(cl_icd_dispatch *hooks);

/* Returns the id that the layer gave to the latest build of this cl_program, or
 * 0 if it has not been built.
 */
uint64_t program_id(cl_program program);

/* A pointer to clCreateCommandQueueWithProperties(). The OpenCL headers have
 * such a type, but its name varies between their releases.
 */
typedef __typeof__(clCreateCommandQueueWithProperties) *create_queue_fn;

/* Creates a queue by calling "create", which is the runtime's
 * clCreateCommandQueueWithProperties() or its KHR variant. If possible, it adds
 * CL_QUEUE_PROFILING_ENABLE to the properties, so that commands get timestamps.
 */
cl_command_queue queue_create_with_list(create_queue_fn create,
                                        cl_context context, cl_device_id device,
                                        const cl_queue_properties *properties,
                                        cl_int *error);

/* SPDX-License-Identifier: MIT */

/*
 * Reads the records that the OpenCL layer wrote (layers/cl/cl_records.h), and
 * turns them into the profile's devices, queues, program builds and rows (one
 * measurement for each command).
 */

#pragma once

#include "profiler/model/api.h"

extern const struct decoder cl_decoder;

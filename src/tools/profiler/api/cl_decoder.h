/* SPDX-License-Identifier: MIT */

/* Turns the records of layers/cl/cl_records.h into the model. */

#pragma once

#include "profiler/model/api.h"

extern const struct decoder cl_decoder;

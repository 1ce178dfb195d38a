/* SPDX-License-Identifier: MIT */

#pragma once

#include "layer.h"

/* The id of the program's latest build, or 0. */
uint64_t program_id(cl_program program);

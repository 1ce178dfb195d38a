/* SPDX-License-Identifier: MIT */

/* Reads the cost of a shader from its EU instructions. */

#pragma once

#include "gpu/model.h"

/* Reads straight through, to the end of the thread. False if there is none. */
bool kernel_scan(uint64_t address, struct kernel_cost *cost);

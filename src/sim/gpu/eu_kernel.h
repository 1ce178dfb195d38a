/* SPDX-License-Identifier: MIT */

/* Estimates a shader's cost from its machine code, which Intel calls an EU
 * kernel.
 */

#pragma once

#include "gpu/model.h"

/* Counts the instructions, texture look-ups and memory accesses of the shader
 * at that GPU address, up to the instruction that ends the thread. Branches and
 * loops are not followed. Returns false if it finds no such end.
 */
bool kernel_scan(uint64_t address, struct kernel_cost *cost);

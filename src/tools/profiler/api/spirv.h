/* SPDX-License-Identifier: MIT */

/* Converts SPIR-V modules to text, with Khronos's SPIRV-Tools. */

#pragma once

#include "profiler/model/profile.h"

/* Appends a struct source with the module's source text, if the compiler
 * embedded that, and then one with its disassembly. It appends nothing if the
 * bytes are not a SPIR-V module.
 */
void spirv_read(GPtrArray *sources, const char *stage, const void *bytes,
                size_t size_B);

/* Estimates what a pipeline's shaders do from the texts that spirv_read() made.
 * If "sources" is NULL, the shaders are unknown, and the result assumes many
 * texture look-ups.
 */
struct code_traits spirv_traits_of(const GPtrArray *sources);

/* SPDX-License-Identifier: MIT */

/* Converts SPIR-V modules to text, with Khronos's SPIRV-Tools. */

#pragma once

#include "profiler/model/profile.h"

/* Converts the SPIR-V module in "bytes" to text, and appends up to two struct
 * source to "sources": first the shader's original source, if the compiler
 * embedded it in the module, and then the disassembly. Appends nothing if the
 * bytes are not a SPIR-V module.
 */
void spirv_read(GPtrArray *sources, const char *stage, const void *bytes,
                size_t size_B);

/* Estimates what a pipeline's shaders do, such as how many texture look-ups
 * they make, from the disassembly that spirv_read() put in "sources". If
 * "sources" is NULL, the shaders are unknown, and the result assumes many
 * texture look-ups.
 */
struct code_traits spirv_traits_of(const GPtrArray *sources);

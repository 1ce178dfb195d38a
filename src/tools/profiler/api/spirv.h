/* SPDX-License-Identifier: MIT */

/* SPIR-V modules as text, by Khronos's SPIRV-Tools. */

#pragma once

#include "profiler/model/profile.h"

/* Adds the module's source, if the compiler has embedded that, and then its
 * disassembly. It adds nothing for bytes that are no module.
 */
void spirv_read(GPtrArray *sources, const char *stage, const void *bytes,
                size_t size_B);

/* Takes what spirv_read() has added. NULL, of which nothing is known, may
 * sample much.
 */
struct code_traits spirv_traits_of(const GPtrArray *sources);

/* SPDX-License-Identifier: MIT */

#pragma once

#include "profiler/model/profile.h"

/* Estimates from the GLSL source what a shader program does, such as how many
 * texture lookups it makes. "sources" has a struct source for each of the
 * program's shaders. If "sources" is NULL, the source is unknown, and the
 * result assumes many lookups.
 */
struct code_traits glsl_traits_of(const GPtrArray *sources);

/* SPDX-License-Identifier: MIT */

#pragma once

#include "profiler/model/profile.h"

/* Takes a program's list of struct source. NULL, of which nothing is known, may
 * sample much.
 */
struct code_traits glsl_traits_of(const GPtrArray *sources);

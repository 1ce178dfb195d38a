/* SPDX-License-Identifier: MIT */

/*
 * Notes that the program uses Vulkan or OpenCL, so that crocus-perf can warn if
 * that API's loader never loaded our layer for it. The GL layer does this
 * because it is preloaded into the program whichever API that uses.
 */

#pragma once

#include "layers/apis.h"

/* Tells crocus-perf that the program uses Vulkan or OpenCL, so that it can warn
 * if our layer for that API was not loaded. Call it when one of that API's
 * functions is looked up with dlsym().
 */
void other_apis_note_use(enum layer_api api);

/* SPDX-License-Identifier: MIT */

/*
 * Notes that the program uses Vulkan or OpenCL. The layers of those APIs are
 * started by their loaders, and cannot report that they were never started.
 * This library is preloaded, so it can.
 */

#pragma once

#include "layers/apis.h"

/* Tells crocus-perf that the program uses Vulkan or OpenCL. Call it when one of
 * that API's functions is looked up with dlsym().
 */
void other_apis_note_use(enum layer_api api);

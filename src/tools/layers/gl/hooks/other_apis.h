/* SPDX-License-Identifier: MIT */

/*
 * Notes that the program uses Vulkan or OpenCL. The layers of those APIs are
 * started by their loaders, and cannot report that they were never started.
 * This library is preloaded, so it can.
 */

#pragma once

#include "layers/apis.h"

/* Call it when something looks up one of the API's functions. */
void other_apis_note_use(enum layer_api api);

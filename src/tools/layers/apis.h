/* SPDX-License-Identifier: MIT */

/* The numbers that identify an API in the files that the layers write for
 * crocus-perf.
 */

#pragma once

enum layer_api {
   LAYER_API_GL,
   LAYER_API_GLES,
   LAYER_API_OPENCL,
   LAYER_API_VULKAN,
};

/* The path of the Vulkan layer's manifest, relative both to the folder in which
 * the layers are installed and to each folder of XDG_DATA_DIRS.
 */
#define LAYER_VULKAN_MANIFEST "vulkan/implicit_layer.d/crocus-perf.json"

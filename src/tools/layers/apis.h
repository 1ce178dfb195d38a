/* SPDX-License-Identifier: MIT */

/* The numbers by which the spool refers to an API. */

#pragma once

enum layer_api {
   LAYER_API_GL,
   LAYER_API_GLES,
   LAYER_API_OPENCL,
   LAYER_API_VULKAN,
};

/* Within the folder of the layers, and within each folder of XDG_DATA_DIRS. */
#define LAYER_VULKAN_MANIFEST "vulkan/implicit_layer.d/crocus-perf.json"

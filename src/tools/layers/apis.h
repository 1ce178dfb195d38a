/* SPDX-License-Identifier: MIT */

/* The numbers by which the spool refers to an API. */

#pragma once

enum layer_api {
   LAYER_API_GL,
   LAYER_API_GLES,
   LAYER_API_OPENCL,
   LAYER_API_VULKAN,
};

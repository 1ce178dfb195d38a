/* SPDX-License-Identifier: MIT */

/* SPIR-V modules. A program may destroy a module long before it draws with it,
 * and a game has thousands. So the layer keeps none in memory. It saves each as
 * a file in the run's temporary folder, where crocus-perf later finds those
 * that measured commands have used.
 */

#pragma once

#include "dispatch.h"

#define NO_CONSTANT UINT32_MAX

struct shader {
   /* A hash of the SPIR-V, which also names the file that it is saved in. */
   uint64_t key;

   /* The size of a compute shader's work group, or zeros if it is not known. */
   uint32_t local_size[3];

   /* For each dimension, the id of the specialization constant that can
    * override its size, or NO_CONSTANT.
    */
   uint32_t constant_ids[3];
};

struct shader shader_save(const VkShaderModuleCreateInfo *info);

/* Gives the size of the shader's work group after applying the specialization
 * constants, which may be NULL.
 */
void shader_local_size(const struct shader *shader,
                       const VkSpecializationInfo *constants, uint32_t size[3]);

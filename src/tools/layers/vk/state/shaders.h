/* SPDX-License-Identifier: MIT */

/* SPIR-V modules. A program may destroy a module long before it draws with it,
 * and a game has thousands. So the layer keeps none in memory: it saves each
 * beside the spool, where the command finds the ones that have rows.
 */

#pragma once

#include "dispatch.h"

#define NO_CONSTANT UINT32_MAX

struct shader {
   uint64_t key; /* a hash of the code, by which its file is named */

   /* The work group of a compute shader; zero if it is not known. A size with a
    * constant's id is only the default of that specialization constant.
    */
   uint32_t local_size[3];
   uint32_t constant_ids[3];
};

struct shader shader_save(const VkShaderModuleCreateInfo *info);

/* `constants` may be NULL. */
void shader_local_size(const struct shader *shader,
                       const VkSpecializationInfo *constants, uint32_t size[3]);

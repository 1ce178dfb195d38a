/* SPDX-License-Identifier: MIT */

#include "shaders.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <spirv/unified1/spirv.h>

#include "capture/hash.h"
#include "capture/session.h"

#define HEADER_WORDS 5

/* The words of a SPIR-V module after its header. Only the declarations are
 * searched, which come before the first function.
 */
struct declarations {
   const uint32_t *first;
   const uint32_t *end;
};

/* Returns the module's next declaration with the opcode `op` and at least
 * `least_words` words, or NULL. The search begins after `last`, or at the start
 * if that is NULL.
 */
static const uint32_t *
find(const struct declarations *module, const uint32_t *last, SpvOp op,
     uint32_t least_words)
{
   const uint32_t *at =
      last ? last + (*last >> SpvWordCountShift) : module->first;
   while (at < module->end && (*at & SpvOpCodeMask) != SpvOpFunction) {
      const uint32_t words = *at >> SpvWordCountShift;
      if (!words || words > (size_t)(module->end - at))
         break;
      if ((*at & SpvOpCodeMask) == op && words >= least_words)
         return at;
      at += words;
   }
   return NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable. */
#define EACH_INSTRUCTION(at, module, op, least_words)                          \
   for (const uint32_t *at = NULL; ((at) = find(module, at, op, least_words));)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Sets the shader's work group size from the three SPIR-V constants with these
 * ids.
 */
static void
read_constants(struct shader *shader, const struct declarations *module,
               const uint32_t *ids)
{
   for (unsigned i = 0; i < 3; i++) {
      shader->local_size[i] = 0;
      EACH_INSTRUCTION(at, module, SpvOpConstant, 4)
         shader->local_size[i] += at[2] == ids[i] ? at[3] : 0;
      EACH_INSTRUCTION(at, module, SpvOpSpecConstant, 4)
         shader->local_size[i] += at[2] == ids[i] ? at[3] : 0;
      EACH_INSTRUCTION(at, module, SpvOpDecorate, 4) {
         if (at[1] == ids[i] && at[2] == SpvDecorationSpecId)
            shader->constant_ids[i] = at[3];
      }
   }
}

static void
read_local_size(struct shader *shader, const struct declarations *module)
{
   const uint32_t *entry = find(module, NULL, SpvOpEntryPoint, 3);
   if (!entry || entry[1] != SpvExecutionModelGLCompute ||
       find(module, entry, SpvOpEntryPoint, 3))
      return;

   EACH_INSTRUCTION(at, module, SpvOpExecutionMode, 6) {
      if (at[2] == SpvExecutionModeLocalSize)
         memcpy(shader->local_size, at + 3, sizeof(shader->local_size));
   }
   EACH_INSTRUCTION(at, module, SpvOpExecutionModeId, 6) {
      if (at[2] == SpvExecutionModeLocalSizeId)
         read_constants(shader, module, at + 3);
   }

   /* A constant decorated as WorkgroupSize overrides both LocalSize and
    * LocalSizeId.
    */
   uint32_t built_in = 0;
   EACH_INSTRUCTION(at, module, SpvOpDecorate, 4) {
      if (at[2] == SpvDecorationBuiltIn && at[3] == SpvBuiltInWorkgroupSize)
         built_in = at[1];
   }
   const SpvOp composites[] = {SpvOpConstantComposite,
                               SpvOpSpecConstantComposite};
   for (unsigned i = 0; i < 2; i++) {
      EACH_INSTRUCTION(at, module, composites[i], 6) {
         if (at[2] == built_in)
            read_constants(shader, module, at + 3);
      }
   }
}

struct shader
shader_save(const VkShaderModuleCreateInfo *info)
{
   struct shader shader = {
      .key = hash_bytes(0, info->pCode, info->codeSize),
      .constant_ids = {NO_CONSTANT, NO_CONSTANT, NO_CONSTANT},
   };
   char name[SPOOL_MAX_NAME_B];
   snprintf(name, sizeof(name), SPOOL_CODE_PREFIX "%016" PRIx64, shader.key);
   session_write_file(name, info->pCode, info->codeSize);

   const size_t word_count = info->codeSize / sizeof(uint32_t);
   if (word_count > HEADER_WORDS && info->pCode[0] == SpvMagicNumber)
      read_local_size(&shader,
                      &(struct declarations){info->pCode + HEADER_WORDS,
                                             info->pCode + word_count});
   return shader;
}

void
shader_local_size(const struct shader *shader,
                  const VkSpecializationInfo *constants, uint32_t size[3])
{
   for (unsigned i = 0; i < 3; i++) {
      size[i] = shader->local_size[i];
      for (uint32_t j = 0; constants && j < constants->mapEntryCount; j++) {
         const VkSpecializationMapEntry *entry = &constants->pMapEntries[j];
         if (entry->constantID == shader->constant_ids[i] &&
             entry->size == sizeof(size[i]))
            memcpy(&size[i], (const char *)constants->pData + entry->offset,
                   sizeof(size[i]));
      }
   }
}

/* SPDX-License-Identifier: MIT */

#include "spirv.h"

#include <string.h>

#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.h>

#define MANY_LOOK_UPS 4

static spv_result_t
append_source(void *source, const spv_parsed_instruction_t *instruction)
{
   if (instruction->opcode != SpvOpSource &&
       instruction->opcode != SpvOpSourceContinued)
      return SPV_SUCCESS;
   for (unsigned i = 0; i < instruction->num_operands; i++) {
      const spv_parsed_operand_t *operand = &instruction->operands[i];
      const char *text = (const char *)(instruction->words + operand->offset);
      if (operand->type == SPV_OPERAND_TYPE_LITERAL_STRING)
         g_string_append_len(
            source, text,
            (gssize)strnlen(text, operand->num_words * sizeof(uint32_t)));
   }
   return SPV_SUCCESS;
}

void
spirv_read(GPtrArray *sources, const char *stage, const void *bytes,
           size_t size_B)
{
   static spv_context context;
   if (!context)
      context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);

   const size_t word_count = size_B / sizeof(uint32_t);
   spv_text text = NULL;
   if (spvBinaryToText(context, bytes, word_count,
                       SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                          SPV_BINARY_TO_TEXT_OPTION_INDENT,
                       &text, NULL) != SPV_SUCCESS)
      return;

   g_autoptr(GString) source = g_string_new(NULL);
   spvBinaryParse(context, source, bytes, word_count, NULL, append_source,
                  NULL);
   if (source->len)
      list_add(sources, (struct source){text_printf("%s (source)", stage),
                                        text_keep(source->str)});
   list_add(sources, (struct source){text_keep(stage), text_keep(text->str)});
   spvTextDestroy(text);
}

/* Estimates how many texture look-ups a shader makes, from its disassembly. The
 * disassembly does not readily show whether a look-up is inside a loop, so any
 * look-up in a shader with a loop counts as many.
 */
static enum sampling
sampling_of(const char *text)
{
   static GRegex *look_up;
   if (!look_up)
      look_up = g_regex_new("= OpImage(Sparse)?(Sample|Fetch|(Dref)?Gather)",
                            G_REGEX_RAW, 0, NULL);

   unsigned count = 0;
   g_autoptr(GMatchInfo) match = NULL;
   for (g_regex_match(look_up, text, 0, &match);
        g_match_info_matches(match) && count < MANY_LOOK_UPS;
        g_match_info_next(match, NULL))
      count++;
   if (count == MANY_LOOK_UPS || (count && strstr(text, " OpLoopMerge ")))
      return SAMPLES_MUCH;
   return count ? SAMPLES_SOME : SAMPLES_LITTLE;
}

struct code_traits
spirv_traits_of(const GPtrArray *sources)
{
   struct code_traits traits = {sources ? SAMPLES_LITTLE : SAMPLES_MUCH};
   for (unsigned i = 0; sources && i < sources->len; i++) {
      const struct source *source = sources->pdata[i];
      if (g_str_equal(source->stage, "fragment"))
         traits.sampling = sampling_of(source->text);
      traits.makes_vertices |= g_str_equal(source->stage, "geometry") ||
                               g_str_has_prefix(source->stage, "tessellation");
   }
   return traits;
}

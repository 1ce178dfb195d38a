/* SPDX-License-Identifier: MIT */

#include "glsl.h"

#define MANY_LOOK_UPS 4

/* Estimates how many texture lookups a shader makes, by counting them in its
 * source. A lookup that may run repeatedly counts as many. A lookup may run
 * repeatedly if it is inside a loop. It may also do so if it is in a function
 * other than main() and the shader has any loop, since the loop might call that
 * function.
 */
static enum sampling
sampling_of(const char *text)
{
   static GRegex *tokens;
   if (!tokens)
      tokens = g_regex_new(
         "//[^\\n]*|/\\*.*?\\*/|[{};()]|\\b(?:for|while|do|main)\\b|"
         "\\b(?:texture(?!Size|Query)|texelFetch|shadow[12]D)\\w*(?=\\s*\\()",
         G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);

   unsigned look_ups = 0;
   int braces = 0, parentheses = 0;

   /* The brace depth at which the outermost enclosing loop began, or -1 while
    * the scan is outside any loop.
    */
   int loop_braces = -1;

   bool in_main = false, has_loop = false, has_look_up_elsewhere = false;

   g_autoptr(GMatchInfo) match = NULL;
   for (g_regex_match(tokens, text, 0, &match); g_match_info_matches(match);
        g_match_info_next(match, NULL)) {
      int start;
      g_match_info_fetch_pos(match, 0, &start, NULL);
      const char first = text[start];
      braces += (first == '{') - (first == '}');
      parentheses += (first == '(') - (first == ')');

      if (first == 't' || first == 's') {
         look_ups += loop_braces >= 0 ? MANY_LOOK_UPS : 1;
         has_look_up_elsewhere |= !in_main;
      } else if (first == 'm') {
         in_main = true;
      } else if (g_ascii_isalpha(first)) {
         has_loop = true;
         loop_braces = loop_braces < 0 ? braces : loop_braces;
      } else if ((first == ';' || first == '}') && !parentheses) {
         loop_braces = braces <= loop_braces ? -1 : loop_braces;
         in_main &= braces > 0;
      }
   }
   if (look_ups >= MANY_LOOK_UPS || (has_loop && has_look_up_elsewhere))
      return SAMPLES_MUCH;
   return look_ups && !has_loop ? SAMPLES_SOME : SAMPLES_LITTLE;
}

struct code_traits
glsl_traits_of(const GPtrArray *sources)
{
   struct code_traits traits = {sources ? SAMPLES_LITTLE : SAMPLES_MUCH};
   for (unsigned i = 0; sources && i < sources->len; i++) {
      const struct source *source = sources->pdata[i];
      const enum sampling sampling = g_str_equal(source->stage, "fragment")
                                        ? sampling_of(source->text)
                                        : SAMPLES_LITTLE;
      traits.sampling = MAX(traits.sampling, sampling);
      traits.makes_vertices |= g_str_equal(source->stage, "geometry") ||
                               g_str_has_prefix(source->stage, "tessellation");
   }
   return traits;
}

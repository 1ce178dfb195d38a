/* SPDX-License-Identifier: MIT */

/* The spool's records other than rows: drivers, providers and shaders. */

#include <stdlib.h>

#include "analysis.h"
#include "cursor.h"

static void
clear_context(void *data)
{
   struct context_info *context = data;
   g_free(context->renderer);
   g_free(context->version);
}

static void
clear_shader(void *data)
{
   struct shader *shader = data;
   g_free(shader->label);
   g_free(shader->message);
   g_free(shader->stage);
}

static int
matched_number(const GMatchInfo *match, const char *group)
{
   g_autofree char *digits = g_match_info_fetch_named(match, group);
   return digits && digits[0] ? (int)strtol(digits, NULL, 10) : -1;
}

static void
add_shader(struct analysis *analysis, const GRegex *intel_message,
           unsigned context, const struct record *record)
{
   struct shader shader = {
      .context = context,
      .program = record->shader->program,
      .message = g_strstrip(g_utf8_make_valid(record->texts[0], -1)),
   };

   g_autoptr(GMatchInfo) match = NULL;
   g_regex_match(intel_message, shader.message, 0, &match);
   shader.stage = g_match_info_fetch_named(match, "stage");
   shader.simd_width = matched_number(match, "simd");
   shader.instructions = matched_number(match, "instructions");
   shader.spills = matched_number(match, "spills");
   shader.fills = matched_number(match, "fills");

   /* The vec4 compiler runs two vertices of four components side by side. */
   if (shader.stage && shader.simd_width < 0)
      shader.simd_width = 8;
   g_array_append_val(analysis->shaders, shader);
}

static void
note_providers(const struct round *round, const struct record *record)
{
   for (unsigned slot = 0; slot < round->metrics->len; slot++) {
      if (record->providers[slot] < SPOOL_PROVIDER_COUNT)
         metric_at(round->metrics, slot)->providers |=
            1u << record->providers[slot];
   }
}

static void
read_context(struct analysis *analysis, const GRegex *intel_message,
             unsigned round_index, unsigned number)
{
   const struct round *round = analysis->profile->rounds->pdata[round_index];
   struct cursor *cursor = cursor_open(round, number);
   const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
   if (record)
      note_providers(round, record);

   if (record && round_index == 0) {
      struct context_info context = {
         .number = number,
         .process_id = record->context->process_id,
         .is_gles = record->context->api == SPOOL_API_GLES,
         .renderer = g_utf8_make_valid(record->texts[0], -1),
         .version = g_utf8_make_valid(record->texts[1], -1),
      };
      g_array_append_val(analysis->contexts, context);
      while ((record = cursor_next_of(cursor, SPOOL_SHADER)))
         add_shader(analysis, intel_message, number, record);
   }
   cursor_close(cursor);
}

void
analysis_read_contexts(struct analysis *analysis)
{
   analysis->contexts = g_array_new(false, false, sizeof(struct context_info));
   g_array_set_clear_func(analysis->contexts, clear_context);
   analysis->shaders = g_array_new(false, false, sizeof(struct shader));
   g_array_set_clear_func(analysis->shaders, clear_shader);

   g_autoptr(GRegex) intel_message =
      g_regex_new("^(?<stage>\\w+) (?:SIMD(?<simd>\\d+)|vec4) shader: "
                  "(?<instructions>\\d+) inst.* (?<spills>\\d+):(?<fills>\\d+) "
                  "spills:fills",
                  0, 0, NULL);

   const GPtrArray *rounds = analysis->profile->rounds;
   for (unsigned i = 0; i < rounds->len; i++) {
      const struct round *round = rounds->pdata[i];
      for (unsigned number = 0; number < round->context_count; number++)
         read_context(analysis, intel_message, i, number);
   }
}

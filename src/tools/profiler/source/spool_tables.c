/* SPDX-License-Identifier: MIT */

/* The spool's records that rows refer to: contexts, shaders and states. */

#include <stdlib.h>
#include <string.h>

#include "driver_used.h"
#include "layers/apis.h"
#include "profiler/json_values.h"
#include "spool.h"

struct tables {
   struct profile *profile;
   GHashTable *states;
   GHashTable *state_indices; /* by their text: equal states are kept once */
   GRegex *intel_message;
   json_t *contexts;
   json_t *shaders;
   json_t *first_to_draw; /* the context of the earliest row */
   uint64_t first_frame;
};

/* One context's file, while it is read. */
struct reading {
   unsigned number;
   json_t *context;
   bool is_simulated;
   GHashTable *labels; /* by program */

   /* The shader whose pieces are coming. */
   json_t *source;
   GString *source_text;
   uint64_t source_key; /* of the program that this link makes known, or 0 */
};

static json_t *
matched_number(const GMatchInfo *match, const char *group, json_int_t absent)
{
   if (!g_match_info_matches(match))
      return json_null();
   g_autofree char *digits = g_match_info_fetch_named(match, group);
   return json_integer(digits && digits[0] ? strtol(digits, NULL, 10) : absent);
}

static void
add_shader(struct tables *tables, const struct reading *reading,
           const struct record *record)
{
   g_autofree char *message =
      g_strstrip(g_utf8_make_valid(record->texts[0], -1));
   g_autoptr(GMatchInfo) match = NULL;
   g_regex_match(tables->intel_message, message, 0, &match);
   g_autofree char *stage = g_match_info_fetch_named(match, "stage");

   /* The vec4 compiler runs two vertices of four components side by side. */
   json_array_append_new(
      tables->shaders,
      json_pack("{si sI ss ss? so so so so ss}", "context", reading->number,
                "program", (json_int_t)record->shader->program, "label", "",
                "stage", stage, "simd_width", matched_number(match, "simd", 8),
                "instructions", matched_number(match, "instructions", 0),
                "spills", matched_number(match, "spills", 0), "fills",
                matched_number(match, "fills", 0), "message", message));
}

static void
end_source(struct reading *reading)
{
   if (reading->source)
      json_object_set_new(reading->source, "text",
                          json_from_text(reading->source_text->str));
   reading->source = NULL;
   g_string_truncate(reading->source_text, 0);
}

static void
add_source_piece(struct profile *profile, struct reading *reading,
                 const struct record *record)
{
   const uint64_t key = record->source->program_key;
   json_t *shaders = g_hash_table_lookup(profile->sources, &key);
   if (!shaders) {
      shaders = json_array();
      g_hash_table_insert(profile->sources, g_memdup2(&key, sizeof(key)),
                          shaders);
      reading->source_key = key;
   }
   if (key != reading->source_key)
      return;

   if (!record->source->offset_B) {
      end_source(reading);
      reading->source =
         json_pack("{so}", "stage", json_from_text(record->texts[0]));
      json_array_append_new(shaders, reading->source);
   }
   g_string_append_len(reading->source_text, record->array,
                       (gssize)record->array_B);
}

static json_t *
bounded_text(const char *bytes, size_t room_B)
{
   g_autofree char *text = g_strndup(bytes, room_B);
   return json_from_text(text);
}

static json_t *
describe_texture(const struct spool_texture *texture)
{
   return json_pack(
      "{sI sI so so so so so so so}", "unit", (json_int_t)texture->unit, "name",
      (json_int_t)texture->name, "label",
      bounded_text(texture->label, sizeof(texture->label)), "target",
      bounded_text(texture->target, sizeof(texture->target)), "width",
      json_from_index(texture->width, texture->width), "height",
      json_from_index(texture->height, texture->height), "depth",
      json_from_index(texture->depth, texture->depth), "format",
      bounded_text(texture->format, sizeof(texture->format)), "min_filter",
      bounded_text(texture->min_filter, sizeof(texture->min_filter)));
}

/* Takes the reference. */
static void *
index_of_state(struct tables *tables, json_t *state)
{
   g_autofree char *text = json_dumps(state, JSON_COMPACT);
   void *index;
   if (g_hash_table_lookup_extended(tables->state_indices, text, NULL,
                                    &index)) {
      json_decref(state);
      return index;
   }
   index = GINT_TO_POINTER(profile_add_state(tables->profile, state));
   g_hash_table_insert(tables->state_indices, g_steal_pointer(&text), index);
   return index;
}

static void
add_state(struct tables *tables, const struct reading *reading,
          const struct record *record)
{
   const struct spool_state *state = record->state;
   json_t *textures = json_array();
   for (size_t i = 0; i < record->array_B / sizeof(struct spool_texture); i++)
      json_array_append_new(textures, describe_texture(&record->textures[i]));

   json_t *object = json_pack(
      "{s{so so so sI} s[iiii] so sb so}", "target", "width",
      json_from_index(state->width, state->width), "height",
      json_from_index(state->height, state->height), "format",
      json_from_text(record->texts[0]), "samples", (json_int_t)state->samples,
      "viewport", state->viewport[0], state->viewport[1], state->viewport[2],
      state->viewport[3], "blending",
      record->texts[1][0] ? json_from_text(record->texts[1]) : json_false(),
      "depth_test", state->tests_depth != 0, "textures", textures);

   const gint64 key = state_key(reading->number, state->id);
   g_hash_table_insert(tables->states, g_memdup2(&key, sizeof(key)),
                       index_of_state(tables, object));
}

static void
note_row(struct tables *tables, struct reading *reading,
         const struct record *record)
{
   const struct spool_row *row = record->row;
   if (!tables->first_to_draw || row->frame < tables->first_frame) {
      tables->first_to_draw = reading->context;
      tables->first_frame = row->frame;
   }

   tables->profile->is_simulated |= reading->is_simulated;

   void *program = GUINT_TO_POINTER(row->program);
   if (record->texts[1][0] && !g_hash_table_contains(reading->labels, program))
      g_hash_table_insert(reading->labels, program, g_strdup(record->texts[1]));
}

static void
label_shaders(struct tables *tables, const struct reading *reading,
              size_t first)
{
   for (size_t i = first; i < json_array_size(tables->shaders); i++) {
      json_t *shader = json_array_get(tables->shaders, i);
      const char *label = g_hash_table_lookup(
         reading->labels, GUINT_TO_POINTER(member_index(shader, "program", 0)));
      if (label)
         json_object_set_new(shader, "label", json_from_text(label));
   }
}

static void
read_context(struct tables *tables, struct cursor *cursor, unsigned number,
             const struct record *record)
{
   g_autoptr(GHashTable) labels =
      g_hash_table_new_full(NULL, NULL, NULL, g_free);
   g_autoptr(GString) source_text = g_string_new(NULL);
   struct reading reading = {
      .number = number,
      .is_simulated = record->context->is_simulated,
      .labels = labels,
      .source_text = source_text,
      .context =
         json_pack("{si sI ss so so sb ss sb sb}", "context", number, "process",
                   (json_int_t)record->context->process_id, "api",
                   record->context->api == LAYER_API_GLES ? "GLES" : "GL",
                   "device", json_from_text(record->texts[0]), "driver",
                   json_from_text(record->texts[1]), "software",
                   record->context->is_software != 0, "driver_used",
                   driver_used_by(tables->profile, record), "counter_module",
                   record->context->has_module != 0, "simulated",
                   record->context->is_simulated != 0),
   };
   json_array_append_new(tables->contexts, reading.context);

   const size_t first_shader = json_array_size(tables->shaders);
   while ((record = cursor_next(cursor))) {
      if (record->type == SPOOL_ROW)
         note_row(tables, &reading, record);
      else if (record->type == SPOOL_SHADER)
         add_shader(tables, &reading, record);
      else if (record->type == SPOOL_PROGRAM)
         reading.source_key = 0;
      else if (record->type == SPOOL_SOURCE)
         add_source_piece(tables->profile, &reading, record);
      else if (record->type == SPOOL_STATE)
         add_state(tables, &reading, record);
   }
   end_source(&reading);
   label_shaders(tables, &reading, first_shader);
}

static void
note_providers(const struct round *round, const struct record *context)
{
   for (unsigned slot = 0; slot < round->metrics->len; slot++) {
      if (context->providers[slot] < SPOOL_PROVIDER_COUNT)
         metric_at(round->metrics, slot)->providers |=
            1u << context->providers[slot];
   }
}

static void
name_device(struct profile *profile, const json_t *context)
{
   if (!context)
      return;

   static const char *const members[] = {"device", "driver", "driver_used",
                                         "counter_module"};
   for (unsigned i = 0; i < G_N_ELEMENTS(members); i++)
      json_object_set(profile->facts, members[i],
                      json_object_get(context, members[i]));
   profile->is_software = json_is_true(json_object_get(context, "software"));
   profile->is_simulated |= json_is_true(json_object_get(context, "simulated"));
   json_object_set_new(profile->facts, "simulated",
                       json_boolean(profile->is_simulated));
}

void
spool_read_tables(struct profile *profile, GHashTable *states)
{
   g_autoptr(GRegex) intel_message =
      g_regex_new("^(?<stage>\\w+) (?:SIMD(?<simd>\\d+)|vec4) shader: "
                  "(?<instructions>\\d+) inst.* (?<spills>\\d+):(?<fills>\\d+) "
                  "spills:fills",
                  0, 0, NULL);
   g_autoptr(GHashTable) state_indices =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
   struct tables tables = {
      .state_indices = state_indices,
      .profile = profile,
      .states = states,
      .intel_message = intel_message,
      .contexts = json_array(),
      .shaders = json_array(),
   };

   for (unsigned i = 0; i < profile->rounds->len; i++) {
      const struct round *round = profile->rounds->pdata[i];
      for (unsigned number = 0; number < round->context_count; number++) {
         struct cursor *cursor = cursor_open(round, number);
         const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
         if (record)
            note_providers(round, record);
         if (record && i == 0)
            read_context(&tables, cursor, number, record);
         cursor_close(cursor);
      }
   }

   name_device(profile, tables.first_to_draw
                           ? tables.first_to_draw
                           : json_array_get(tables.contexts, 0));
   json_object_set_new(profile->facts, "contexts", tables.contexts);
   json_object_set_new(profile->facts, "shaders", tables.shaders);
}

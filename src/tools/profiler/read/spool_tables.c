/* SPDX-License-Identifier: MIT */

#include "spool_tables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "binaries.h"
#include "common/cli.h"
#include "context_queues.h"
#include "cursor.h"
#include "layers/gl/shader_statistics.h"
#include "profiler/api/apis.h"
#include "profiler/format/tables.h"

struct reading {
   struct profile *profile;
   struct spool_tables *tables;

   /* Maps a draw state's JSON text to its index in profile::states plus 1, so
    * that equal states are stored only once.
    */
   GHashTable *state_indices;

   GRegex *intel_message;

   /* The lowest frame number of any measurement so far. The context that made
    * that measurement becomes profile::first.
    */
   uint64_t first_frame;

   struct binaries *binaries;

   /* The following members are for the context that is being read. */
   struct context *context;
   const struct api *api;
   bool is_shown_as_queue;
   GHashTable *labels; /* each shader program's debug label, by its number */

   /* The source of a shader can be split over several records. These members
    * hold the shader whose source is being read, and its text so far.
    */
   struct source *source;
   GString *source_text;

   /* The hash of the shader program whose source text is being collected, or 0
    * if there is none. A program that is linked twice has its source recorded
    * twice. To store it only once, source text with any other hash is ignored
    * if profile::sources already has an entry for that hash.
    */
   uint64_t source_key;
};

static int64_t
matched_number(const GMatchInfo *match, const char *group, int64_t absent)
{
   if (!g_match_info_matches(match))
      return NONE;
   g_autofree char *digits = g_match_info_fetch_named(match, group);
   return digits && digits[0] ? strtol(digits, NULL, 10) : absent;
}

static void
add_shader(const struct reading *reading, uint32_t program, uint64_t key,
           const char *text)
{
   g_autofree char *message = g_strstrip(g_utf8_make_valid(text, -1));
   g_autoptr(GMatchInfo) match = NULL;
   g_regex_match(reading->intel_message, message, 0, &match);
   g_autofree char *stage = g_match_info_fetch_named(match, "stage");

   struct shader shader = {
      .context = reading->context->number,
      .program = program,
      .label = "",
      .stage = stage ? text_keep(stage) : NULL,
      /* The compiler's message for a vec4 shader has no SIMD width. Such a
       * shader runs two vertices of four components at once, so its width is
       * taken to be 8.
       */
      .simd_width = matched_number(match, "simd", 8),
      .instructions = matched_number(match, "instructions", 0),
      .spills = matched_number(match, "spills", 0),
      .fills = matched_number(match, "fills", 0),
      .message = text_keep(message),
      .code_key = key,
   };
   if (reading->api->read_statistics)
      reading->api->read_statistics(&shader);
   list_add(reading->profile->shaders, shader);
}

/* Adds the compiler's statistics for a shader program that was linked. Only our
 * own driver supplies them, in a file in the run's temporary folder that is
 * named after the program's hash.
 */
static void
add_link(struct reading *reading, const struct record *record)
{
   const struct spool_program *link = record->program;
   reading->source_key = 0;
   if (!reading->context->has_module)
      return;

   g_autofree char *path =
      g_strdup_printf("%s/" SHADER_MESSAGES_PREFIX "%016" PRIx64,
                      profile_first_round(reading->profile)->folder, link->key);
   g_autofree char *text = NULL;
   g_file_get_contents(path, &text, NULL, NULL);
   for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;)
      add_shader(reading, link->program, link->key, line);
}

static void
end_source(struct reading *reading)
{
   if (reading->source)
      reading->source->text = text_keep(reading->source_text->str);
   reading->source = NULL;
   g_string_truncate(reading->source_text, 0);
}

static void
add_source_piece(struct reading *reading, const struct record *record)
{
   struct profile *profile = reading->profile;
   const uint64_t key = record->source->program_key;
   GPtrArray *sources = g_hash_table_lookup(profile->sources, &key);
   if (!sources) {
      sources = list_new(profile->pool, g_free);
      g_hash_table_insert(profile->sources, g_memdup2(&key, sizeof(key)),
                          sources);
      reading->source_key = key;
   }
   if (key != reading->source_key)
      return;

   if (!record->source->offset_B) {
      end_source(reading);
      reading->source =
         list_add(sources, (struct source){text_keep(record->texts[0])});
   }
   g_string_append_len(reading->source_text, record->array,
                       (gssize)record->array_B);
}

/* BOUNDED copies a string from a fixed-size char array in a record of the run's
 * temporary files, where it may lack its terminating NUL. IF_KNOWN converts a
 * width, height or depth from such a record, turning 0 (unknown) into NONE.
 */
#define BOUNDED(text)  text_printf("%.*s", (int)sizeof(text), text)
#define IF_KNOWN(size) ((size) ? (int64_t)(size) : NONE)

static void
add_state(const struct reading *reading, const struct record *record)
{
   const struct spool_state *head = record->state;
   GPtrArray *states = reading->profile->states;
   g_autoptr(GPtrArray) textures = g_ptr_array_new_with_free_func(g_free);
   for (size_t i = 0; i < record->array_B / sizeof(struct spool_texture); i++) {
      const struct spool_texture *one = &record->textures[i];
      list_add(textures, (struct texture){
                            one->unit, one->name, BOUNDED(one->label),
                            BOUNDED(one->target), IF_KNOWN(one->width),
                            IF_KNOWN(one->height), IF_KNOWN(one->depth),
                            BOUNDED(one->format), BOUNDED(one->min_filter)});
   }
   const struct draw_state state = {
      .target = {head->samples, IF_KNOWN(head->width), IF_KNOWN(head->height),
                 text_keep(record->texts[0])},
      .viewport = {4,
                   {head->viewport[0], head->viewport[1], head->viewport[2],
                    head->viewport[3]}},
      .blending = record->texts[1][0] ? text_keep(record->texts[1]) : NULL,
      .tests_depth = head->tests_depth,
      .textures = textures,
   };

   json_auto_t *object = members_write(NULL, state_members, &state);
   char *text = json_dumps(object, JSON_COMPACT);
   void *index = g_hash_table_lookup(reading->state_indices, text);
   if (!index) {
      list_add(states, state);
      g_ptr_array_add(reading->profile->pool, g_ptr_array_ref(textures));
      index = GINT_TO_POINTER(states->len);
   }
   g_hash_table_insert(reading->state_indices, text, index);

   const uint64_t key = state_key(reading->context->number, head->id);
   g_hash_table_insert(reading->tables->states, g_memdup2(&key, sizeof(key)),
                       index);
}

static void
note_row(struct reading *reading, const struct record *record)
{
   const struct spool_row *row = record->row;
   void *program = GUINT_TO_POINTER(row->program);
   if (record->texts[1][0] && !g_hash_table_contains(reading->labels, program))
      g_hash_table_insert(reading->labels, program,
                          (char *)text_keep(record->texts[1]));
   if (reading->api->read_binary)
      binaries_note_row(reading->binaries, record);
   if (reading->is_shown_as_queue)
      return;

   if (row->frame < reading->first_frame)
      reading->profile->first = *reading->context;
   reading->first_frame = MIN(reading->first_frame, row->frame);
   reading->tables->origin_ns = MIN(reading->tables->origin_ns, row->start_ns);
   reading->profile->is_simulated |= reading->context->is_simulated;
}

static void
note_queue(struct context *context, const struct record *record)
{
   context->queue_family = record->queue->family;
   context->queue_index = record->queue->index;
   context->label = text_keep(record->texts[0]);
}

/* Returns whether "library", a path without symbolic links, is a library of
 * crocus-perf's own build of Mesa. In a build tree, the folder of that Mesa
 * holds symbolic links to the libraries, so the path in that folder is resolved
 * before it is compared.
 */
static bool
is_private_library(const char *library)
{
   g_autofree char *folder = library[0] ? cli_private_path("") : NULL;
   if (!folder)
      return false;
   g_autofree char *name = g_path_get_basename(library);
   g_autofree char *path = g_build_filename(folder, name, NULL);
   g_autofree char *ours = realpath(path, NULL);
   return g_strcmp0(ours, library) == 0;
}

/* Returns the name of the driver that a context really used, which may differ
 * from the one that crocus-perf chose for it. Any Mesa other than crocus-perf's
 * own build counts as "system", wherever it is installed.
 */
static const char *
driver_used_by(const struct profile *profile, const struct record *context)
{
   if (profile->system_has_module || !is_private_library(context->texts[2]))
      return "system";
   const char *name = context->texts[3];
   return g_str_equal(name, "crocus") || g_str_equal(name, "iris")
             ? text_keep(name)
             : "unknown";
}

static void
read_context(struct reading *reading, struct cursor *cursor, unsigned number,
             const struct record *record)
{
   struct profile *profile = reading->profile;
   const struct spool_context *head = record->context;
   reading->api = apis_of_context(head->api);
   reading->is_shown_as_queue =
      context_is_shown_as_queue(profile_first_round(profile), reading->api);
   const struct context context = {
      .number = number,
      .process = head->process_id,
      .api_name = reading->api->context_name(head->api),
      .device = text_keep(record->texts[0]),
      .driver = text_keep(record->texts[1]),
      .driver_used = driver_used_by(profile, record),
      .is_software = head->is_software != 0,
      .has_module = head->has_module != 0,
      .is_simulated = head->is_simulated != 0,
      .queue_family = NONE,
      .queue_index = NONE,
   };
   if (!profile->contexts->len)
      profile->first = context;
   reading->context = list_add(profile->contexts, context);
   reading->source_key = 0;
   g_hash_table_remove_all(reading->labels);

   const unsigned first_shader = profile->shaders->len;
   while ((record = cursor_next(cursor))) {
      if (record->type == SPOOL_ROW)
         note_row(reading, record);
      else if (record->type == SPOOL_SHADER)
         add_shader(reading, record->shader->program,
                    record->shader->program_key, record->texts[0]);
      else if (record->type == SPOOL_PROGRAM)
         add_link(reading, record);
      else if (record->type == SPOOL_SOURCE)
         add_source_piece(reading, record);
      else if (record->type == SPOOL_STATE)
         add_state(reading, record);
      else if (record->type == SPOOL_QUEUE)
         note_queue(reading->context, record);
      else if (record->type == SPOOL_CODE && reading->api->read_binary)
         binaries_note_code(reading->binaries, reading->api, record);
   }
   end_source(reading);

   for (unsigned i = first_shader; i < profile->shaders->len; i++) {
      struct shader *shader = profile->shaders->pdata[i];
      const char *label = g_hash_table_lookup(
         reading->labels, GUINT_TO_POINTER(shader->program));
      shader->label = label ? label : "";
   }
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

void
spool_read_tables(struct profile *profile, struct spool_tables *tables)
{
   g_autoptr(GRegex) intel_message =
      g_regex_new("^(?<stage>\\w+) (?:SIMD(?<simd>\\d+)|vec4) shader: "
                  "(?<instructions>\\d+) inst.* (?<spills>\\d+):(?<fills>\\d+) "
                  "spills:fills",
                  0, 0, NULL);
   g_autoptr(GHashTable) state_indices =
      g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
   g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
   g_autoptr(GString) source_text = g_string_new(NULL);
   struct reading reading = {profile,          tables,
                             state_indices,    intel_message,
                             UINT64_MAX,       binaries_new(profile),
                             .labels = labels, .source_text = source_text};

   FOR_EACH(const struct round, round, profile->rounds) {
      for (unsigned number = 0; number < round->context_count; number++) {
         struct cursor *cursor = cursor_open(round, number);
         const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
         if (record)
            note_providers(round, record);
         if (record && round == profile_first_round(profile))
            read_context(&reading, cursor, number, record);
         cursor_close(cursor);
      }
   }
   binaries_finish(reading.binaries);
   profile->is_simulated |= profile->first.is_simulated;
   profile->columns.api = apis_named(profile->first.api_name, context_api);
}

/* SPDX-License-Identifier: MIT */

#include "binaries.h"

#include <inttypes.h>
#include <string.h>

#include "capture/hash.h"

#define MAX_TEXT_B (32 << 20)

struct code {
   const char *stage;
   uint64_t key;
};

struct code_object {
   uint64_t key;

   /* The pipeline's API, or NULL until one of its shaders has been recorded. */
   const struct api *api;
   GArray *codes;
   double cost;
};

struct binaries {
   struct profile *profile;
   GHashTable *objects; /* struct code_object, by its key */

   /* The index, among a recorded measurement's values, of the value that is
    * added up to find the costliest pipelines, usually gpu_time. It is NONE if
    * the records lack that value.
    */
   int cost_slot;
};

static void
free_object(void *data)
{
   struct code_object *object = data;
   g_array_unref(object->codes);
   g_free(object);
}

struct binaries *
binaries_new(struct profile *profile)
{
   const struct metric *cost =
      list_at(profile->columns.metrics, profile->columns.cost);
   const struct binaries binaries = {
      profile,
      g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_object),
      cost && !cost->expression && !cost->round ? (int)cost->slot : NONE};
   return g_memdup2(&binaries, sizeof(binaries));
}

static struct code_object *
object_with(const struct binaries *binaries, uint64_t key)
{
   struct code_object *object = g_hash_table_lookup(binaries->objects, &key);
   if (!object) {
      object = g_new(struct code_object, 1);
      *object = (struct code_object){
         key, NULL, g_array_new(false, false, sizeof(struct code))};
      g_hash_table_insert(binaries->objects, &object->key, object);
   }
   return object;
}

/* Remembers one shader of a pipeline. If the program creates the same pipeline
 * twice, its shaders are recorded twice, so a shader whose index is not the
 * next one is skipped.
 */
void
binaries_note_code(struct binaries *binaries, const struct api *api,
                   const struct record *record)
{
   struct code_object *object =
      object_with(binaries, record->code->program_key);
   const struct code code = {text_keep(record->texts[0]),
                             record->code->code_key};
   object->api = api;
   if (record->code->index == object->codes->len)
      g_array_append_val(object->codes, code);
}

void
binaries_note_row(struct binaries *binaries, const struct record *record)
{
   if (record->row->program_key && record->values &&
       binaries->cost_slot != NONE)
      object_with(binaries, record->row->program_key)->cost +=
         fmax(record->values[binaries->cost_slot], 0);
}

static int
costliest_first(const void *left, const void *right)
{
   const struct code_object *a = left, *b = right;
   if (a->cost != b->cost)
      return a->cost > b->cost ? -1 : 1;
   return (a->key > b->key) - (a->key < b->key);
}

/* Disassembles the shaders of one pipeline, and adds the text to
 * profile::sources. Returns the size of the text in bytes.
 */
static size_t
add_sources(struct profile *profile, const struct code_object *object)
{
   GPtrArray *sources = list_new(profile->pool, g_free);
   for (unsigned i = 0; i < object->codes->len; i++) {
      const struct code *code = &g_array_index(object->codes, struct code, i);
      g_autofree char *path =
         g_strdup_printf("%s/" SPOOL_CODE_PREFIX "%016" PRIx64,
                         profile_first_round(profile)->folder, code->key);
      g_autofree char *bytes = NULL;
      size_t size_B;
      if (g_file_get_contents(path, &bytes, &size_B, NULL) &&
          hash_bytes(0, bytes, size_B) == code->key)
         object->api->read_binary(sources, code->stage, bytes, size_B);
   }

   size_t text_B = 0;
   FOR_EACH(const struct source, source, sources)
      text_B += strlen(source->text);
   if (sources->len)
      g_hash_table_insert(profile->sources,
                          g_memdup2(&object->key, sizeof(object->key)),
                          sources);
   return text_B;
}

void
binaries_finish(struct binaries *binaries)
{
   g_autoptr(GList) objects =
      g_list_sort(g_hash_table_get_values(binaries->objects), costliest_first);
   size_t text_B = 0;
   for (const GList *link = objects; link; link = link->next) {
      const struct code_object *object = link->data;
      if (object->api && text_B < MAX_TEXT_B)
         text_B += add_sources(binaries->profile, object);
      else if (object->api)
         profile_note(
            binaries->profile,
            "shader text is included only for the costliest %ss, because "
            "a profile holds at most %d MiB of disassembly",
            object->api->code_noun, MAX_TEXT_B >> 20);
   }
   g_hash_table_unref(binaries->objects);
   g_free(binaries);
}

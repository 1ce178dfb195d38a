/* SPDX-License-Identifier: MIT */

#include "cursor.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "capture/checksum.h"

struct cursor {
   const struct round *round;
   char *path;
   bool is_context;
   long next_chunk_B;
   size_t at_B;
   struct record record;

   /* To save space, a record may hold only the 64-bit words that differ from an
    * earlier record (SPOOL_FORM_CHANGES). This is the full content of that
    * earlier record, to which the differences are applied.
    */
   uint64_t base[SPOOL_MAX_BASE_WORDS];

   /* The size of the record in "base", or 0 if there is none. The file is read
    * in chunks of SPOOL_CHUNK_B bytes. This is reset at the start of each
    * chunk, because a record is never stored as differences from a record in an
    * earlier chunk.
    */
   size_t base_B;

   _Alignas(8) char chunk[SPOOL_CHUNK_B];
};

struct cursor *
cursor_open_file(const struct round *round, const char *prefix, unsigned number)
{
   struct cursor *cursor = g_new(struct cursor, 1);
   cursor->round = round;
   cursor->path = round->session
                     ? g_strdup_printf("%s/%s%u", round->folder, prefix, number)
                     : NULL;
   cursor->is_context = !prefix[0];
   cursor->next_chunk_B = 0;
   cursor->at_B = SPOOL_CHUNK_B;
   return cursor;
}

struct cursor *
cursor_open(const struct round *round, unsigned context)
{
   return cursor_open_file(round, "", context);
}

void
cursor_close(struct cursor *cursor)
{
   if (cursor)
      g_free(cursor->path);
   g_free(cursor);
}

void
cursor_note_damage(const struct cursor *cursor)
{
   cursor->round->session->error = SPOOL_DAMAGED;
}

/* Reads the next SPOOL_CHUNK_B bytes of the cursor's file into cursor::chunk.
 * Returns false at the end of the file or on an error. The file is reopened
 * each time instead of being kept open. There is a cursor for each context in
 * each replay of a trace, and together they could use up the file descriptors.
 */
static bool
read_chunk(struct cursor *cursor)
{
   if (!cursor->path)
      return false;

   errno = 0;
   FILE *file = fopen(cursor->path, "re");
   const bool complete = file &&
                         fseek(file, cursor->next_chunk_B, SEEK_SET) == 0 &&
                         fread(cursor->chunk, SPOOL_CHUNK_B, 1, file) == 1;
   if (!complete && errno && errno != ENOENT)
      cursor->round->session->error = errno;
   if (file)
      fclose(file);

   if (!complete) {
      g_clear_pointer(&cursor->path, g_free);
      return false;
   }
   cursor->next_chunk_B += SPOOL_CHUNK_B;
   cursor->at_B = 0;
   cursor->base_B = 0;
   return true;
}

/* For each record type, the size of the struct with which the record begins,
 * and the minimum number of strings that the record must contain.
 */
static const struct {
   size_t fixed_B;
   unsigned text_count;
} shapes[] = {
   [SPOOL_CONTEXT] = {sizeof(struct spool_context), 4},
   [SPOOL_ROW] = {sizeof(struct spool_row), 4},
   [SPOOL_SHADER] = {sizeof(struct spool_shader), 1},
   [SPOOL_TIMES] = {sizeof(struct spool_times), 0},
   [SPOOL_CULPRIT] = {sizeof(struct spool_culprit), 2},
   [SPOOL_PROGRAM] = {sizeof(struct spool_program), 0},
   [SPOOL_SOURCE] = {sizeof(struct spool_source), 1},
   [SPOOL_STATE] = {sizeof(struct spool_state), 2},
   [SPOOL_EXPERIMENT] = {sizeof(struct spool_experiment), 1},
   [SPOOL_COUNTER_GROUP] = {sizeof(struct spool_counter_group), 1},
   [SPOOL_COUNTER] = {sizeof(struct spool_counter), 2},
   [SPOOL_QUEUE] = {sizeof(struct spool_queue), 1},
   [SPOOL_COMMAND] = {sizeof(struct spool_command), 0},
   [SPOOL_BUILD] = {sizeof(struct spool_build), 1},
   [SPOOL_CODE] = {sizeof(struct spool_code), 1},
   [SPOOL_DEVICE_WORK] = {sizeof(struct spool_device_work), 2},
};

static bool
has_its_shape(const struct cursor *cursor, const struct spool_header *header)
{
   if (!cursor->is_context || header->type >= G_N_ELEMENTS(shapes))
      return true;
   if (header->fixed_B != shapes[header->type].fixed_B ||
       header->text_count < shapes[header->type].text_count)
      return false;

   const uint32_t metric_count = cursor->round->session->metric_count;
   if (header->type == SPOOL_CONTEXT)
      return header->array_B == metric_count;
   return header->type != SPOOL_ROW ||
          (cursor->record.row->level <= SPOOL_DRAW &&
           (!header->array_B ||
            header->array_B == metric_count * sizeof(double)));
}

/* To save space, a record may hold only the 64-bit words that differ from the
 * record kept in cursor::base. This updates cursor::base to the full content of
 * the record that "header" begins. A complete record (SPOOL_FORM_BASE) is
 * copied. A record of differences (SPOOL_FORM_CHANGES) has a bit mask of the
 * changed words, followed by their new values. Returns false if the record is
 * malformed.
 */
static bool
take_as_base(struct cursor *cursor, const struct spool_header *header)
{
   if (header->form == SPOOL_FORM_BASE) {
      if (header->size_B > sizeof(cursor->base))
         return false;
      cursor->base_B = header->size_B;
      memcpy(cursor->base, header + 1, cursor->base_B);
      return true;
   }

   const uint64_t *words = (const uint64_t *)(header + 1);
   const uint64_t *const end = words + header->size_B / sizeof(*words);
   uint64_t mask = *words++;
   for (; mask && words < end; mask &= mask - 1)
      cursor->base[__builtin_ctzll(mask)] = *words++;
   return cursor->base_B && !mask && words == end;
}

/* Checks a record and fills cursor::record from it. Returns false if it is
 * corrupt, which can happen because the file is mapped into the profiled
 * program, where a stray write can damage it.
 */
static bool
parse(struct cursor *cursor, const struct spool_header *header)
{
   const bool is_based =
      header->form == SPOOL_FORM_BASE || header->form == SPOOL_FORM_CHANGES;
   if ((!is_based && header->fixed_B > header->size_B) || header->size_B % 8 ||
       header->text_count > SPOOL_MAX_TEXTS ||
       header->checksum != record_checksum(header, header->size_B,
                                           cursor->next_chunk_B -
                                              SPOOL_CHUNK_B + cursor->at_B) ||
       (is_based && !take_as_base(cursor, header)))
      return false;

   const char *bytes =
      is_based ? (const char *)cursor->base : (const char *)(header + 1);
   const size_t size_B = is_based ? cursor->base_B : header->size_B;
   size_t at_B = (size_t)header->fixed_B + header->array_B;
   if (at_B > size_B)
      return false;

   struct record *record = &cursor->record;
   record->type = header->type;
   record->fixed = bytes;
   record->fixed_B = header->fixed_B;
   record->array = header->array_B ? bytes + header->fixed_B : NULL;
   record->array_B = header->array_B;
   for (unsigned i = 0; i < SPOOL_MAX_TEXTS; i++)
      record->texts[i] = "";
   for (unsigned i = 0; i < header->text_count && at_B <= size_B; i++) {
      record->texts[i] = bytes + at_B;
      at_B += strnlen(bytes + at_B, size_B - at_B) + 1;
   }
   return at_B <= size_B && has_its_shape(cursor, header);
}

const struct record *
cursor_next(struct cursor *cursor)
{
   do {
      const struct spool_header *header =
         (void *)(cursor->chunk + cursor->at_B);
      const size_t body_at_B = cursor->at_B + sizeof(*header);
      if (body_at_B > SPOOL_CHUNK_B || !header->size_B)
         continue;

      if (header->size_B <= SPOOL_CHUNK_B - body_at_B &&
          parse(cursor, header)) {
         cursor->at_B = body_at_B + header->size_B;
         return &cursor->record;
      }
      cursor_note_damage(cursor);
   } while (read_chunk(cursor));

   cursor->at_B = SPOOL_CHUNK_B;
   return NULL;
}

const struct record *
cursor_next_of(struct cursor *cursor, enum spool_record_type type)
{
   const struct record *record;
   while ((record = cursor_next(cursor)) && record->type != type)
      continue;
   return record;
}

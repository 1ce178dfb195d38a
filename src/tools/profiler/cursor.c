/* SPDX-License-Identifier: MIT */

#include "cursor.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

struct cursor {
   const struct round *round;
   char *path;
   long next_chunk_B;
   size_t at_B;
   struct record record;
   _Alignas(8) char chunk[SPOOL_CHUNK_B];
};

struct cursor *
cursor_open(const struct round *round, unsigned context)
{
   struct cursor *cursor = g_new(struct cursor, 1);
   cursor->round = round;
   cursor->path =
      round->session ? g_strdup_printf("%s/%u", round->folder, context) : NULL;
   cursor->next_chunk_B = 0;
   cursor->at_B = SPOOL_CHUNK_B;
   return cursor;
}

void
cursor_close(struct cursor *cursor)
{
   if (cursor)
      g_free(cursor->path);
   g_free(cursor);
}

/* The file is open only meanwhile: rounds times contexts may be many. */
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
   return true;
}

/* False for a record that the program has overwritten. */
static bool
parse(struct cursor *cursor, const struct spool_header *header)
{
   const struct spool_session *session = cursor->round->session;
   struct record *record = &cursor->record;
   record->type = header->type;
   record->fixed = header + 1;

   size_t fixed_B, array_B = 0;
   unsigned text_count;
   switch (header->type) {
   case SPOOL_CONTEXT:
      fixed_B = sizeof(struct spool_context);
      array_B = session->metric_count;
      text_count = 2;
      break;
   case SPOOL_ROW:
      fixed_B = sizeof(struct spool_row);
      if (header->size_B < fixed_B || record->row->level > SPOOL_DRAW)
         return false;
      if (record->row->level == session->options.level)
         array_B = session->metric_count * sizeof(double);
      text_count = RECORD_MAX_TEXTS;
      break;
   case SPOOL_SHADER:
      fixed_B = sizeof(struct spool_shader);
      text_count = 1;
      break;
   default:
      return false;
   }

   const char *bytes = record->fixed;
   record->array = array_B ? bytes + fixed_B : NULL;
   size_t at_B = fixed_B + array_B;
   for (unsigned i = 0; i < text_count && at_B <= header->size_B; i++) {
      record->texts[i] = bytes + at_B;
      at_B += strnlen(bytes + at_B, header->size_B - at_B) + 1;
   }
   return at_B <= header->size_B;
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
      cursor->round->session->error = EBADMSG;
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

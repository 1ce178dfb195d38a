/* SPDX-License-Identifier: MIT */

/* Appends records to one file of the spool. It keeps no file descriptor open,
 * since the program may close any. One thread uses a writer at a time.
 */

#pragma once

#include <stddef.h>

#include "spool.h"

struct writer {
   struct spool_session *session;
   char name[32];
   uint64_t file_B;
   char *window; /* the mapped end of the file */
   size_t window_B;
   size_t used_B;
   bool keeps_windows; /* a window that it leaves is for its user to unmap */

   /* The last record of writer_append_changes(), and the chunk that has it. */
   uint64_t base[SPOOL_MAX_BASE_WORDS];
   size_t base_B;
   uint64_t base_chunk;
};

/* What a record is made of. It must fit a chunk; longer texts are cut. */
struct record_parts {
   uint16_t type;
   const void *fixed;
   size_t fixed_B;
   const void *array;
   size_t array_B;
   const char *texts[SPOOL_MAX_TEXTS]; /* up to the first NULL */
};

/* The parts of a record whose fixed part is that struct. */
#define RECORD(record_type, record, ...)                                       \
   (&(struct record_parts){.type = (record_type),                              \
                           .fixed = (record),                                  \
                           .fixed_B = sizeof(*(record)),                       \
                           __VA_ARGS__})

/* The file, named by the prefix and the number, is made with the first record.
 */
void writer_init(struct writer *writer, const char *prefix, uint32_t number);
void writer_close(struct writer *writer);

/* False if the record is lost. The cause is left in spool_session::error. */
bool writer_append(struct writer *writer, const struct record_parts *parts);

/* The same, for a record that is much like the last one of this function. */
bool writer_append_changes(struct writer *writer,
                           const struct record_parts *parts);

/* Like writer_append(). Returns the record's fixed part within the window, or
 * NULL. With `stays_open`, the caller may still change that part. */
void *writer_place(struct writer *writer, const struct record_parts *parts,
                   bool stays_open);

/* For a record that must wait its turn. The caller frees it; NULL without
 * memory.
 */
struct spool_header *record_encode(const struct record_parts *parts);
bool writer_append_encoded(struct writer *writer,
                           const struct spool_header *record);

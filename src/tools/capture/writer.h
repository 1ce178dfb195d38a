/* SPDX-License-Identifier: MIT */

/*
 * Appends records to one of the temporary files that crocus-perf reads, through
 * a mapped "window" at the file's end. It keeps no file descriptor open,
 * because the program might close it. A writer is not thread-safe.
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

   /* Set this if the caller will keep changing records in place after they are
    * written. When the writer moves on to map the next part of the file, it
    * then leaves the previous part mapped, and the caller must unmap it.
    */
   bool keeps_windows;

   /* writer_append_changes() stores a record as its differences from the last
    * one that it wrote. "base" is that last record's body, base_B is its size,
    * and base_chunk is its offset in the file divided by SPOOL_CHUNK_B.
    */
   uint64_t base[SPOOL_MAX_BASE_WORDS];
   size_t base_B;
   uint64_t base_chunk;
};

/* The contents of one record for a file of measurements: a struct ("fixed"), an
 * optional array, and some texts. Together they must fit in SPOOL_CHUNK_B
 * bytes. Texts longer than SPOOL_MAX_TEXT_B are truncated.
 */
struct record_parts {
   uint16_t type;
   const void *fixed;
   size_t fixed_B;
   const void *array;
   size_t array_B;

   /* The first NULL ends this list. */
   const char *texts[SPOOL_MAX_TEXTS];
};

/* Describes a record for writer_append() and similar functions. The record
 * begins with the struct that "record" points to. Further arguments are
 * designated initializers for what follows it, such as .texts = {name}.
 */
#define RECORD(record_type, record, ...)                                       \
   (&(struct record_parts){.type = (record_type),                              \
                           .fixed = (record),                                  \
                           .fixed_B = sizeof(*(record)),                       \
                           __VA_ARGS__})

/* Prepares to write a file in the temporary folder that crocus-perf reads. Its
 * name is the prefix followed by the number. It is created when the first
 * record is written.
 */
void writer_init(struct writer *writer, const char *prefix, uint32_t number);
void writer_close(struct writer *writer);

/* Appends a record to the writer's file. Returns false if it could not be
 * written. spool_session::error then has the errno.
 */
bool writer_append(struct writer *writer, const struct record_parts *parts);

/* Like writer_append(), but to keep the file small, it stores only the
 * differences from the previous record that this function wrote.
 */
bool writer_append_changes(struct writer *writer,
                           const struct record_parts *parts);

/* Like writer_append(), but returns the address of the copy of parts->fixed in
 * the mapped file, or NULL. With "stays_open", the caller may still change that
 * copy.
 */
void *writer_place(struct writer *writer, const struct record_parts *parts,
                   bool stays_open);

/* Encodes a record now, so that writer_append_encoded() can write it later. The
 * caller frees the result, which is NULL if memory runs out.
 */
struct spool_header *record_encode(const struct record_parts *parts);
bool writer_append_encoded(struct writer *writer,
                           const struct spool_header *record);

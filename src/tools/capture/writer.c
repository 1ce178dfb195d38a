/* SPDX-License-Identifier: MIT */

#include "writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "checksum.h"
#include "session.h"

/* Only the end of a file is mapped, and that mapping is called the window. Each
 * new window is as large as the file so far, up to this size. So a busy context
 * makes few system calls, and an idle one uses only SPOOL_CHUNK_B bytes.
 */
#define MAX_WINDOW_B ((size_t)16 * SPOOL_CHUNK_B)

/* The writer prefetches the memory this many bytes past its last record, so
 * that writing the next records does not miss the cache.
 */
#define PREFETCH_B 192

void
writer_init(struct writer *writer, const char *prefix, uint32_t number)
{
   *writer = (struct writer){.session = session_get()};
   snprintf(writer->name, sizeof(writer->name), "%s%u", prefix, number);
}

void
writer_close(struct writer *writer)
{
   if (writer->window && !writer->keeps_windows)
      munmap(writer->window, writer->window_B);
   writer->window = NULL;
   writer->base_B = 0;
}

/* Extends the file by "size_B" bytes, and maps that part. Returns 0 or an
 * errno.
 */
static int
map_window(struct writer *writer, size_t size_B)
{
   if (session_exceeds_size_limit(writer->file_B + size_B))
      return EFBIG;
   const int fd = session_open(writer->name, O_RDWR | O_CREAT);
   if (fd < 0)
      return errno;

   /* With the blocks reserved, a full disk is an error here, not a SIGBUS. */
   int error = posix_fallocate(fd, writer->file_B, size_B);
   char *window = error ? MAP_FAILED
                        : mmap(NULL, size_B, PROT_READ | PROT_WRITE, MAP_SHARED,
                               fd, writer->file_B);
   if (window != MAP_FAILED) {
      /* Populate the pages now, because one system call is cheaper than a fault
       * for each page.
       */
      if (writer->file_B)
         madvise(window, size_B, MADV_POPULATE_WRITE);
      writer->window = window;
      writer->window_B = size_B;
      writer->file_B += size_B;
      writer->used_B = 0;
   } else if (!error) {
      error = errno;
   }
   close(fd);
   return error;
}

static void
move_window(struct writer *writer)
{
   const int saved_errno = errno;
   writer_close(writer);

   const size_t size_B =
      writer->file_B < MAX_WINDOW_B ? writer->file_B : MAX_WINDOW_B;
   if (size_B <= SPOOL_CHUNK_B || map_window(writer, size_B) != 0) {
      const int error = map_window(writer, SPOOL_CHUNK_B);
      if (error)
         writer->session->error = error;
   }
   errno = saved_errno;
}

/* Reserves zeroed space at the end of the file for one record: its header and
 * "body_B" more bytes. Returns NULL after an error.
 */
static struct spool_header *
reserve(struct writer *writer, size_t body_B)
{
   const size_t total_B = sizeof(struct spool_header) + body_B;
   if (writer->session->error || total_B > SPOOL_CHUNK_B)
      return NULL;

   const size_t left_in_chunk_B =
      SPOOL_CHUNK_B - writer->used_B % SPOOL_CHUNK_B;
   if (total_B > left_in_chunk_B)
      writer->used_B += left_in_chunk_B;
   if (!writer->window || writer->used_B == writer->window_B)
      move_window(writer);
   if (!writer->window)
      return NULL;

   writer->used_B += total_B;
   __builtin_prefetch(writer->window + writer->used_B + PREFETCH_B, 1);
   return (struct spool_header *)(writer->window + writer->used_B - total_B);
}

struct layout {
   size_t body_B;
   unsigned text_count;
   size_t text_B[SPOOL_MAX_TEXTS];
};

static struct layout
lay_out(const struct record_parts *parts)
{
   struct layout layout = {.body_B = parts->fixed_B + parts->array_B};
   for (unsigned i = 0; i < SPOOL_MAX_TEXTS && parts->texts[i]; i++) {
      /* Most texts are empty, so avoid calling strnlen() for those. */
      if (parts->texts[i][0])
         layout.text_B[i] = strnlen(parts->texts[i], SPOOL_MAX_TEXT_B - 1);
      layout.body_B += layout.text_B[i] + 1;
      layout.text_count++;
   }
   layout.body_B = (layout.body_B + 7) & ~(size_t)7;
   return layout;
}

/* Copies a record's struct, array and texts to "body". The caller must have
 * zeroed "body", because this does not write the NUL that ends each text.
 */
static void
fill_body(void *body, const struct record_parts *parts,
          const struct layout *layout)
{
   char *next = mempcpy(body, parts->fixed, parts->fixed_B);
   if (parts->array_B)
      next = mempcpy(next, parts->array, parts->array_B);
   for (unsigned i = 0; i < layout->text_count; i++) {
      if (layout->text_B[i])
         memcpy(next, parts->texts[i], layout->text_B[i]);
      next += layout->text_B[i] + 1;
   }
}

static void
fill_header(struct spool_header *header, const struct record_parts *parts,
            const struct layout *layout, enum spool_form form)
{
   header->type = parts->type;
   header->text_count = layout->text_count;
   header->fixed_B = parts->fixed_B;
   header->array_B = parts->array_B;
   header->form = form;
}

/* Completes the record that was just written at "header", by storing its
 * checksum and its size. Until the size is stored, crocus-perf does not see the
 * record when it reads the file.
 */
static void
publish(const struct writer *writer, struct spool_header *header, size_t body_B)
{
   const size_t from_end_B = writer->window + writer->window_B - (char *)header;
   header->checksum =
      record_checksum(header, body_B, writer->file_B - from_end_B);

   /* Store the size last, so that a crash leaves either a whole record or none.
    */
   atomic_store_explicit(&header->size_B, body_B, memory_order_release);
   writer->session->record_count++;
}

void *
writer_place(struct writer *writer, const struct record_parts *parts,
             bool stays_open)
{
   const struct layout layout = lay_out(parts);
   struct spool_header *header = reserve(writer, layout.body_B);
   if (!header)
      return NULL;
   fill_header(header, parts, &layout,
               stays_open ? SPOOL_FORM_OPEN : SPOOL_FORM_PLAIN);
   fill_body(header + 1, parts, &layout);
   publish(writer, header, layout.body_B);
   return header + 1;
}

bool
writer_append(struct writer *writer, const struct record_parts *parts)
{
   return writer_place(writer, parts, false) != NULL;
}

/* Returns the number of the file's chunk (of SPOOL_CHUNK_B bytes) that would
 * hold the last byte after appending "size_B" more bytes.
 */
static uint64_t
chunk_after(const struct writer *writer, size_t size_B)
{
   return (writer->file_B - writer->window_B + writer->used_B + size_B - 1) /
          SPOOL_CHUNK_B;
}

bool
writer_append_changes(struct writer *writer, const struct record_parts *parts)
{
   const struct layout layout = lay_out(parts);
   if (layout.body_B > sizeof(writer->base))
      return writer_append(writer, parts);

   uint64_t body[SPOOL_MAX_BASE_WORDS];
   memset(body, 0, layout.body_B);
   fill_body(body, parts, &layout);

   uint64_t changes[1 + SPOOL_MAX_BASE_WORDS], mask = 0;
   size_t count = 1;
   for (size_t i = 0; i < layout.body_B / sizeof(*body); i++) {
      const bool differs = body[i] != writer->base[i];
      changes[count] = writer->base[i] = body[i];
      count += differs;
      mask |= (uint64_t)differs << i;
   }
   changes[0] = mask;

   /* Store only the differences if the previous record has the same size and is
    * in the same chunk (SPOOL_CHUNK_B bytes of the file). Each chunk thus
    * starts with a whole record, and can be decoded even if the previous chunk
    * is damaged.
    */
   const size_t changes_B = count * sizeof(*changes);
   const bool has_base =
      layout.body_B == writer->base_B &&
      chunk_after(writer, sizeof(struct spool_header) + changes_B) ==
         writer->base_chunk;
   const size_t size_B = has_base ? changes_B : layout.body_B;
   struct spool_header *header = reserve(writer, size_B);
   writer->base_B = header ? layout.body_B : 0;
   if (!header)
      return false;

   writer->base_chunk = chunk_after(writer, 0);
   fill_header(header, parts, &layout,
               has_base ? SPOOL_FORM_CHANGES : SPOOL_FORM_BASE);
   memcpy(header + 1, has_base ? changes : body, size_B);
   publish(writer, header, size_B);
   return true;
}

struct spool_header *
record_encode(const struct record_parts *parts)
{
   const struct layout layout = lay_out(parts);
   struct spool_header *header = calloc(1, sizeof(*header) + layout.body_B);
   if (header) {
      fill_header(header, parts, &layout, SPOOL_FORM_PLAIN);
      fill_body(header + 1, parts, &layout);
      header->size_B = layout.body_B;
   }
   return header;
}

bool
writer_append_encoded(struct writer *writer, const struct spool_header *record)
{
   struct spool_header *header = reserve(writer, record->size_B);
   if (!header)
      return false;

   const size_t skipped_B = sizeof(header->size_B);
   memcpy((char *)header + skipped_B, (const char *)record + skipped_B,
          sizeof(*header) - skipped_B + record->size_B);
   publish(writer, header, record->size_B);
   return true;
}

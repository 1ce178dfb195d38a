/* SPDX-License-Identifier: MIT */

#include "writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[PATH_MAX - 16];
static struct spool_session *session;

/* Before main(), which may clear the environment. */
__attribute__((constructor)) static void
remember_folder(void)
{
   const char *value = getenv(SPOOL_VARIABLE);
   if (value)
      snprintf(folder, sizeof(folder), "%s", value);
}

static void *
map_shared(int fd, size_t size_B, off_t offset_B)
{
   void *map =
      mmap(NULL, size_B, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset_B);
   return map == MAP_FAILED ? NULL : map;
}

static void
map_session(void)
{
   if (!folder[0])
      return;

   char path[PATH_MAX];
   snprintf(path, sizeof(path), "%s/" SPOOL_SESSION_FILE, folder);
   const int fd = open(path, O_RDWR | O_CLOEXEC);
   if (fd < 0)
      return;

   struct stat status;
   if (fstat(fd, &status) == 0)
      session = map_shared(fd, status.st_size, 0);
   close(fd);
}

struct spool_session *
writer_session(void)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;
   pthread_once(&once, map_session);
   return session;
}

void
writer_close(struct writer *writer)
{
   if (writer->chunk)
      munmap(writer->chunk, SPOOL_CHUNK_B);
   writer->chunk = NULL;
}

/* Returns 0 or an errno. */
static int
start_chunk(struct writer *writer)
{
   writer_close(writer);

   char path[PATH_MAX];
   snprintf(path, sizeof(path), "%s/%u", folder, writer->context_number);
   const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
   if (fd < 0)
      return errno;

   /* With the blocks reserved, a full disk is an error here, not a SIGBUS. */
   const off_t offset_B = writer->chunk_count * SPOOL_CHUNK_B;
   int error = posix_fallocate(fd, offset_B, SPOOL_CHUNK_B);
   if (!error && !(writer->chunk = map_shared(fd, SPOOL_CHUNK_B, offset_B)))
      error = errno;
   close(fd);

   writer->chunk_count += !error;
   writer->used_B = 0;
   return error;
}

static size_t
text_length(const char *text)
{
   return strnlen(text, SPOOL_MAX_TEXT_B - 1);
}

void
writer_append(struct writer *writer, enum spool_record_type type,
              const void *fixed, size_t fixed_B, const void *array,
              size_t array_B, const char *const *texts)
{
   if (session->error)
      return;

   size_t size_B = fixed_B + array_B;
   for (const char *const *text = texts; *text; text++)
      size_B += text_length(*text) + 1;
   size_B = (size_B + 7) & ~(size_t)7;

   const size_t total_B = sizeof(struct spool_header) + size_B;
   if (!writer->chunk || writer->used_B + total_B > SPOOL_CHUNK_B) {
      const int error = start_chunk(writer);
      if (error || !writer->chunk) {
         session->error = error;
         return;
      }
   }

   struct spool_header *header = (void *)(writer->chunk + writer->used_B);
   char *next = mempcpy(header + 1, fixed, fixed_B);
   if (array_B)
      next = mempcpy(next, array, array_B);
   for (const char *const *text = texts; *text; text++)
      next = (char *)mempcpy(next, *text, text_length(*text)) + 1;

   /* The size goes last: a crash leaves a whole record or none. */
   header->type = type;
   atomic_store_explicit(&header->size_B, size_B, memory_order_release);
   writer->used_B += total_B;
}

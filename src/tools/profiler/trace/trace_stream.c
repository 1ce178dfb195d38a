/* SPDX-License-Identifier: MIT */

#include "trace_stream.h"

#include <signal.h>
#include <snappy-c.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* apitrace compresses a trace in chunks that each hold this many uncompressed
 * bytes. Only the file's last chunk is shorter.
 */
#define FULL_CHUNK_B (1 << 20)
#define MAX_CHUNK_B  (16 << 20)

static bool
starts_as_snappy(FILE *file)
{
   return file && getc(file) == 'a' && getc(file) == 't';
}

/* For a trace in another compression format, starts `apitrace repack` to
 * convert it to Snappy, and returns the pipe from that process.
 */
static FILE *
start_repacker(const char *path, GPid *child)
{
   char *command[] = {"apitrace",   "repack",      "--snappy",
                      (char *)path, "/dev/stdout", NULL};
   const GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                             G_SPAWN_STDERR_TO_DEV_NULL;
   int output;
   if (!g_spawn_async_with_pipes(NULL, command, NULL, flags, NULL, NULL, child,
                                 NULL, &output, NULL, NULL))
      return NULL;

   FILE *file = fdopen(output, "r");
   if (!file)
      close(output);
   return file;
}

bool
trace_stream_open(struct trace_stream *stream, const char *path)
{
   *stream = (struct trace_stream){
      .file = fopen(path, "re"),
      .packed = g_byte_array_new(),
      .chunk = g_byte_array_new(),
   };
   if (!starts_as_snappy(stream->file)) {
      if (stream->file)
         fclose(stream->file);
      stream->file = start_repacker(path, &stream->repacker);
      stream->has_ended = !starts_as_snappy(stream->file);
   }
   return trace_stream_refill(stream);
}

void
trace_stream_close(struct trace_stream *stream)
{
   if (stream->file)
      fclose(stream->file);
   if (stream->repacker) {
      kill(stream->repacker, SIGKILL);
      waitpid(stream->repacker, NULL, 0);
   }
   g_byte_array_unref(stream->packed);
   g_byte_array_unref(stream->chunk);
}

/* Reads and uncompresses one chunk. A truncated file ends in the middle of a
 * chunk, and apitrace's player still plays as much of it as can be
 * uncompressed. So keep that part too: snappy_uncompress() fails on it, but has
 * written those bytes by then.
 */
static bool
read_chunk(struct trace_stream *stream)
{
   uint32_t stated_B;
   const size_t header_B = fread(&stated_B, 1, sizeof(stated_B), stream->file);
   if (!header_B)
      return false;
   stream->is_truncated = true;
   if (header_B < sizeof(stated_B) || GUINT32_FROM_LE(stated_B) > MAX_CHUNK_B)
      return false;

   GByteArray *packed = stream->packed;
   g_byte_array_set_size(packed, GUINT32_FROM_LE(stated_B));
   const size_t packed_B = fread(packed->data, 1, packed->len, stream->file);
   size_t size_B;
   if (snappy_uncompressed_length((char *)packed->data, packed_B, &size_B) !=
          SNAPPY_OK ||
       size_B > MAX_CHUNK_B)
      return false;

   const bool is_truncated = packed_B < packed->len;
   g_byte_array_set_size(stream->chunk, size_B);
   if (is_truncated && size_B)
      memset(stream->chunk->data, 0xff, size_B);
   const bool is_complete =
      snappy_uncompress((char *)packed->data, packed_B,
                        (char *)stream->chunk->data, &size_B) == SNAPPY_OK;
   stream->is_truncated = !is_complete || size_B == FULL_CHUNK_B;
   return is_complete || is_truncated;
}

bool
trace_stream_refill(struct trace_stream *stream)
{
   while (!stream->has_ended && read_chunk(stream)) {
      if (stream->chunk->len) {
         stream->next = stream->chunk->data;
         stream->end = stream->next + stream->chunk->len;
         return true;
      }
   }
   trace_stream_end(stream);
   return false;
}

void
trace_stream_skip(struct trace_stream *stream, uint64_t size_B)
{
   while (size_B > (size_t)(stream->end - stream->next)) {
      size_B -= stream->end - stream->next;
      if (!trace_stream_refill(stream))
         return;
   }
   stream->next += size_B;
}

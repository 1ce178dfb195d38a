/* SPDX-License-Identifier: MIT */

/*
 * Reads the uncompressed bytes of an apitrace file, which is stored as a series
 * of Snappy-compressed chunks.
 */

#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct trace_stream {
   const uint8_t *next;
   const uint8_t *end;

   /* Set at the end of the file or on damaged data. All further bytes then read
    * as 0.
    */
   bool has_ended;

   /* Whether the trace counts as truncated if the file ends after the latest
    * compressed chunk. That is so if the chunk was damaged, or if it had the
    * full size, because the last chunk of a complete trace is shorter.
    */
   bool is_truncated;

   FILE *file;
   GPid repacker; /* the `apitrace repack` process, or 0 if there is none */
   GByteArray *packed;
   GByteArray *chunk;
};

/* Returns false if the file is not a trace. Call trace_stream_close() in either
 * case.
 */
bool trace_stream_open(struct trace_stream *stream, const char *path);
void trace_stream_close(struct trace_stream *stream);

/* Loads the next chunk that is not empty. Returns false at the end of the file.
 */
bool trace_stream_refill(struct trace_stream *stream);

void trace_stream_skip(struct trace_stream *stream, uint64_t size_B);

/* Stops reading: the stream now behaves as if the file had ended. */
static inline void
trace_stream_end(struct trace_stream *stream)
{
   stream->next = stream->end;
   stream->has_ended = true;
}

static inline uint8_t
trace_stream_byte(struct trace_stream *stream)
{
   return stream->next < stream->end || trace_stream_refill(stream)
             ? *stream->next++
             : 0;
}

/* Reads a variable-length integer. Each byte has seven of its bits, lowest
 * first, and a top bit that is set if more bytes follow.
 */
static inline uint64_t
trace_stream_number(struct trace_stream *stream)
{
   uint64_t number = 0;
   for (unsigned shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = trace_stream_byte(stream);
      number |= (uint64_t)(byte & 0x7f) << shift;
      if (!(byte & 0x80))
         break;
   }
   return number;
}

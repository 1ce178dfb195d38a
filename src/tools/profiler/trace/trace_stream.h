/* SPDX-License-Identifier: MIT */

/* The bytes of an apitrace file, uncompressed. */

#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct trace_stream {
   const uint8_t *next;
   const uint8_t *end;
   bool has_ended; /* or is damaged; every byte then reads as 0 */

   /* The latest chunk cannot be the last of a whole file. */
   bool is_truncated;

   FILE *file;
   GPid repacker; /* 0 if the file is read directly */
   GByteArray *packed;
   GByteArray *chunk;
};

/* False if the file holds no trace. Close the stream either way. */
bool trace_stream_open(struct trace_stream *stream, const char *path);
void trace_stream_close(struct trace_stream *stream);

/* Moves on to the next chunk that has bytes. False at the end. */
bool trace_stream_refill(struct trace_stream *stream);

void trace_stream_skip(struct trace_stream *stream, uint64_t size_B);

/* Gives up on the rest. */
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

/* Seven bits in each byte, the lowest first. The top bit says that more follow.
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

/* SPDX-License-Identifier: MIT */

#include "stream.h"

#include "capture/session.h"

static struct writer writer;

/* The stream's number is in its upper half. 0 until the stream is started. */
static uint64_t next_id;

bool
stream_wants_rows(uint64_t *frame)
{
   const struct spool_session *session = session_get();
   *frame = session->frames_ended;
   return session_wants_frame(session, *frame);
}

void
stream_count_unread(int change)
{
   session_get()->unread_rows += change;
}

void
stream_count_lost(void)
{
   session_get()->lost_rows++;
}

static void
start_stream(void)
{
   const uint32_t number = session_get()->opencl_stream_count++;
   writer_init(&writer, OPENCL_STREAM_PREFIX, number);
   next_id = (uint64_t)number << 32 | 1;
}

uint64_t
stream_new_id(void)
{
   if (!next_id)
      start_stream();
   return next_id++;
}

bool
stream_append(const struct record_parts *parts)
{
   if (!next_id)
      start_stream();
   return writer_append(&writer, parts);
}

void
stream_forget(void)
{
   if (next_id)
      writer_close(&writer);
   next_id = 0;
}

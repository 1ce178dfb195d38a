/* SPDX-License-Identifier: MIT */

#include "stream.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "capture/session.h"

/* A memory-mapped part of the output file. It stays mapped while the writer is
 * appending to it, or while any record in it may still be modified.
 */
struct window {
   char *start;
   size_t size_B;
   size_t users;
};

static struct writer writer;
static struct window *current_window;

/* A struct window describes one memory-mapped part of the output file. This
 * spare one is used if the next write has to map a new part. It is allocated
 * before the write, because the mapping could not be undone if malloc() failed
 * afterwards.
 */
static struct window *next_window;

/* The next id for a device, queue or build. Its upper 32 bits are the number of
 * this process's output file, which makes ids unique across processes. It is 0
 * until that file is started.
 */
static uint64_t next_id;

bool
stream_wants_rows(uint64_t *frame)
{
   const struct spool_session *session = session_get();
   *frame = session->frames_ended;
   return session_wants_frame(session, *frame);
}

void
stream_count_pending(int change)
{
   session_get()->pending_commands += change;
}

void
stream_count_lost(void)
{
   session_get()->lost_rows++;
}

static void
start_stream(void)
{
   const uint32_t number = session_get()->stream_count++;
   writer_init(&writer, OPENCL_STREAM_PREFIX, number);
   writer.keeps_windows = true;
   next_id = (uint64_t)number << 32 | 1;
}

uint64_t
stream_new_id(void)
{
   if (!next_id)
      start_stream();
   return next_id++;
}

static void
window_unref(struct window *window)
{
   if (window && --window->users == 0) {
      munmap(window->start, window->size_B);
      free(window);
   }
}

static void *
place(const struct record_parts *parts, bool stays_open)
{
   if (!next_id)
      start_stream();
   if (!next_window && !(next_window = malloc(sizeof(*next_window))))
      return NULL;

   const char *window_before = writer.window;
   void *fixed = writer_place(&writer, parts, stays_open);
   if (fixed && writer.window != window_before) {
      window_unref(current_window);
      current_window = next_window;
      *current_window = (struct window){writer.window, writer.window_B, 1};
      next_window = NULL;
   }
   return fixed;
}

bool
stream_append(const struct record_parts *parts)
{
   return place(parts, false) != NULL;
}

bool
stream_open_record(const struct record_parts *parts, struct open_record *record)
{
   record->fixed = place(parts, true);
   if (!record->fixed)
      return false;
   record->window = current_window;
   record->window->users++;
   return true;
}

void
stream_close_record(const struct open_record *record)
{
   window_unref(record->window);
}

void
stream_forget(void)
{
   window_unref(current_window);
   current_window = NULL;
   next_id = 0;
}

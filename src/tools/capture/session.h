/* SPDX-License-Identifier: MIT */

/* A layer's view of the session, which all of the program's processes share
 * with the command.
 */

#pragma once

#include <stddef.h>

#include "spool.h"

#define EXPORTED __attribute__((visibility("default")))

/* How C++ registers the destructor of a thread_local; glibc has no header for
 * it. The handler runs when the thread ends or calls exit(), ahead of the
 * handlers with which a driver shuts down.
 */
int __cxa_thread_atexit_impl(void (*handler)(void *), void *data,
                             void *address_in_library);

/* NULL unless crocus-perf started this process. */
struct spool_session *session_get(void);

/* Opens a file of the spool's folder, as open() does. */
int session_open(const char *name, int flags);

/* Growing a file past `ulimit -f` would kill the program with SIGXFSZ. */
bool session_exceeds_size_limit(uint64_t size_B);

bool session_has_file(const char *name);

/* Makes such a file, unless it exists. After a failure it is empty or absent.
 */
void session_write_file(const char *name, const void *bytes, size_t size_B);

/* Maps all of such a file. NULL if there is none, or it is empty. */
void *session_map(const char *name, size_t *size_B);

/* Whether work that starts now, in that frame, is to be measured. */
static inline bool
session_wants_frame(const struct spool_session *session, uint64_t frame)
{
   return session->capture == SPOOL_CAPTURE_ON &&
          frame >= session->options.first_frame &&
          frame <= session->options.last_frame;
}

/* Whether nothing that starts from now on will be. */
static inline bool
session_is_over(const struct spool_session *session)
{
   return session->capture == SPOOL_CAPTURE_OVER ||
          session->frames_ended > session->options.last_frame;
}

/* Gives a frame its one owner, the context that will end it. Returns the
 * lowest number that has none yet, and has not ended.
 */
uint64_t session_take_frame(struct spool_session *session);

/* For --stop, at each end of a frame after the capture. Once all rows have been
 * written, it has the command end the whole program, and does not return.
 */
void session_stop_when_complete(struct spool_session *session);

/* SPDX-License-Identifier: MIT */

/* A layer's view of the session, which all of the program's processes share
 * with the command.
 */

#pragma once

#include <stddef.h>

#include "spool.h"

#define EXPORTED __attribute__((visibility("default")))

/* NULL unless crocus-perf started this process. */
struct spool_session *session_get(void);

/* Opens a file of the spool's folder, as open() does. */
int session_open(const char *name, int flags);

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

/* Has the command end the whole program, and waits for that. */
_Noreturn void session_stop_program(struct spool_session *session);

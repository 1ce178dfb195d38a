/* SPDX-License-Identifier: MIT */

/*
 * A layer is a library that crocus-perf loads into a program to observe its
 * calls to one API. This folder is the capture library, the part of a layer
 * that does not depend on the API. It numbers frames, accounts for each
 * thread's time, queues measurements until the GPU has their results, and
 * writes them to temporary files for crocus-perf (see spool.h). The layers of
 * all APIs link it, so that their profiles mean the same. It runs inside the
 * profiled program, so it must never abort or write to standard output, and it
 * uses no library but libc.
 *
 * This header gives access to the session: a file that all of the program's
 * processes map, to share the options and the run's progress with crocus-perf.
 */

#pragma once

#include <stddef.h>

#include "spool.h"

#define EXPORTED __attribute__((visibility("default")))

/* Registers a handler for the end of the calling thread. glibc provides this
 * function for the destructors of C++ thread_local objects, and declares it in
 * no header. The handler runs when the thread ends or calls exit(). In the case
 * of exit(), it runs before the exit handlers with which a graphics driver
 * shuts down.
 */
int __cxa_thread_atexit_impl(void (*handler)(void *), void *data,
                             void *address_in_library);

/* Returns the memory that this process shares with crocus-perf, or NULL if it
 * does not run under crocus-perf.
 */
struct spool_session *session_get(void);

/* Like open(), for a file in the temporary folder through which the profiled
 * program passes its measurements to crocus-perf.
 */
int session_open(const char *name, int flags);

/* Returns whether a file of that size would exceed `ulimit -f`. Growing a file
 * that far would kill the program with SIGXFSZ.
 */
bool session_exceeds_size_limit(uint64_t size_B);

bool session_has_file(const char *name);

/* Creates a file in crocus-perf's temporary folder, unless it already exists.
 * After a failure, the file is empty or missing.
 */
void session_write_file(const char *name, const void *bytes, size_t size_B);

/* Maps a whole file of crocus-perf's temporary folder. Returns NULL if it is
 * missing or empty.
 */
void *session_map(const char *name, size_t *size_B);

/* Returns whether work that starts now in that frame should be measured. */
static inline bool
session_wants_frame(const struct spool_session *session, uint64_t frame)
{
   return session->capture == SPOOL_CAPTURE_ON &&
          frame >= session->options.first_frame &&
          frame <= session->options.last_frame;
}

/* Returns whether the part of the run that was to be measured is over. */
static inline bool
session_is_over(const struct spool_session *session)
{
   return session->capture == SPOOL_CAPTURE_OVER ||
          session->frames_ended > session->options.last_frame;
}

/* Frames are numbered across all contexts and processes. This reserves and
 * returns the lowest number that is neither reserved nor ended, so that no two
 * swaps end the same frame. Call it once for each frame that the caller will
 * end with a swap: at the frame's start if that is known by then, and otherwise
 * just before the swap.
 */
uint64_t session_take_frame(struct spool_session *session);

/* Implements the option --stop, which ends the program when measuring is over.
 * Call it at the end of each frame once session_is_over() returns true. When
 * all measurements have been written, it asks crocus-perf to end the whole
 * program, and does not return.
 */
void session_stop_when_complete(struct spool_session *session);

/* SPDX-License-Identifier: MIT */

/*
 * Reads a context's last rows before it goes. This is the only place where a
 * live program waits for results. All of a teardown shares one deadline, and
 * what is unread by then is left out and counted.
 */

#pragma once

#include "layers/gl/state/context.h"

struct last_rows {
   struct context *context;
   bool ends_frame; /* else the open frame stays open */

   /* Optional: set by a thread that wants the context. */
   const _Atomic bool *is_wanted;
};

/* For the thread's current context. */
void last_rows_read(const struct last_rows *job);

/* For one that is current nowhere. A thread of our own binds it, so that the
 * program's bindings, which EGL and GLX may be unable to restore, stay as they
 * are.
 */
void last_rows_read_borrowed(const struct last_rows *job);

/* The program goes on drawing, so a later teardown has its own deadline. */
void last_rows_reset_deadline(void);

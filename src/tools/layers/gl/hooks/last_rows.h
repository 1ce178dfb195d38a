/* SPDX-License-Identifier: MIT */

/*
 * Waits for a context's remaining results before the context goes away.
 * Elsewhere, the layer only polls a live program's results. All contexts that
 * are torn down together share one time limit. Rows that are still unread after
 * it are dropped, and counted as lost.
 */

#pragma once

#include "layers/gl/state/context.h"

struct last_rows {
   struct context *context;
   bool ends_frame; /* whether to end the context's current frame first */

   /* Optional. Another thread sets this flag to stop the wait, because it needs
    * the context.
    */
   const _Atomic bool *is_wanted;
};

/* Reads the rows of the calling thread's current context. */
void last_rows_read(const struct last_rows *job);

/* Reads the rows of a context that is not current in any thread. A temporary
 * thread makes it current, because EGL and GLX cannot always restore the
 * calling thread's own context and surfaces afterwards.
 */
void last_rows_read_borrowed(const struct last_rows *job);

/* Call this when the program continues to draw, so that the next teardown gets
 * the full time limit again.
 */
void last_rows_reset_deadline(void);

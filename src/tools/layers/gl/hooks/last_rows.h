/* SPDX-License-Identifier: MIT */

/*
 * Waits for the GPU to deliver a context's outstanding measurements ("rows")
 * before the context goes away. While the program is drawing, the layer only
 * polls for them. All contexts that are torn down together share one time
 * limit. Measurements that are still unread after that limit are dropped, and
 * counted as lost.
 */

#pragma once

#include "layers/gl/state/context.h"

struct last_rows {
   struct context *context;
   bool ends_frame; /* whether to end the context's current frame first */

   /* If this is not NULL, it points to a flag that another thread sets when it
    * needs to use the GL context. The wait for the context's remaining query
    * results then ends early.
    */
   const _Atomic bool *is_wanted;
};

/* Waits for and writes the outstanding measurements of job->context, which must
 * be current in the calling thread.
 */
void last_rows_read(const struct last_rows *job);

/* Waits for and writes the outstanding measurements of job->context, which must
 * not be current in any thread. A temporary thread makes it current, because
 * EGL and GLX cannot always restore the calling thread's own context and
 * surfaces afterwards.
 */
void last_rows_read_borrowed(const struct last_rows *job);

/* The layer limits the total time that it waits for the remaining query results
 * of contexts that are being destroyed. Call this when the program has
 * completed another frame, to make that whole time available again.
 */
void last_rows_reset_deadline(void);

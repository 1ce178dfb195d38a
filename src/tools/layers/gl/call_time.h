/* SPDX-License-Identifier: MIT */

/* Charges the thread's time in the program's GL calls to what it went on. */

#pragma once

#include "capture/thread_time.h"
#include "culprits.h"

/* These end the lap before a draw, and that of the draw. They return the time.
 */
uint64_t call_time_begin_work(void);
uint64_t call_time_end_work(struct context *context);

/* Around a call that is not a draw. The second returns the call's time. Both do
 * nothing without a context.
 */
void call_time_begin(enum spool_activity activity);
uint64_t call_time_end(const struct timed_call *call);

/* Ends the lap of a flush. Where the GPU's work was done in it, that is told
 * apart from the activity given.
 */
void call_time_end_flush(const struct context *context,
                         enum spool_activity activity);

/* Mesa holds back the vertices of glBegin() and glEnd(), and a timestamp does
 * not release them. This does.
 */
static inline void
call_time_release_vertices(const struct context *context)
{
   if (context->gl.has_lists && context->gl.has_queries &&
       context->gl.is_mesa && !context->is_lost)
      context->gl.DeleteQueries(0, NULL);
}

static inline void
call_time_end_scope(const struct timed_call *call)
{
   call_time_end(call);
}

/* For a window system's call that waits for the GPU. */
#define WAIT_HOOK(type, function, ...) WAIT_HOOK_(type, function, __VA_ARGS__)
#define WAIT_HOOK_(type, function, parameters, arguments)                      \
   HOOK(type, function, parameters, arguments)                                 \
   {                                                                           \
      call_time_begin(SPOOL_IN_WAIT);                                          \
      __attribute__((cleanup(call_time_end_scope), unused))                    \
      const struct timed_call call = {.name = #function,                       \
                                      .activity = SPOOL_IN_WAIT,               \
                                      .number = SPOOL_NO_CALL_NUMBER};         \
      return FORWARD(function, arguments);                                     \
   }

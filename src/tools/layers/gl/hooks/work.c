/* SPDX-License-Identifier: MIT */

/*
 * Hooks for the calls that give the GPU work, and for glFlush() and glFinish().
 */

#include "layers/gl/state/call_time.h"
#include "layers/gl/state/experiments.h"
#include "layers/gl/state/rows.h"
#include "layers/gl/state/work_tracker.h"
#include "numbers.h"
#include "registry.h"

struct work_scope {
   struct context *context; /* NULL if the call is not tracked */
   const struct work *work;
   bool is_plain;
};

static inline __attribute__((always_inline)) void
end_work(const struct work_scope *scope)
{
   if (scope->is_plain)
      work_tracker_end_plain(scope->context, scope->work);
   else if (scope->context)
      work_tracker_end(scope->context);
}

#define WORK_HOOK(type, function, parameters, arguments, ...)                  \
   HOOK(type, function, parameters, arguments)                                 \
   {                                                                           \
      const uint64_t call_number = WORK_NUMBER(function);                      \
      const struct work work = {                                               \
         .call = #function, .call_number = call_number, __VA_ARGS__};          \
      const enum work_kind kind = work.kind;                                   \
      struct context *const context = context_if_idle();                       \
      __attribute__((cleanup(end_work))) const struct work_scope scope = {     \
         context, &work, context && work_tracker_start_plain(context, kind)};  \
      if (context && !scope.is_plain) {                                        \
         work_tracker_prepare(context, &work);                                 \
         while (context->experiment && experiment_next_trial(context))         \
            SUCCESSOR(function, ROUTE_LOOKUP) arguments;                       \
         work_tracker_start(context);                                          \
      }                                                                        \
      return FORWARD(function, arguments);                                     \
   }

#include "work_calls.inc"

HOOK(void, glFinish, (void), ())
{
   const struct swap swap =
      frame_tracker_before_swap(SPOOL_END_FINISH, 0, SPOOL_NO_CALL_NUMBER);
   if (swap.context) {
      REAL(glFinish)();
      registry_after_swap(&swap);
   } else {
      call_time_begin(SPOOL_IN_WAIT);
      REAL(glFinish)();
      call_time_end(&(struct timed_call){.name = "glFinish",
                                         .activity = SPOOL_IN_WAIT,
                                         .number = SPOOL_NO_CALL_NUMBER});
   }

   if (current_context) {
      rows_collect(current_context, 0);
      thread_time_leave_profiler();
   }
}

HOOK(void, glFlush, (void), ())
{
   const struct swap swap =
      frame_tracker_before_swap(SPOOL_END_FLUSH, 0, SPOOL_NO_CALL_NUMBER);
   if (swap.context || !current_context) {
      REAL(glFlush)();
      registry_after_swap(&swap);
      return;
   }

   call_time_begin(SPOOL_IN_DRAW);
   REAL(glFlush)();
   call_time_end_flush(current_context, SPOOL_IN_DRAW);
}

/* A program that renders off screen calls this to show debuggers where its
 * frames end. It is treated like a swap.
 */
HOOK(void, glFrameTerminatorGREMEDY, (void), ())
{
   const struct swap swap =
      frame_tracker_before_swap(SPOOL_END_SWAP, 0, SPOOL_NO_CALL_NUMBER);
   REAL(glFrameTerminatorGREMEDY)();
   registry_after_swap(&swap);
}

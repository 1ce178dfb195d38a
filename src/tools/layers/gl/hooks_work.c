/* SPDX-License-Identifier: MIT */

/* The calls that give the GPU work, and those that may end a frame. */

#include "recorder.h"
#include "registry.h"
#include "samples.h"

static struct context *
enter(const struct work *work)
{
   struct context *context = context_if_idle();
   if (context) {
      recorder_before_work(context, work);
      context->in_call = true;
   }
   return context;
}

static void
leave(struct context *context)
{
   if (context) {
      context->in_call = false;
      recorder_after_work(context);
   }
}

#define WORK_HOOK(function, parameters, arguments, ...)                        \
   HOOK(void, function, parameters)                                            \
   {                                                                           \
      struct context *context =                                                \
         enter(&(struct work){.call = #function, __VA_ARGS__});                \
      FORWARD(function, arguments);                                            \
      leave(context);                                                          \
   }

#include "work_calls.inc"

/* No query may start or end between these two, so they are one draw. */
HOOK(void, glBegin, (GLenum mode))
{
   struct context *context = context_if_idle();
   if (context) {
      recorder_before_work(context, &(struct work){
                                       .call = "glBegin",
                                       .kind = WORK_HIDDEN_VERTICES,
                                    });
      context->in_primitive = true;
   }
   REAL(glBegin)(mode);
}

HOOK(void, glEnd, (void))
{
   REAL(glEnd)();
   struct context *context = current_context;
   if (context && context->in_primitive) {
      context->in_primitive = false;
      recorder_after_work(context);
   }
}

/* Our queries must stay out of display lists. One that is executed while it is
 * compiled is one draw.
 */
HOOK(void, glNewList, (GLuint list, GLenum mode))
{
   struct context *context = context_if_idle();
   if (context && list &&
       (mode == GL_COMPILE || mode == GL_COMPILE_AND_EXECUTE)) {
      if (mode == GL_COMPILE_AND_EXECUTE)
         recorder_before_work(context, &(struct work){
                                          .call = "glNewList",
                                          .kind = WORK_HIDDEN_VERTICES,
                                       });
      context->in_list = mode;
   }
   REAL(glNewList)(list, mode);
}

HOOK(void, glEndList, (void))
{
   REAL(glEndList)();
   struct context *context = current_context;
   if (!context)
      return;

   const GLenum mode = context->in_list;
   context->in_list = 0;
   if (mode == GL_COMPILE_AND_EXECUTE)
      recorder_after_work(context);
}

HOOK(void, glFinish, (void))
{
   const struct swap swap = registry_before_swap(SPOOL_END_FINISH);
   REAL(glFinish)();
   registry_after_swap(swap);

   struct context *context = context_if_idle();
   if (context)
      samples_collect(context, 0);
}

HOOK(void, glFlush, (void))
{
   const struct swap swap = registry_before_swap(SPOOL_END_FLUSH);
   REAL(glFlush)();
   registry_after_swap(swap);
}

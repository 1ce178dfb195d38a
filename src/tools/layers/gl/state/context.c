/* SPDX-License-Identifier: MIT */

#include "context.h"

_Thread_local struct context *current_context;

GLenum
context_hold_error(struct context *context)
{
   /* GL allows a driver to have several error flags. Clear them all, but save
    * only the first error, which is also all that Mesa keeps.
    */
   const GLenum error = context->gl.GetError();
   for (unsigned i = 0; error && i < 8 && context->gl.GetError(); i++)
      continue;

   if (!context->held_error)
      context->held_error = error;
   return error;
}

struct error_trap
context_begin_error_trap(struct context *context)
{
   const struct gl_api *gl = &context->gl;
   context_hold_error(context);

   const struct error_trap trap = {gl->has_debug &&
                                   gl->IsEnabled(GL_DEBUG_OUTPUT)};
   if (trap.had_debug_output)
      gl->Disable(GL_DEBUG_OUTPUT);
   return trap;
}

bool
context_end_error_trap(struct context *context, struct error_trap trap)
{
   const GLenum programs_error = context->held_error;
   const GLenum our_error = context_hold_error(context);
   context->held_error = programs_error;

   if (trap.had_debug_output)
      context->gl.Enable(GL_DEBUG_OUTPUT);
   return our_error == GL_NO_ERROR;
}

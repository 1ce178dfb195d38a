/* SPDX-License-Identifier: MIT */

/*
 * Hooks for immediate mode and display lists. The layer cannot begin or end a
 * query between glBegin() and glEnd(), nor between glNewList() and glEndList(),
 * where it would be compiled into the program's list. So everything from the
 * opening call until neither pair is open is measured as one draw.
 */

#include "layers/gl/state/display_lists.h"
#include "layers/gl/state/work_tracker.h"
#include "intercept.h"
#include "numbers.h"

static struct context *
context_with_lists(void)
{
   struct context *context = current_context;
   return context && context->gl.has_lists && !context->is_lost ? context
                                                                : NULL;
}

static void
begin_draw(struct context *context, const char *call, uint64_t call_number)
{
   if (!context || !context_is_idle(context))
      return;
   work_tracker_prepare(context, &(struct work){.call = call,
                                                .kind = WORK_IMMEDIATE,
                                                .call_number = call_number});
   work_tracker_start(context);
}

/* Stops measuring the current draw, unless GL is still between glBegin() and
 * glEnd(), or is compiling a display list.
 */
static void
end_draw_if_idle(struct context *context)
{
   if (!context || context->in_primitive)
      return;

   /* The program has called glNewList() or glEndList() since the last check
    * (list_may_be_closed). GL may have rejected either call, so ask GL whether
    * a display list is really being compiled.
    */
   if (context->open_list && context->list_may_be_closed) {
      context->list_may_be_closed = false;
      if (!gl_integer(&context->gl, GL_LIST_INDEX))
         display_lists_close(context);
   }
   if (context->current.is_open && !context->open_list)
      work_tracker_end(context);
}

static void
note_event(struct context *context, enum list_event_type type, GLuint name)
{
   if (context)
      display_lists_happen(context,
                           (struct list_event){.type = type, .name = name});
}

HOOK(void, glBegin, (GLenum mode), (mode))
{
   const uint64_t number = WORK_NUMBER(glBegin);
   struct context *context = mode <= GL_PATCHES ? context_with_lists() : NULL;
   begin_draw(context, "glBegin", number);
   note_event(context, LIST_BEGINS_PRIMITIVE, 0);
   REAL(glBegin)(mode);
}

HOOK(void, glEnd, (void), ())
{
   struct context *context = context_with_lists();
   note_event(context, LIST_ENDS_PRIMITIVE, 0);
   REAL(glEnd)();
   end_draw_if_idle(context);
}

HOOK(void, glCallList, (GLuint list), (list))
{
   struct context *context = context_with_lists();
   begin_draw(context, "glCallList", WORK_NUMBER(glCallList));
   note_event(context, LIST_CALLS, list);
   REAL(glCallList)(list);
   end_draw_if_idle(context);
}

/* Reads element "index" of the array passed to glCallLists(). Returns false if
 * "type" is invalid.
 */
static bool
list_offset(GLenum type, const void *lists, GLsizei index, GLuint *offset)
{
   switch (type) {
   case GL_BYTE:
      *offset = (GLuint)((const GLbyte *)lists)[index];
      return true;
   case GL_UNSIGNED_BYTE:
      *offset = ((const GLubyte *)lists)[index];
      return true;
   case GL_SHORT:
      *offset = ((const GLshort *)lists)[index];
      return true;
   case GL_UNSIGNED_SHORT:
      *offset = ((const GLushort *)lists)[index];
      return true;
   case GL_INT:
   case GL_UNSIGNED_INT:
      *offset = ((const GLuint *)lists)[index];
      return true;
   case GL_FLOAT:
      *offset = (GLint)((const GLfloat *)lists)[index];
      return true;
   case GL_2_BYTES:
   case GL_3_BYTES:
   case GL_4_BYTES: {
      const size_t size_B = 2 + type - GL_2_BYTES;
      *offset = 0;
      for (size_t i = 0; i < size_B; i++)
         *offset = *offset << 8 | ((const GLubyte *)lists)[index * size_B + i];
      return true;
   }
   default:
      return false;
   }
}

HOOK(void, glCallLists, (GLsizei count, GLenum type, const void *lists),
     (count, type, lists))
{
   struct context *context = context_with_lists();
   begin_draw(context, "glCallLists", WORK_NUMBER(glCallLists));

   GLuint offset;
   for (GLsizei i = 0;
        lists && i < count && list_offset(type, lists, i, &offset); i++)
      note_event(context, LIST_CALLS_OFFSET, offset);
   REAL(glCallLists)(count, type, lists);
   end_draw_if_idle(context);
}

HOOK(void, glListBase, (GLuint base), (base))
{
   note_event(context_with_lists(), LIST_SETS_BASE, base);
   REAL(glListBase)(base);
}

/* With GL_COMPILE_AND_EXECUTE, everything up to glEndList() is measured as one
 * draw, because any query that the layer issued in between would be compiled
 * into the list.
 */
HOOK(void, glNewList, (GLuint list, GLenum mode), (list, mode))
{
   const uint64_t number = WORK_NUMBER(glNewList);
   struct context *context = context_with_lists();
   const bool executes = mode == GL_COMPILE_AND_EXECUTE;
   if (context && context_is_idle(context) && list &&
       (executes || mode == GL_COMPILE)) {
      begin_draw(executes ? context : NULL, "glNewList", number);
      display_lists_open(context, list, executes);
      context->list_may_be_closed = true;
   }
   REAL(glNewList)(list, mode);
   end_draw_if_idle(context);
}

HOOK(void, glEndList, (void), ())
{
   struct context *context = context_with_lists();
   REAL(glEndList)();
   if (context)
      context->list_may_be_closed = true;
   end_draw_if_idle(context);
}

HOOK(void, glDeleteLists, (GLuint first, GLsizei count), (first, count))
{
   struct context *context = context_with_lists();
   if (context && !context->in_primitive)
      display_lists_delete(context, first, count);
   REAL(glDeleteLists)(first, count);
}

/* The layer calls glGetError() for its own purposes, which clears the error, so
 * it saves any error of the program's. This hook returns that saved error
 * first. It also detects a glBegin() that GL rejected: between glBegin() and
 * glEnd(), glGetError() returns 0, so an error means that no primitive is open.
 */
HOOK(GLenum, glGetError, (void), ())
{
   const GLenum error = REAL(glGetError)();
   struct context *context = current_context;
   if (!context)
      return error;

   if (error && context->in_primitive) {
      context->in_primitive = false;
      end_draw_if_idle(context);
   }
   return context->in_primitive ? error : context_release_error(context, error);
}

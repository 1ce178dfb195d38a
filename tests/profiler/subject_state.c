/* SPDX-License-Identifier: MIT */

/* Scenarios that print what they see of GL, which a profiler must not change.
 */

#include <stdio.h>

#include "subject.h"

static GLuint
result_of(GLuint query)
{
   GLuint value = 0;
   glGetQueryObjectuiv(query, GL_QUERY_RESULT, &value);
   return value;
}

static void
show_current_query(void)
{
   GLint current = -1;
   glGetQueryiv(GL_VERTICES_SUBMITTED, GL_CURRENT_QUERY, &current);
   printf("current query %d, error %#x\n", current, glGetError());
}

static void
use_query_buffer(const struct window *window)
{
   GLuint buffer, content = 7;
   GLint bound;
   glGenBuffers(1, &buffer);
   glBindBuffer(GL_QUERY_BUFFER, buffer);
   glBufferData(GL_QUERY_BUFFER, sizeof(content), &content, GL_DYNAMIC_READ);
   draw(12);
   swap(window);
   glFinish();
   glGetIntegerv(GL_QUERY_BUFFER_BINDING, &bound);
   glGetBufferSubData(GL_QUERY_BUFFER, 0, sizeof(content), &content);
   printf("query buffer bound %d, holds %u, error %#x\n",
          bound == (GLint)buffer, content, glGetError());
   glBindBuffer(GL_QUERY_BUFFER, 0);
}

/* Frames of 3, 6 + 9, 12 and 15 vertices. The draw of 9 is in its own queries.
 */
void
own_queries(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);

   /* An error waits through a draw and a swap. */
   glEnable(GL_TRIANGLES);
   draw(3);
   swap(&window);
   printf("error %#x\n", glGetError());

   /* Names of its own choice, as a compatibility context allows. */
   draw(6);
   show_current_query();
   printf("is query %d\n", glIsQuery(1));
   glBeginQuery(GL_VERTICES_SUBMITTED, 1);
   glBeginQuery(GL_TIME_ELAPSED, 2);
   glBeginQuery(GL_PRIMITIVES_GENERATED, 3);
   draw(9);
   show_current_query();
   glEndQuery(GL_PRIMITIVES_GENERATED);
   glEndQuery(GL_TIME_ELAPSED);
   glEndQuery(GL_VERTICES_SUBMITTED);
   swap(&window);
   printf("vertices %u, timed %d, primitives %u, error %#x\n", result_of(1),
          result_of(2) > 0, result_of(3), glGetError());

   use_query_buffer(&window);

   draw(15);
   glEndQuery(GL_PRIMITIVES_SUBMITTED);
   printf("a stray end gives %#x\n", glGetError());
   swap(&window);
}

static void
print_message(GLenum source, GLenum type, GLuint id, GLenum severity,
              GLsizei length, const GLchar *message, const void *data)
{
   printf("%s: source %#x, type %#x\n", (const char *)data, source, type);
}

static void
link_and_show(void)
{
   use_program(NULL, "color.x = gl_FragCoord.x;");
   glLinkProgram(12345);

   void *callback;
   GLint depth, logged;
   glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
   glGetIntegerv(GL_DEBUG_GROUP_STACK_DEPTH, &depth);
   glGetIntegerv(GL_DEBUG_LOGGED_MESSAGES, &logged);
   printf("output %d, synchronous %d, callback %d, depth %d, logged %d, "
          "error %#x\n",
          glIsEnabled(GL_DEBUG_OUTPUT),
          glIsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS),
          callback == (void *)print_message, depth, logged, glGetError());
}

/* Links with debug output off, to the log, to a callback, and filtered. */
void
debug_output(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   link_and_show();
   glEnable(GL_DEBUG_OUTPUT);
   link_and_show();
   glDebugMessageCallback(print_message, "message");
   link_and_show();
   glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
   glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE,
                         GL_DEBUG_SEVERITY_NOTIFICATION, 0, NULL, GL_FALSE);
   link_and_show();
   draw(3);
   swap(&window);
}

/* SPDX-License-Identifier: MIT */

/*
 * Debug groups, and what the driver says of each shader.
 *
 * The driver speaks through the one debug callback, which is the program's. We
 * borrow it for the length of a link, inside a debug group of our own, whose
 * end restores the program's message filters.
 */

#include <stdlib.h>
#include <string.h>

#include "recorder.h"

struct capture {
   struct context *context;
   GLboolean was_enabled;
   GLboolean was_synchronous;
   GLDEBUGPROC callback;
   void *user_data;

   char messages[16 * SPOOL_MAX_TEXT_B]; /* one string after another */
   _Atomic size_t used_B;
};

static void
on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
           GLsizei length, const GLchar *message, const void *data)
{
   struct capture *capture = (struct capture *)data;
   if (type == GL_DEBUG_TYPE_PUSH_GROUP || type == GL_DEBUG_TYPE_POP_GROUP)
      return;

   if (source == GL_DEBUG_SOURCE_SHADER_COMPILER &&
       type == GL_DEBUG_TYPE_OTHER &&
       severity == GL_DEBUG_SEVERITY_NOTIFICATION) {
      const size_t size_B = strlen(message) + 1;
      size_t at = capture->used_B;
      if (at + size_B <= sizeof(capture->messages) &&
          atomic_compare_exchange_strong(&capture->used_B, &at, at + size_B))
         memcpy(capture->messages + at, message, size_B);

      /* The program might not have had this message without us. */
      if (capture->was_synchronous ||
          capture->context->program_filters_messages)
         return;
   }

   if (capture->was_enabled && capture->callback)
      capture->callback(source, type, id, severity, length, message,
                        capture->user_data);
}

static void
set_enabled(const struct gl_api *gl, GLenum what, bool enabled)
{
   (enabled ? gl->Enable : gl->Disable)(what);
}

static struct capture *
begin_capture(void)
{
   struct context *context = context_if_idle();
   if (!context || !context->gl.has_debug || context->gl.is_llvmpipe)
      return NULL;

   /* Not on the stack: a driver's thread may still be in our callback after the
    * link has returned.
    */
   if (!context->capture)
      context->capture = malloc(sizeof(*context->capture));
   struct capture *capture = context->capture;
   if (!capture)
      return NULL;

   const struct gl_api *gl = &context->gl;
   capture->context = context;
   capture->used_B = 0;
   capture->was_enabled = gl->IsEnabled(GL_DEBUG_OUTPUT);
   capture->was_synchronous = gl->IsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS);
   gl->GetPointerv(GL_DEBUG_CALLBACK_FUNCTION, (void **)&capture->callback);
   gl->GetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &capture->user_data);

   /* A message that we took could not be put back into the message log. */
   const bool may_read_log = capture->was_enabled && !capture->callback &&
                             !context->session->options.is_replay;
   if (may_read_log || gl_integer(gl, GL_DEBUG_GROUP_STACK_DEPTH) >=
                          gl_integer(gl, GL_MAX_DEBUG_GROUP_STACK_DEPTH))
      return NULL;

   context->in_call = true;
   gl->DebugMessageCallback(on_message, capture);
   gl->PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, "crocus-perf");
   gl->DebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_OTHER,
                           GL_DEBUG_SEVERITY_NOTIFICATION, 0, NULL, GL_TRUE);
   /* Mesa's threaded context drops the messages of a synchronous callback. */
   gl->Disable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
   gl->Enable(GL_DEBUG_OUTPUT);
   return capture;
}

static void
end_capture(struct capture *capture, GLuint program)
{
   if (!capture)
      return;

   struct context *context = capture->context;
   const struct gl_api *gl = &context->gl;
   gl->PopDebugGroup();
   set_enabled(gl, GL_DEBUG_OUTPUT_SYNCHRONOUS, capture->was_synchronous);
   set_enabled(gl, GL_DEBUG_OUTPUT, capture->was_enabled);
   gl->DebugMessageCallback(capture->callback, capture->user_data);
   context->in_call = false;

   const struct spool_shader record = {.program = program,
                                       .link = context->link_count++};
   for (const char *message = capture->messages;
        message < capture->messages + capture->used_B;
        message += strlen(message) + 1)
      writer_append(&context->writer,
                    &(struct record_parts){SPOOL_SHADER, &record,
                                           sizeof(record), .texts = {message}});
}

#define LINK_HOOK(function, parameters, arguments)                             \
   HOOK(void, function, parameters)                                            \
   {                                                                           \
      struct capture *capture = begin_capture();                               \
      FORWARD(function, arguments);                                            \
      end_capture(capture, program);                                           \
   }

#define CREATE_HOOK(function)                                                  \
   HOOK(GLuint, function,                                                      \
        (GLenum stage, GLsizei count, const GLchar *const *sources))           \
   {                                                                           \
      struct capture *capture = begin_capture();                               \
      const GLuint program = REAL(function)(stage, count, sources);            \
      end_capture(capture, program);                                           \
      return program;                                                          \
   }

#define CONTROL_HOOK(function)                                                 \
   HOOK(void, function,                                                        \
        (GLenum source, GLenum type, GLenum severity, GLsizei count,           \
         const GLuint *ids, GLboolean enabled))                                \
   {                                                                           \
      if (current_context && !enabled)                                         \
         current_context->program_filters_messages = true;                     \
      REAL(function)(source, type, severity, count, ids, enabled);             \
   }

#define PUSH_HOOK(function, parameters, arguments, is_terminated)              \
   HOOK(void, function, parameters)                                            \
   {                                                                           \
      FORWARD(function, arguments);                                            \
      if (current_context && name)                                             \
         recorder_push_group(current_context, name,                            \
                             (is_terminated) ? strlen(name) : (size_t)length); \
   }

#define POP_HOOK(function)                                                     \
   HOOK(void, function, (void))                                                \
   {                                                                           \
      REAL(function)();                                                        \
      if (current_context)                                                     \
         recorder_pop_group(current_context);                                  \
   }

/* clang-format off */
LINK_HOOK(glLinkProgram, (GLuint program), (program))
LINK_HOOK(glLinkProgramARB, (GLuint program), (program))
LINK_HOOK(glProgramBinary, (GLuint program, GLenum format, const void *binary, GLsizei size_B), (program, format, binary, size_B))
LINK_HOOK(glProgramBinaryOES, (GLuint program, GLenum format, const void *binary, GLsizei size_B), (program, format, binary, size_B))
CREATE_HOOK(glCreateShaderProgramv)
CREATE_HOOK(glCreateShaderProgramvEXT)
CONTROL_HOOK(glDebugMessageControl)
CONTROL_HOOK(glDebugMessageControlARB)
CONTROL_HOOK(glDebugMessageControlKHR)
PUSH_HOOK(glPushDebugGroup, (GLenum source, GLuint id, GLsizei length, const GLchar *name), (source, id, length, name), length < 0)
PUSH_HOOK(glPushDebugGroupKHR, (GLenum source, GLuint id, GLsizei length, const GLchar *name), (source, id, length, name), length < 0)
PUSH_HOOK(glPushGroupMarkerEXT, (GLsizei length, const GLchar *name), (length, name), length <= 0)
POP_HOOK(glPopDebugGroup)
POP_HOOK(glPopDebugGroupKHR)
POP_HOOK(glPopGroupMarkerEXT)
/* clang-format on */

/* SPDX-License-Identifier: MIT */

#include "compiler_messages.h"

#include "objects.h"

struct compiler_messages {
   struct context *context;
   GLboolean was_enabled;
   GLboolean was_synchronous;
   GLDEBUGPROC callback;
   void *user_data;

   /* The compiler's debug messages from the latest link, stored one after
    * another as NUL-terminated strings.
    */
   char messages[16 * SPOOL_MAX_TEXT_B];

   _Atomic size_t used_B;
};

static void
on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
           GLsizei length, const GLchar *message, const void *data)
{
   struct compiler_messages *state = (struct compiler_messages *)data;
   if (type == GL_DEBUG_TYPE_PUSH_GROUP || type == GL_DEBUG_TYPE_POP_GROUP)
      return;

   if (source == GL_DEBUG_SOURCE_SHADER_COMPILER &&
       type == GL_DEBUG_TYPE_OTHER &&
       severity == GL_DEBUG_SEVERITY_NOTIFICATION) {
      const size_t size_B = strlen(message) + 1;
      size_t at = state->used_B;
      if (at + size_B <= sizeof(state->messages) &&
          atomic_compare_exchange_strong(&state->used_B, &at, at + size_B))
         memcpy(state->messages + at, message, size_B);

      /* Do not pass this message on to the program's callback if the program
       * might not have received it without the layer. The layer has turned
       * synchronous output off and has enabled messages of this type, and
       * either change can produce extra messages.
       */
      if (state->was_synchronous || state->context->program_filters_messages)
         return;
   }

   if (state->was_enabled && state->callback)
      state->callback(source, type, id, severity, length, message,
                      state->user_data);
}

bool
compiler_messages_begin(struct context *context)
{
   if (!context->gl.has_debug || context->gl.is_llvmpipe)
      return false;

   /* This state cannot be on the stack, because a driver thread may still be
    * inside our callback after the link has returned.
    */
   if (!context->compiler_messages)
      context->compiler_messages = malloc(sizeof(*context->compiler_messages));
   struct compiler_messages *state = context->compiler_messages;
   if (!state)
      return false;

   const struct gl_api *gl = &context->gl;
   state->context = context;
   state->used_B = 0;
   state->was_enabled = gl->IsEnabled(GL_DEBUG_OUTPUT);
   state->was_synchronous = gl->IsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS);
   gl->GetPointerv(GL_DEBUG_CALLBACK_FUNCTION, (void **)&state->callback);
   gl->GetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &state->user_data);

   /* Give up if the program may be reading messages with
    * glGetDebugMessageLog(), because messages that go to our callback bypass
    * that log and cannot be put back. Also give up if there is no room to push
    * a debug group.
    */
   const bool may_read_log = state->was_enabled && !state->callback &&
                             !context->session->options.is_replay;
   if (may_read_log || gl_integer(gl, GL_DEBUG_GROUP_STACK_DEPTH) >=
                          gl_integer(gl, GL_MAX_DEBUG_GROUP_STACK_DEPTH))
      return false;

   gl->DebugMessageCallback(on_message, state);
   gl->PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, "crocus-perf");
   gl->DebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_OTHER,
                           GL_DEBUG_SEVERITY_NOTIFICATION, 0, NULL, GL_TRUE);
   /* Use asynchronous output, because Mesa's threaded context drops these
    * messages if the callback is synchronous.
    */
   gl->Disable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
   gl->Enable(GL_DEBUG_OUTPUT);
   return true;
}

void
compiler_messages_end(struct context *context)
{
   const struct compiler_messages *state = context->compiler_messages;
   const struct gl_api *gl = &context->gl;
   gl->PopDebugGroup();
   gl_set_enabled(gl, GL_DEBUG_OUTPUT_SYNCHRONOUS, state->was_synchronous);
   gl_set_enabled(gl, GL_DEBUG_OUTPUT, state->was_enabled);
   gl->DebugMessageCallback(state->callback, state->user_data);
}

void
compiler_messages_write(struct context *context, GLuint program, uint64_t key)
{
   const struct compiler_messages *state = context->compiler_messages;
   const struct spool_shader record = {
      .program = objects_shown_name(context, GL_PROGRAM, program),
      .link = context->link_count++,
      .program_key = key,
   };
   for (const char *message = state->messages;
        message < state->messages + state->used_B;
        message += strlen(message) + 1)
      writer_append(&context->rows.writer,
                    RECORD(SPOOL_SHADER, &record, .texts = {message}));
}

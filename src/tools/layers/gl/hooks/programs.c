/* SPDX-License-Identifier: MIT */

/*
 * Hooks that time the compiling and linking of shaders, and record the sources
 * of each shader program.
 */

#include "layers/gl/state/call_time.h"
#include "layers/gl/state/compiler_messages.h"
#include "layers/gl/state/draw_state.h"
#include "capture/hash.h"
#include "layers/gl/state/objects.h"
#include "layers/gl/state/program_binaries.h"
#include "intercept.h"
#include "numbers.h"

struct link {
   struct timed_call call;
   struct context *context; /* NULL if the layer may not call GL now */
   bool saves_binary;
   bool collects_messages;
   bool has_drawn; /* the shader program has drawn since its previous link */
};

/* Call this before a shader program is linked again. It records whether the
 * current shaders can write to memory, in which case crocus-perf's --explain
 * option must not repeat their draws. This is the last chance to ask GL about
 * these shaders, yet they stay in use if the new link fails, or in another
 * context that has them bound.
 */
static void
prepare_relink(struct link *link, GLuint program)
{
   struct context *context = link->context;
   const struct executable old = objects_executable(context, program);
   link->has_drawn = old.has_drawn;
   if (!old.key || !context->session->options.explains)
      return;

   const struct error_trap trap = context_begin_error_trap(context);
   if (draw_state_program_writes(&context->gl, program))
      objects_note_writes(context, program);
   context_end_error_trap(context, trap);
}

/* Starts timing a GL call that links a shader program, and prepares to collect
 * the compiler's statistics. "name" is the GL function's name, and "number" is
 * the call's number in a replayed trace. "program" is 0 if the call creates the
 * shader program itself.
 */
static struct link
begin_link(const char *name, uint64_t number, GLuint program)
{
   struct link link = {
      .call = {.name = name, .activity = SPOOL_IN_COMPILE, .number = number},
      .context = context_if_idle(),
   };
   call_time_begin(SPOOL_IN_COMPILE);
   if (link.context && program)
      prepare_relink(&link, program);
   link.saves_binary = link.context && program_binaries_are_saved(link.context);
   link.collects_messages = link.context && !link.saves_binary &&
                            compiler_messages_begin(link.context);
   return link;
}

/* Stops timing a link. Returns whether the caller should record the shader
 * program's new sources. It should not if the layer may not call GL now, if
 * "program" is invalid, or if the old shaders stay in use.
 */
static bool
end_link(struct link *link, GLuint program)
{
   link->call.program = program;
   link->call.name_space =
      current_context ? current_context->share_group : NULL;
   call_time_end(&link->call);
   if (link->collects_messages)
      compiler_messages_end(link->context);

   /* If a relink fails, the old shaders stay in use, so the layer must not
    * replace its record of their sources. But asking for the link status blocks
    * on a driver that links in the background. So ask only if the old shaders
    * have been used in a draw, and otherwise assume that the link succeeded.
    */
   const struct gl_api *gl = link->context ? &link->context->gl : NULL;
   return gl && gl->has_programs && gl->IsProgram(program) &&
          (!link->has_drawn || gl_is_linked(gl, program));
}

static void
describe(const struct link *link, const struct shader_source *sources,
         unsigned count)
{
   const uint64_t key =
      objects_linked(link->context, link->call.program, sources, count);
   if (link->saves_binary)
      program_binaries_save(link->context, link->call.program, key);
   if (link->collects_messages)
      compiler_messages_write(link->context, link->call.program, key);
   thread_time_leave_profiler();
}

/* Returns a shader's source. The caller frees the text, which is NULL for a
 * SPIR-V shader.
 */
static struct shader_source
read_source(const struct gl_api *gl, GLuint shader)
{
   GLint stage = 0, size_B = 0;
   gl->GetShaderiv(shader, GL_SHADER_TYPE, &stage);
   gl->GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &size_B);

   char *text = size_B > 0 ? malloc(size_B) : NULL;
   GLsizei length = 0;
   if (text)
      gl->GetShaderSource(shader, size_B, &length, text);
   return (struct shader_source){stage, text, length};
}

static void
describe_from_shaders(const struct link *link)
{
   const struct gl_api *gl = &link->context->gl;
   GLuint shaders[MAX_ATTACHED_SHADERS];
   GLsizei count = 0;
   gl->GetAttachedShaders(link->call.program, MAX_ATTACHED_SHADERS, &count,
                          shaders);
   culprits_link(&link->call, shaders, count);

   /* For a shader without source text, add a hash of its binary as an extra
    * source, so that it still affects the hash that identifies the shader
    * program.
    */
   struct shader_source sources[2 * MAX_ATTACHED_SHADERS];
   uint64_t hashes[MAX_ATTACHED_SHADERS];
   unsigned source_count = count;
   for (GLsizei i = 0; i < count; i++) {
      sources[i] = read_source(gl, shaders[i]);
      hashes[i] =
         objects_executable(link->context, shaders[i]).key + sources[i].stage;
      if (!sources[i].size_B)
         sources[source_count++] = (struct shader_source){
            0, (const char *)&hashes[i], sizeof(hashes[i])};
   }
   describe(link, sources, source_count);
   for (GLsizei i = 0; i < count; i++)
      free((char *)sources[i].text);
}

static void
describe_from_strings(const struct link *link, GLenum stage, GLsizei count,
                      const GLchar *const *strings)
{
   size_t size_B = 0;
   for (GLsizei i = 0; i < count; i++)
      size_B += strlen(strings[i]);
   char *text = malloc(size_B + 1);
   if (!text)
      return;

   char *end = text;
   for (GLsizei i = 0; i < count; i++)
      end = stpcpy(end, strings[i]);
   describe(link, &(struct shader_source){stage, text, size_B}, 1);
   free(text);
}

static void
end_binary_call(const char *name, GLuint shader)
{
   call_time_end(&(struct timed_call){.name = name,
                                      .activity = SPOOL_IN_COMPILE,
                                      .number = SPOOL_NO_CALL_NUMBER,
                                      .shader = shader});
}

HOOK(void, glShaderBinary,
     (GLsizei count, const GLuint *shaders, GLenum format, const void *binary,
      GLsizei size_B),
     (count, shaders, format, binary, size_B))
{
   call_time_begin(SPOOL_IN_COMPILE);
   REAL(glShaderBinary)(count, shaders, format, binary, size_B);
   end_binary_call("glShaderBinary", count > 0 && shaders ? shaders[0] : 0);
   for (GLsizei i = 0;
        current_context && shaders && binary && size_B > 0 && i < count; i++)
      objects_set_shader_key(current_context, shaders[i],
                             hash_bytes(0, binary, size_B));
}

static void
specialize(GLuint shader, const char *entry, GLuint count,
           const GLuint *indices, const GLuint *values)
{
   if (!current_context || !entry || (count && (!indices || !values)))
      return;

   uint64_t key = hash_bytes(objects_executable(current_context, shader).key,
                             entry, strlen(entry));
   key = hash_bytes(key, indices, count * sizeof(*indices));
   objects_set_shader_key(current_context, shader,
                          hash_bytes(key, values, count * sizeof(*values)));
}

#define SPECIALIZE_HOOK(function)                                              \
   HOOK(void, function,                                                        \
        (GLuint shader, const GLchar *entry, GLuint count,                     \
         const GLuint *indices, const GLuint *values),                         \
        (shader, entry, count, indices, values))                               \
   {                                                                           \
      call_time_begin(SPOOL_IN_COMPILE);                                       \
      REAL(function)(shader, entry, count, indices, values);                   \
      end_binary_call(#function, shader);                                      \
      specialize(shader, entry, count, indices, values);                       \
   }

#define COMPILE_HOOK(function)                                                 \
   HOOK(void, function, (GLuint shader), (shader))                             \
   {                                                                           \
      const uint64_t number = CALL_NUMBER(function);                           \
      call_time_begin(SPOOL_IN_COMPILE);                                       \
      REAL(function)(shader);                                                  \
      call_time_end(&(struct timed_call){.name = #function,                    \
                                         .activity = SPOOL_IN_COMPILE,         \
                                         .number = number,                     \
                                         .shader = shader});                   \
   }

#define LINK_HOOK(function)                                                    \
   HOOK(void, function, (GLuint program), (program))                           \
   {                                                                           \
      struct link link =                                                       \
         begin_link(#function, CALL_NUMBER(function), program);                \
      REAL(function)(program);                                                 \
      if (end_link(&link, program))                                            \
         describe_from_shaders(&link);                                         \
   }

#define BINARY_HOOK(function)                                                  \
   HOOK(void, function,                                                        \
        (GLuint program, GLenum format, const void *binary, GLsizei size_B),   \
        (program, format, binary, size_B))                                     \
   {                                                                           \
      struct link link =                                                       \
         begin_link(#function, CALL_NUMBER(function), program);                \
      REAL(function)(program, format, binary, size_B);                         \
      if (end_link(&link, program) && binary && size_B > 0)                    \
         describe(&link, &(struct shader_source){0, binary, size_B}, 1);       \
   }

#define CREATE_HOOK(function)                                                  \
   HOOK(GLuint, function,                                                      \
        (GLenum stage, GLsizei count, const GLchar *const *strings),           \
        (stage, count, strings))                                               \
   {                                                                           \
      struct link link = begin_link(#function, CALL_NUMBER(function), 0);      \
      const GLuint program = REAL(function)(stage, count, strings);            \
      objects_created(current_context, GL_PROGRAM, 1, &program);               \
      if (end_link(&link, program) && strings)                                 \
         describe_from_strings(&link, stage, count, strings);                  \
      return program;                                                          \
   }

COMPILE_HOOK(glCompileShader)
COMPILE_HOOK(glCompileShaderARB)
SPECIALIZE_HOOK(glSpecializeShader)
SPECIALIZE_HOOK(glSpecializeShaderARB)
LINK_HOOK(glLinkProgram)
LINK_HOOK(glLinkProgramARB)
BINARY_HOOK(glProgramBinary)
BINARY_HOOK(glProgramBinaryOES)
CREATE_HOOK(glCreateShaderProgramv)
CREATE_HOOK(glCreateShaderProgramvEXT)

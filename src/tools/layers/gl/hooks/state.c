/* SPDX-License-Identifier: MIT */

/*
 * Hooks for miscellaneous GL state that the layer has to track:
 * GL_GPU_DISJOINT_EXT, GPU resets, object labels, object creation, bindless
 * memory, and the state that the layer caches between draws.
 */

#include <crocus-perf.h>

#include "layers/gl/state/objects.h"
#include "intercept.h"

/* Returns the value of GL_GPU_DISJOINT_EXT that the program should see, given
 * the value "has_jumped" that GL has just returned to it. Reading the flag
 * clears it, and both the program and the layer read it. So the result is also
 * true if the layer found the flag set earlier (held_disjoint). Likewise,
 * program_saw_disjoint tells the layer that the program found it set.
 */
static bool
share_disjoint(bool has_jumped)
{
   struct context *context = current_context;
   if (!context || !context->gl.has_disjoint)
      return has_jumped;

   const bool was_held = context->held_disjoint;
   context->program_saw_disjoint |= has_jumped;
   context->held_disjoint = false;
   return has_jumped || was_held;
}

#define GET_HOOK(function, type)                                               \
   /* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a type */              \
   HOOK(void, function, (GLenum name, type * value), (name, value))            \
   {                                                                           \
      REAL(function)(name, value);                                             \
      if (name == GL_GPU_DISJOINT_EXT && value &&                              \
          share_disjoint(*value != 0) && !*value)                              \
         *value = 1;                                                           \
   }

/* Detects a GPU reset. From then on, GL ignores most calls and no query result
 * will arrive, so all outstanding measurements fail.
 */
#define RESET_HOOK(function)                                                   \
   HOOK(GLenum, function, (void), ())                                          \
   {                                                                           \
      const GLenum status = REAL(function)();                                  \
      if (status != GL_NO_ERROR && current_context) {                          \
         current_context->is_lost = true;                                      \
         row_queue_fail(&current_context->rows, CROCUS_PERF_GPU_RESET);        \
      }                                                                        \
      return status;                                                           \
   }

#define CHANGE_HOOK(function, parameters, arguments)                           \
   HOOK(void, function, parameters, arguments)                                 \
   {                                                                           \
      FORWARD(function, arguments);                                            \
      objects_changed();                                                       \
   }

#define CREATE_HOOK(function, parameters, arguments, type)                     \
   HOOK(void, function, parameters, arguments)                                 \
   {                                                                           \
      FORWARD(function, arguments);                                            \
      objects_created(current_context, type, count, names);                    \
   }

#define CREATE_ONE_HOOK(function, parameters, arguments)                       \
   HOOK(GLuint, function, parameters, arguments)                               \
   {                                                                           \
      const GLuint name = FORWARD(function, arguments);                        \
      objects_created(current_context, GL_PROGRAM, 1, &name);                  \
      return name;                                                             \
   }

/* Defines the hook of a function that makes a bindless image or buffer
 * resident. If it is made writable, any shader can write to it, without a
 * uniform from which the layer could tell. The hook records that, because
 * crocus-perf's --explain option can then no longer safely repeat draws to time
 * them.
 */
#define RESIDENT_HOOK(function, type)                                          \
   HOOK(void, function, (type object, GLenum access), (object, access))        \
   {                                                                           \
      if (current_context && access != GL_READ_ONLY)                           \
         current_context->share_group->has_resident_memory = true;             \
      REAL(function)(object, access);                                          \
   }

/* Defines the hook of a call that can change GL state which the layer caches.
 * "parts" (a mask of enum known_part) says which cached values, such as the
 * viewport, must be read from GL again after the call.
 */
#define STATE_HOOK(type, function, parameters, arguments, parts)               \
   HOOK(type, function, parameters, arguments)                                 \
   {                                                                           \
      FORWARD(function, arguments);                                            \
      if (current_context)                                                     \
         known_state_forget(&current_context->known, parts);                   \
   }

#include "state_calls.inc"

/* clang-format off */
RESIDENT_HOOK(glMakeImageHandleResidentARB, GLuint64)
RESIDENT_HOOK(glMakeImageHandleResidentNV, GLuint64)
RESIDENT_HOOK(glMakeBufferResidentNV, GLenum)
RESIDENT_HOOK(glMakeNamedBufferResidentNV, GLuint)
GET_HOOK(glGetBooleanv, GLboolean)
GET_HOOK(glGetFloatv, GLfloat)
GET_HOOK(glGetIntegerv, GLint)
GET_HOOK(glGetInteger64v, GLint64)
GET_HOOK(glGetInteger64vEXT, GLint64)
RESET_HOOK(glGetGraphicsResetStatus)
RESET_HOOK(glGetGraphicsResetStatusARB)
RESET_HOOK(glGetGraphicsResetStatusEXT)
RESET_HOOK(glGetGraphicsResetStatusKHR)
CHANGE_HOOK(glObjectLabel, (GLenum type, GLuint name, GLsizei length, const GLchar *label), (type, name, length, label))
CHANGE_HOOK(glObjectLabelKHR, (GLenum type, GLuint name, GLsizei length, const GLchar *label), (type, name, length, label))
CHANGE_HOOK(glLabelObjectEXT, (GLenum type, GLuint name, GLsizei length, const GLchar *label), (type, name, length, label))
CREATE_HOOK(glGenFramebuffers, (GLsizei count, GLuint *names), (count, names), GL_FRAMEBUFFER)
CREATE_HOOK(glGenFramebuffersEXT, (GLsizei count, GLuint *names), (count, names), GL_FRAMEBUFFER)
CREATE_HOOK(glGenFramebuffersOES, (GLsizei count, GLuint *names), (count, names), GL_FRAMEBUFFER)
CREATE_HOOK(glCreateFramebuffers, (GLsizei count, GLuint *names), (count, names), GL_FRAMEBUFFER)
CREATE_HOOK(glGenTextures, (GLsizei count, GLuint *names), (count, names), GL_TEXTURE)
CREATE_HOOK(glGenTexturesEXT, (GLsizei count, GLuint *names), (count, names), GL_TEXTURE)
CREATE_HOOK(glCreateTextures, (GLenum target, GLsizei count, GLuint *names), (target, count, names), GL_TEXTURE)
CREATE_ONE_HOOK(glCreateProgram, (void), ())
CREATE_ONE_HOOK(glCreateProgramObjectARB, (void), ())
CREATE_ONE_HOOK(glCreateShader, (GLenum stage), (stage))
CREATE_ONE_HOOK(glCreateShaderObjectARB, (GLenum stage), (stage))
/* clang-format on */

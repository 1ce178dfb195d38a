/* SPDX-License-Identifier: MIT */

/* Keeps our queries out of the program's sight and out of its way. */

#include "provider.h"

static void
yield(GLenum target, GLuint name)
{
   struct context *context = context_if_idle();
   if (context) {
      queries_yield_target(context, target);
      queries_yield_name(context, name);
   }
}

static bool
is_ours(GLuint name)
{
   return current_context && queries_own_name(current_context, name);
}

static void
hide_current(GLenum what, GLint *value)
{
   if (what == GL_CURRENT_QUERY && value && is_ours(*value))
      *value = 0;
}

#define YIELD_HOOK(function, parameters, arguments, target, name)              \
   HOOK(void, function, parameters)                                            \
   {                                                                           \
      yield(target, name);                                                     \
      FORWARD(function, arguments);                                            \
   }

#define GET_HOOK(function, parameters, arguments)                              \
   HOOK(void, function, parameters)                                            \
   {                                                                           \
      FORWARD(function, arguments);                                            \
      hide_current(what, value);                                               \
   }

/* clang-format off */
#define QUERY_HOOKS(suffix)                                                    \
   YIELD_HOOK(glBeginQuery##suffix, (GLenum target, GLuint name), (target, name), target, name) \
   YIELD_HOOK(glEndQuery##suffix, (GLenum target), (target), target, 0)        \
   GET_HOOK(glGetQueryiv##suffix, (GLenum target, GLenum what, GLint *value), (target, what, value)) \
   HOOK(GLboolean, glIsQuery##suffix, (GLuint name))                           \
   {                                                                           \
      return REAL(glIsQuery##suffix)(name) && !is_ours(name);                  \
   }                                                                           \
   HOOK(void, glDeleteQueries##suffix, (GLsizei count, const GLuint *names))   \
   {                                                                           \
      for (GLsizei i = 0; i < count; i++)                                      \
         yield(GL_NONE, names[i]);                                             \
      REAL(glDeleteQueries##suffix)(count, names);                             \
   }

QUERY_HOOKS()
QUERY_HOOKS(ARB)
QUERY_HOOKS(EXT)
YIELD_HOOK(glBeginQueryIndexed, (GLenum target, GLuint index, GLuint name), (target, index, name), target, name)
YIELD_HOOK(glEndQueryIndexed, (GLenum target, GLuint index), (target, index), target, 0)
YIELD_HOOK(glQueryCounter, (GLuint name, GLenum target), (name, target), GL_NONE, name)
YIELD_HOOK(glQueryCounterEXT, (GLuint name, GLenum target), (name, target), GL_NONE, name)
GET_HOOK(glGetQueryIndexediv, (GLenum target, GLuint index, GLenum what, GLint *value), (target, index, what, value))
/* clang-format on */

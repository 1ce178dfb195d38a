/* SPDX-License-Identifier: MIT */

/*
 * Hooks that hide the layer's query objects from the program, and give up a
 * query target or name whenever the program wants to use it.
 */

#include "layers/gl/state/display_lists.h"
#include "layers/gl/state/query_names.h"
#include "intercept.h"

/* Call this before the program begins or ends a query. The layer cancels any
 * query of its own that has the same target or name. The program's call may be
 * compiled into a display list and take effect only when that list is called,
 * so it is passed to display_lists_happen(), which handles both cases.
 */
static void
use_query(enum list_event_type type, GLenum target, GLuint index, GLuint name)
{
   if (current_context)
      display_lists_happen(current_context,
                           (struct list_event){type, name, target, index});
}

static bool
is_ours(GLuint name)
{
   return current_context && id_map_find(&current_context->query_names, name);
}

static void
hide_current(GLenum what, GLint *value)
{
   if (what == GL_CURRENT_QUERY && value && is_ours(*value))
      *value = 0;
}

static void
yield_names(GLsizei count, const GLuint *names)
{
   struct context *context = current_context;
   if (!context || context->in_primitive || context->is_lost)
      return;
   for (GLsizei i = 0; names && i < count; i++)
      query_names_yield(context, names[i]);
}

#define USE_HOOK(function, parameters, arguments, ...)                         \
   HOOK(void, function, parameters, arguments)                                 \
   {                                                                           \
      use_query(__VA_ARGS__);                                                  \
      FORWARD(function, arguments);                                            \
   }

#define GET_HOOK(function, parameters, arguments)                              \
   HOOK(void, function, parameters, arguments)                                 \
   {                                                                           \
      FORWARD(function, arguments);                                            \
      hide_current(what, value);                                               \
   }

#define CONDITION_HOOKS(suffix)                                                \
   HOOK(void, glBeginConditionalRender##suffix, (GLuint name, GLenum mode),    \
        (name, mode))                                                          \
   {                                                                           \
      yield_names(1, &name);                                                   \
      if (current_context)                                                     \
         current_context->renders_conditionally = true;                        \
      REAL(glBeginConditionalRender##suffix)(name, mode);                      \
   }                                                                           \
   HOOK(void, glEndConditionalRender##suffix, (void), ())                      \
   {                                                                           \
      if (current_context)                                                     \
         current_context->renders_conditionally = false;                       \
      REAL(glEndConditionalRender##suffix)();                                  \
   }

/* clang-format off */
#define QUERY_HOOKS(suffix)                                                    \
   USE_HOOK(glBeginQuery##suffix, (GLenum target, GLuint name), (target, name), LIST_BEGINS_QUERY, target, 0, name) \
   USE_HOOK(glEndQuery##suffix, (GLenum target), (target), LIST_ENDS_QUERY, target, 0, 0) \
   GET_HOOK(glGetQueryiv##suffix, (GLenum target, GLenum what, GLint *value), (target, what, value)) \
   HOOK(GLboolean, glIsQuery##suffix, (GLuint name), (name))                   \
   {                                                                           \
      return REAL(glIsQuery##suffix)(name) && !is_ours(name);                  \
   }                                                                           \
   HOOK(void, glDeleteQueries##suffix, (GLsizei count, const GLuint *names), (count, names)) \
   {                                                                           \
      yield_names(count, names);                                               \
      REAL(glDeleteQueries##suffix)(count, names);                             \
   }

/* crocus-perf's --explain option repeats draws to time them, and must not do so
 * while the program has transform feedback or a query active. Before GL 4.0
 * there is no way to ask GL whether transform feedback is active, so these
 * hooks track it as if it were a query on the target GL_TRANSFORM_FEEDBACK.
 */
#define FEEDBACK_HOOKS(suffix)                                                 \
   USE_HOOK(glBeginTransformFeedback##suffix, (GLenum mode), (mode), LIST_BEGINS_QUERY, GL_TRANSFORM_FEEDBACK, 0, 0) \
   USE_HOOK(glEndTransformFeedback##suffix, (void), (), LIST_ENDS_QUERY, GL_TRANSFORM_FEEDBACK, 0, 0)

FEEDBACK_HOOKS()
FEEDBACK_HOOKS(EXT)
FEEDBACK_HOOKS(NV)
USE_HOOK(glBeginOcclusionQueryNV, (GLuint name), (name), LIST_BEGINS_QUERY, GL_SAMPLES_PASSED, 0, name)
USE_HOOK(glEndOcclusionQueryNV, (void), (), LIST_ENDS_QUERY, GL_SAMPLES_PASSED, 0, 0)
QUERY_HOOKS()
QUERY_HOOKS(ARB)
QUERY_HOOKS(EXT)
CONDITION_HOOKS()
CONDITION_HOOKS(NV)
USE_HOOK(glBeginQueryIndexed, (GLenum target, GLuint index, GLuint name), (target, index, name), LIST_BEGINS_QUERY, target, index, name)
USE_HOOK(glEndQueryIndexed, (GLenum target, GLuint index), (target, index), LIST_ENDS_QUERY, target, index, 0)
USE_HOOK(glQueryCounter, (GLuint name, GLenum target), (name, target), LIST_BEGINS_QUERY, GL_NONE, 0, name)
USE_HOOK(glQueryCounterEXT, (GLuint name, GLenum target), (name, target), LIST_BEGINS_QUERY, GL_NONE, 0, name)
GET_HOOK(glGetQueryIndexediv, (GLenum target, GLuint index, GLenum what, GLint *value), (target, index, what, value))
/* clang-format on */

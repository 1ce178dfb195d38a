/* SPDX-License-Identifier: MIT */

/* Debug groups, and the filters of debug messages. */

#include <stdio.h>

#include "layers/gl/state/context.h"
#include "intercept.h"

static void
push_group(struct context *context, const char *name, size_t length)
{
   if (context->group_depth++ >= MAX_GROUP_DEPTH)
      return;

   const size_t start = strlen(context->group_path);
   context->group_starts[context->group_depth - 1] = start;
   snprintf(context->group_path + start, sizeof(context->group_path) - start,
            "%s%.*s", start ? "/" : "", (int)length, name);
   text_replace(&context->group, text_new(context->group_path));
}

static void
pop_group(struct context *context)
{
   if (!context->group_depth || --context->group_depth >= MAX_GROUP_DEPTH)
      return;

   context->group_path[context->group_starts[context->group_depth]] = '\0';
   text_replace(&context->group, text_new(context->group_path));
}

#define CONTROL_HOOK(function)                                                 \
   HOOK(void, function,                                                        \
        (GLenum source, GLenum type, GLenum severity, GLsizei count,           \
         const GLuint *ids, GLboolean enabled),                                \
        (source, type, severity, count, ids, enabled))                         \
   {                                                                           \
      if (current_context && !enabled)                                         \
         current_context->program_filters_messages = true;                     \
      REAL(function)(source, type, severity, count, ids, enabled);             \
   }

#define PUSH_HOOK(function, parameters, arguments, is_terminated)              \
   HOOK(void, function, parameters, arguments)                                 \
   {                                                                           \
      FORWARD(function, arguments);                                            \
      if (current_context && name)                                             \
         push_group(current_context, name,                                     \
                    (is_terminated) ? strlen(name) : (size_t)length);          \
   }

#define POP_HOOK(function)                                                     \
   HOOK(void, function, (void), ())                                            \
   {                                                                           \
      REAL(function)();                                                        \
      if (current_context)                                                     \
         pop_group(current_context);                                           \
   }

/* clang-format off */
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

/* SPDX-License-Identifier: MIT */

/*
 * Hooks that track the program's debug groups, whose names label the
 * measurements. They also note whether the program turns any debug messages
 * off, so that the layer does not pass it compiler messages that it did not
 * want.
 */

#include "layers/gl/state/debug_groups.h"
#include "intercept.h"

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

#define PUSH_HOOK(function, parameters, arguments, is_marker, is_terminated)   \
   HOOK(void, function, parameters, arguments)                                 \
   {                                                                           \
      FORWARD(function, arguments);                                            \
      if (current_context)                                                     \
         debug_groups_push(current_context, is_marker, name,                   \
                           (is_terminated) ? SIZE_MAX : (size_t)length);       \
   }

#define POP_HOOK(function, is_marker)                                          \
   HOOK(void, function, (void), ())                                            \
   {                                                                           \
      REAL(function)();                                                        \
      if (current_context)                                                     \
         debug_groups_pop(current_context, is_marker);                         \
   }

/* clang-format off */
CONTROL_HOOK(glDebugMessageControl)
CONTROL_HOOK(glDebugMessageControlARB)
CONTROL_HOOK(glDebugMessageControlKHR)
PUSH_HOOK(glPushDebugGroup, (GLenum source, GLuint id, GLsizei length, const GLchar *name), (source, id, length, name), false, length < 0)
PUSH_HOOK(glPushDebugGroupKHR, (GLenum source, GLuint id, GLsizei length, const GLchar *name), (source, id, length, name), false, length < 0)
PUSH_HOOK(glPushGroupMarkerEXT, (GLsizei length, const GLchar *name), (length, name), true, length <= 0)
POP_HOOK(glPopDebugGroup, false)
POP_HOOK(glPopDebugGroupKHR, false)
POP_HOOK(glPopGroupMarkerEXT, true)
/* clang-format on */

/* SPDX-License-Identifier: MIT */

/* Debug groups, and the filters of debug messages. */

#include "frame_tracker.h"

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
         frame_tracker_push_group(current_context, name,                       \
                                  (is_terminated) ? strlen(name)               \
                                                  : (size_t)length);           \
   }

#define POP_HOOK(function)                                                     \
   HOOK(void, function, (void), ())                                            \
   {                                                                           \
      REAL(function)();                                                        \
      if (current_context)                                                     \
         frame_tracker_pop_group(current_context);                             \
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

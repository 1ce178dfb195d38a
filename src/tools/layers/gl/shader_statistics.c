/* SPDX-License-Identifier: MIT */

/*
 * Usage: shader-statistics x11|surfaceless FOLDER
 *
 * crocus-perf runs this helper with Mesa's shader cache disabled. See
 * shader_statistics.h.
 */

#include "shader_statistics.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define GL_FUNCTION(type, name) ((type)eglGetProcAddress(#name))

/* Protects "messages", because the driver's threads also call on_message(). */
static GMutex lock;

static GString *messages;

static void
on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
           GLsizei length, const GLchar *message, const void *data)
{
   if (source != GL_DEBUG_SOURCE_SHADER_COMPILER ||
       type != GL_DEBUG_TYPE_OTHER ||
       severity != GL_DEBUG_SEVERITY_NOTIFICATION)
      return;

   g_autofree char *line =
      g_strdelimit(g_strstrip(g_strdup(message)), "\n", ' ');
   g_mutex_lock(&lock);
   g_string_append_printf(messages, "%s\n", line);
   g_mutex_unlock(&lock);
}

static bool
use_context(EGLDisplay display, enum shader_profile profile)
{
   static const EGLint attributes[SHADER_PROFILE_COUNT][5] = {
      [SHADER_PROFILE_COMPATIBILITY] = {EGL_NONE},
      [SHADER_PROFILE_CORE] = {EGL_CONTEXT_MAJOR_VERSION, 3,
                               EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE},
      [SHADER_PROFILE_ES] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE},
   };
   static EGLContext contexts[SHADER_PROFILE_COUNT];

   eglBindAPI(profile == SHADER_PROFILE_ES ? EGL_OPENGL_ES_API
                                           : EGL_OPENGL_API);
   if (!contexts[profile])
      contexts[profile] = eglCreateContext(display, EGL_NO_CONFIG_KHR,
                                           EGL_NO_CONTEXT, attributes[profile]);
   if (!contexts[profile] || !eglMakeCurrent(display, EGL_NO_SURFACE,
                                             EGL_NO_SURFACE, contexts[profile]))
      return false;

   GL_FUNCTION(PFNGLDEBUGMESSAGECALLBACKPROC, glDebugMessageCallback)
   (on_message, NULL);
   GL_FUNCTION(PFNGLDEBUGMESSAGECONTROLPROC, glDebugMessageControl)
   (GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
   GL_FUNCTION(__typeof__(&glEnable), glEnable)(GL_DEBUG_OUTPUT);
   return true;
}

static void
compile(EGLDisplay display, const char *folder, const char *key)
{
   g_autofree char *path =
      g_strdup_printf("%s/" SHADER_BINARY_PREFIX "%s", folder, key);
   g_autofree struct shader_binary *binary = NULL;
   gsize size_B = 0;
   if (!g_file_get_contents(path, (char **)&binary, &size_B, NULL) ||
       size_B <= sizeof(*binary) || binary->profile >= SHADER_PROFILE_COUNT ||
       !use_context(display, binary->profile))
      return;

   const GLuint program =
      GL_FUNCTION(PFNGLCREATEPROGRAMPROC, glCreateProgram)();
   GL_FUNCTION(PFNGLPROGRAMBINARYPROC, glProgramBinary)
   (program, binary->format, binary->bytes,
    (GLsizei)(size_B - sizeof(*binary)));

   /* Delete the shader program now. Otherwise the next one could reuse its
    * compiled stages, and the driver would report nothing for them.
    */
   GL_FUNCTION(PFNGLDELETEPROGRAMPROC, glDeleteProgram)(program);
   GL_FUNCTION(__typeof__(&glFinish), glFinish)();

   g_autofree char *answer =
      g_strdup_printf("%s/" SHADER_MESSAGES_PREFIX "%s", folder, key);
   g_mutex_lock(&lock);
   g_file_set_contents_full(answer, messages->str, -1, G_FILE_SET_CONTENTS_NONE,
                            0600, NULL);
   g_string_truncate(messages, 0);
   g_mutex_unlock(&lock);
}

int
main(int argc, char **argv)
{
   g_autoptr(GDir) folder = argc == 3 ? g_dir_open(argv[2], 0, NULL) : NULL;
   if (!folder)
      return EXIT_FAILURE;

   const EGLenum platform = strcmp(argv[1], "x11") == 0
                               ? EGL_PLATFORM_X11_KHR
                               : EGL_PLATFORM_SURFACELESS_MESA;
   EGLDisplay display = eglGetPlatformDisplay(platform, NULL, NULL);
   if (!eglInitialize(display, NULL, NULL))
      return EXIT_FAILURE;

   messages = g_string_new(NULL);
   for (const char *name; (name = g_dir_read_name(folder));) {
      if (g_str_has_prefix(name, SHADER_BINARY_PREFIX))
         compile(display, argv[2], name + strlen(SHADER_BINARY_PREFIX));
   }
   eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
   eglTerminate(display);
   return EXIT_SUCCESS;
}

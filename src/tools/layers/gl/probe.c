/* SPDX-License-Identifier: MIT */

/*
 * The smallest GL program. The command runs it under the layer, to learn before
 * the real run which driver answers and what the providers can take from it.
 *
 * Usage: probe x11|surfaceless
 */

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

static void
try_context(EGLDisplay display, EGLenum api, const EGLint *attributes)
{
   if (!eglBindAPI(api))
      return;
   EGLContext context =
      eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
   if (context == EGL_NO_CONTEXT)
      return;

   eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
   eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
   eglDestroyContext(display, context);
}

int
main(int argc, char **argv)
{
   const EGLenum platform = argc > 1 && strcmp(argv[1], "x11") == 0
                               ? EGL_PLATFORM_X11_KHR
                               : EGL_PLATFORM_SURFACELESS_MESA;
   EGLDisplay display = eglGetPlatformDisplay(platform, NULL, NULL);
   if (!eglInitialize(display, NULL, NULL))
      return EXIT_FAILURE;

   try_context(display, EGL_OPENGL_API, NULL);
   try_context(display, EGL_OPENGL_ES_API,
               (const EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE});
   eglTerminate(display);
   return EXIT_SUCCESS;
}

/* SPDX-License-Identifier: MIT */

/*
 * unloading destroyed|current|terminated
 *
 * Opens libEGL as a plug-in would, measures once, leaves its context in that
 * state, and closes the library again.
 */

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

/* Several rounds of the driver's thread. */
#define AFTERWARDS_US 500000

static void *egl;

#define EGL(name) ((__typeof__(name) *)dlsym(egl, #name))
#define GL(name)  ((__typeof__(name) *)EGL(eglGetProcAddress)(#name))

/* The first group is a metric set, so this opens the stream. */
static GLuint
measure(void)
{
   GLuint monitor, available = 0;

   GL(glGenPerfMonitorsAMD)(1, &monitor);
   GL(glSelectPerfMonitorCountersAMD)(monitor, GL_TRUE, 0, 2, (GLuint[]){0, 1});
   GL(glBeginPerfMonitorAMD)(monitor);
   GL(glEndPerfMonitorAMD)(monitor);
   GL(glFinish)();
   GL(glGetPerfMonitorCounterDataAMD)
   (monitor, GL_PERFMON_RESULT_AVAILABLE_AMD, sizeof(available), &available,
    NULL);
   return available;
}

int
main(int argc, char **argv)
{
   egl = dlopen("libEGL.so.1", RTLD_NOW);
   if (!egl || argc != 2)
      return 2;

   EGLDisplay display = EGL(eglGetPlatformDisplay)(
      EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
   EGL(eglInitialize)(display, NULL, NULL);
   EGL(eglBindAPI)(EGL_OPENGL_API);
   EGLContext context =
      EGL(eglCreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
   if (!EGL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) ||
       !measure())
      return 3;

   if (strcmp(argv[1], "destroyed") == 0) {
      EGL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, NULL);
      EGL(eglDestroyContext)(display, context);
   } else if (strcmp(argv[1], "terminated") == 0) {
      EGL(eglTerminate)(display);
   }
   dlclose(egl);
   usleep(AFTERWARDS_US);
   puts("survived");
   return 0;
}

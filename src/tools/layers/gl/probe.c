/* SPDX-License-Identifier: MIT */

/*
 * A helper program that only creates GL contexts. crocus-perf runs it without
 * the layer to find out which driver is in use, and with the layer to find out
 * which metrics that driver can supply.
 *
 * Usage: probe x11|surfaceless [identify]
 */

#include "probe.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_GROUPS 1024

/* The most counters that are examined in each GL_AMD_performance_monitor group
 * when searching for "Result Status", the counter that identifies our driver.
 * That counter is in a small group, so this limit cannot miss it, and it saves
 * reading the large groups in full.
 */
#define MAX_COUNTERS 16

#define GL_FUNCTION(type, name) ((type)eglGetProcAddress(name))

static bool
has_status_counter(GLuint group)
{
   GLuint ids[MAX_COUNTERS];
   GLint count = 0, max_active;
   GL_FUNCTION(PFNGLGETPERFMONITORCOUNTERSAMDPROC,
               "glGetPerfMonitorCountersAMD")
   (group, &count, &max_active, MAX_COUNTERS, ids);

   for (GLint i = 0; i < count && i < MAX_COUNTERS; i++) {
      char name[64] = "";
      GL_FUNCTION(PFNGLGETPERFMONITORCOUNTERSTRINGAMDPROC,
                  "glGetPerfMonitorCounterStringAMD")
      (group, ids[i], sizeof(name) - 1, NULL, name);
      if (strcmp(name, MONITOR_STATUS_COUNTER) == 0)
         return true;
   }
   return false;
}

static bool
has_counter_module(void)
{
   const char *extensions = (const char *)GL_FUNCTION(
      __typeof__(&glGetString), "glGetString")(GL_EXTENSIONS);
   GLuint groups[MAX_GROUPS];
   GLint count = 0;
   if (extensions && strstr(extensions, "GL_AMD_performance_monitor")) {
      GL_FUNCTION(PFNGLGETPERFMONITORGROUPSAMDPROC, "glGetPerfMonitorGroupsAMD")
      (&count, MAX_GROUPS, groups);
   }

   for (GLint i = 0; i < count && i < MAX_GROUPS; i++) {
      if (has_status_counter(groups[i]))
         return true;
   }
   return false;
}

/* Creates a context, makes it current and destroys it, which lets a preloaded
 * layer examine the driver. If "identifies" is set, it prints whether the
 * driver has our code for hardware counters. Returns false if no context could
 * be made current.
 */
static bool
try_context(EGLDisplay display, EGLenum api, const EGLint *attributes,
            bool identifies)
{
   if (!eglBindAPI(api))
      return false;
   EGLContext context =
      eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
   if (context == EGL_NO_CONTEXT)
      return false;

   const bool is_current =
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
   if (is_current && identifies) {
      puts(has_counter_module() ? PROBE_WITH_MODULE : PROBE_WITHOUT_MODULE);
      fflush(stdout);
   }
   eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
   eglDestroyContext(display, context);
   return is_current;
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

   const bool identifies = argc > 2 && strcmp(argv[2], PROBE_IDENTIFY) == 0;
   if (!try_context(display, EGL_OPENGL_API, NULL, identifies) || !identifies)
      try_context(display, EGL_OPENGL_ES_API,
                  (const EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE},
                  identifies);
   eglTerminate(display);
   return EXIT_SUCCESS;
}

/* SPDX-License-Identifier: MIT */

/* Screens and contexts. Commands name them by their EGL handles. */

#include "client.h"

#include <fcntl.h>

#include <epoxy/egl.h>

static void *
take_handle(struct call *call)
{
   return (void *)(uintptr_t)take_number(call);
}

/* EGL makes a display, and so a screen, for each descriptor that it is given.
 */
static void
create_screen(struct call *call)
{
   const int fd = open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC);
   const EGLint attributes[] = {EGL_DRM_MASTER_FD_EXT, fd, EGL_NONE};
   EGLDeviceEXT device;
   EGLint devices = 0;

   if (fd < 0 || !eglQueryDevicesEXT(1, &device, &devices) || devices == 0)
      die("there is no GPU");
   EGLDisplay display =
      eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, attributes);
   if (!eglInitialize(display, NULL, NULL))
      die("eglInitialize: error 0x%x", eglGetError());
   answer(call, "%" PRIuPTR, (uintptr_t)display);
}

static void
destroy_screen(struct call *call)
{
   eglTerminate(take_handle(call));
}

static void
print_message(GLenum source, GLenum type, GLuint id, GLenum severity,
              GLsizei length, const GLchar *text, const void *number)
{
   if (source != GL_DEBUG_SOURCE_SHADER_COMPILER &&
       type != GL_DEBUG_TYPE_PERFORMANCE)
      fprintf(stderr, "debug %" PRIuPTR ": %s\n", (uintptr_t)number, text);
}

static void
make_current(EGLDisplay display, EGLContext context)
{
   if (!eglBindAPI(EGL_OPENGL_API) ||
       !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
      die("eglMakeCurrent: error 0x%x", eglGetError());
}

/* context SCREEN NUMBER SYNCHRONOUS: the number labels its debug messages. */
static void
create_context(struct call *call)
{
   EGLDisplay display = take_handle(call);

   eglBindAPI(EGL_OPENGL_API);
   EGLContext context =
      eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
   if (!context)
      die("eglCreateContext: error 0x%x", eglGetError());
   make_current(display, context);

   glDebugMessageCallback(print_message, take_handle(call));
   glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL,
                         GL_TRUE);
   if (take_number(call))
      glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
   glEnable(GL_DEBUG_OUTPUT);

   work_set_up();
   answer(call, "%" PRIuPTR, (uintptr_t)context);
}

/* current SCREEN CONTEXT */
static void
switch_context(struct call *call)
{
   EGLDisplay display = take_handle(call);
   make_current(display, take_handle(call));
}

static void
destroy_current_context(struct call *call)
{
   EGLDisplay display = eglGetCurrentDisplay();

   eglDestroyContext(display, eglGetCurrentContext());
   make_current(display, EGL_NO_CONTEXT);
}

static void
get_string(struct call *call)
{
   answer(call, "%s", glGetString(take_number(call)));
}

const struct command context_commands[] = {
   {"screen", create_screen},
   {"destroy-screen", destroy_screen},
   {"context", create_context},
   {"current", switch_context},
   {"destroy-context", destroy_current_context},
   {"string", get_string},
   {0},
};

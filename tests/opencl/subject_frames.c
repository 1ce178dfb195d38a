/* SPDX-License-Identifier: MIT */

/* The scenario "frames": frame N has N + 1 kernels, a read, and one glClear. */

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include "subject.h"

void
draw_frames(struct subject *subject)
{
   static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
                                   EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                   EGL_NONE};
   static const EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
   EGLDisplay display =
      eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
   EGLConfig config = NULL;
   eglInitialize(display, NULL, NULL);
   eglChooseConfig(display, wanted, &config, 1, &(EGLint){0});
   eglBindAPI(EGL_OPENGL_API);
   EGLSurface surface = eglCreatePbufferSurface(display, config, size);
   CHECK(!eglMakeCurrent(display, surface, surface,
                         eglCreateContext(display, config, NULL, NULL)));

   cl_command_queue queue = make_queue(subject, 0);
   for (long frame = 0; frame < subject->count; frame++) {
      cl_int result;
      launch_adds(subject, queue, frame + 1);
      CHECK(clEnqueueReadBuffer(queue, subject->buffer, CL_TRUE, 0,
                                sizeof(result), &result, 0, NULL, NULL));
      glClear(GL_COLOR_BUFFER_BIT);
      eglSwapBuffers(display, surface);
   }
}

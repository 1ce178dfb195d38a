/* SPDX-License-Identifier: MIT */

#include "registry.h"

#include <EGL/egl.h>

HOOK(any_function, eglGetProcAddress, (const char *name))
{
   return intercept_wrap(name, REAL(eglGetProcAddress)(name));
}

HOOK(EGLBoolean, eglMakeCurrent,
     (EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context))
{
   registry_before_bind(&egl_window_system, context);
   const EGLBoolean result = REAL(eglMakeCurrent)(display, draw, read, context);

   /* After a failure, any EGL call of ours would clear the error. */
   if (result)
      registry_after_bind(&egl_window_system);
   else
      registry_after_failed_bind();
   return result;
}

HOOK(EGLBoolean, eglReleaseThread, (void))
{
   registry_before_bind(&egl_window_system, EGL_NO_CONTEXT);
   const EGLBoolean result = REAL(eglReleaseThread)();
   registry_after_bind(&egl_window_system);
   return result;
}

HOOK(EGLBoolean, eglDestroyContext, (EGLDisplay display, EGLContext context))
{
   if (context)
      registry_before_destroy(&egl_window_system, display, context);
   return REAL(eglDestroyContext)(display, context);
}

HOOK(EGLBoolean, eglTerminate, (EGLDisplay display))
{
   registry_before_destroy(&egl_window_system, display, NULL);
   return REAL(eglTerminate)(display);
}

HOOK(void, gbm_device_destroy, (void *device))
{
   registry_before_disconnect(&egl_window_system);
   REAL(gbm_device_destroy)(device);
}

HOOK(void, wl_display_disconnect, (void *display))
{
   registry_before_disconnect(&egl_window_system);
   REAL(wl_display_disconnect)(display);
}

#define SWAP_HOOK(function, parameters, arguments)                             \
   HOOK(EGLBoolean, function, parameters)                                      \
   {                                                                           \
      const struct swap swap = registry_before_swap(SPOOL_END_SWAP);           \
      const EGLBoolean result = FORWARD(function, arguments);                  \
      registry_after_swap(swap);                                               \
      return result;                                                           \
   }

/* clang-format off */
SWAP_HOOK(eglSwapBuffers, (EGLDisplay display, EGLSurface surface), (display, surface))
SWAP_HOOK(eglSwapBuffersWithDamageEXT, (EGLDisplay display, EGLSurface surface, const EGLint *rects, EGLint count), (display, surface, rects, count))
SWAP_HOOK(eglSwapBuffersWithDamageKHR, (EGLDisplay display, EGLSurface surface, const EGLint *rects, EGLint count), (display, surface, rects, count))
/* clang-format on */

static any_function
load(const char *name)
{
   return REAL(eglGetProcAddress)(name);
}

static bool
bind(const struct binding *binding)
{
   return REAL(eglMakeCurrent)(binding->display, binding->draw.surface,
                               binding->read.surface, binding->context);
}

static struct binding
current(void)
{
   return (struct binding){
      .display = UNHOOKED(eglGetCurrentDisplay)(),
      .context = UNHOOKED(eglGetCurrentContext)(),
      .draw.surface = UNHOOKED(eglGetCurrentSurface)(EGL_DRAW),
      .read.surface = UNHOOKED(eglGetCurrentSurface)(EGL_READ),
   };
}

const struct window_system egl_window_system = {load, bind, current};

/* SPDX-License-Identifier: MIT */

#include "egl.h"
#include "window_calls.h"

#include <EGL/egl.h>

GET_PROC_ADDRESS_HOOK(eglGetProcAddress, char)

HOOK(EGLContext, eglCreateContext,
     (EGLDisplay display, EGLConfig config, EGLContext shared,
      const EGLint *attributes),
     (display, config, shared, attributes))
{
   EGLContext context =
      REAL(eglCreateContext)(display, config, shared, attributes);
   registry_after_create(&egl_window_system, display, context, shared);
   return context;
}

HOOK(EGLBoolean, eglMakeCurrent,
     (EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context),
     (display, draw, read, context))
{
   numbers_end_due_frames();
   registry_before_bind(&egl_window_system, context);
   const EGLBoolean result = REAL(eglMakeCurrent)(display, draw, read, context);

   /* After a failure, make no EGL call, because that would clear the error
    * before the program can read it with eglGetError().
    */
   if (result)
      registry_after_bind(&egl_window_system);
   else
      registry_after_failed_bind();
   return result;
}

HOOK(EGLBoolean, eglReleaseThread, (void), ())
{
   registry_before_bind(&egl_window_system, EGL_NO_CONTEXT);
   const EGLBoolean result = REAL(eglReleaseThread)();
   registry_after_bind(&egl_window_system);
   return result;
}

HOOK(EGLBoolean, eglDestroyContext, (EGLDisplay display, EGLContext context),
     (display, context))
{
   numbers_end_due_frames();
   if (context)
      registry_before_destroy(&egl_window_system, display, context);
   return REAL(eglDestroyContext)(display, context);
}

HOOK(EGLBoolean, eglTerminate, (EGLDisplay display), (display))
{
   numbers_end_due_frames();
   if (display)
      registry_before_destroy(&egl_window_system, display, NULL);
   return REAL(eglTerminate)(display);
}

HOOK(void, gbm_device_destroy, (void *device), (device))
{
   registry_before_disconnect(&egl_window_system);
   REAL(gbm_device_destroy)(device);
}

HOOK(void, wl_display_disconnect, (void *display), (display))
{
   registry_before_disconnect(&egl_window_system);
   REAL(wl_display_disconnect)(display);
}

/* clang-format off */
#define DAMAGE (EGLDisplay display, EGLSurface drawable, const EGLint *rects, EGLint count), (display, drawable, rects, count)
#define REGION (EGLDisplay display, EGLSurface drawable, EGLint count, const EGLint *rects), (display, drawable, count, rects)
#define SYNC   (EGLDisplay display, EGLSync sync, EGLint flags, EGLTime timeout), (display, sync, flags, timeout)

SWAP_HOOK(EGLBoolean, eglSwapBuffers, (EGLDisplay display, EGLSurface drawable), (display, drawable))
SWAP_HOOK(EGLBoolean, eglSwapBuffersWithDamageEXT, DAMAGE)
SWAP_HOOK(EGLBoolean, eglSwapBuffersWithDamageKHR, DAMAGE)
SWAP_HOOK(EGLBoolean, eglSwapBuffersRegionNOK, REGION)
SWAP_HOOK(EGLBoolean, eglSwapBuffersRegion2NOK, REGION)
SWAP_HOOK(EGLBoolean, eglPostSubBufferNV, (EGLDisplay display, EGLSurface drawable, EGLint x, EGLint y, EGLint width, EGLint height), (display, drawable, x, y, width, height))
WAIT_HOOK(EGLint, eglClientWaitSync, SYNC)
WAIT_HOOK(EGLint, eglClientWaitSyncKHR, SYNC)
WAIT_HOOK(EGLBoolean, eglWaitClient, (void), ())
WAIT_HOOK(EGLBoolean, eglWaitGL, (void), ())
/* clang-format on */

static any_function
load(const char *name)
{
   return SYSTEM(eglGetProcAddress)(name);
}

static struct binding
current(void)
{
   return (struct binding){
      .display = SYSTEM(eglGetCurrentDisplay)(),
      .context = SYSTEM(eglGetCurrentContext)(),
      .draw.surface = SYSTEM(eglGetCurrentSurface)(EGL_DRAW),
   };
}

static bool
borrow(const struct binding *binding)
{
   return SYSTEM(eglMakeCurrent)(binding->display, EGL_NO_SURFACE,
                                 EGL_NO_SURFACE, binding->context);
}

static void
give_back(const struct binding *binding)
{
   SYSTEM(eglMakeCurrent)
   (binding->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
   SYSTEM(eglReleaseThread)();
}

static void
surface_size(const struct binding *binding, uint32_t *width, uint32_t *height)
{
   /* The queries fail if the surface was destroyed while current. Clear that
    * error, so that the program does not see it.
    */
   if (!SYSTEM(eglQuerySurface)(binding->display, binding->draw.surface,
                                EGL_WIDTH, (EGLint *)width) ||
       !SYSTEM(eglQuerySurface)(binding->display, binding->draw.surface,
                                EGL_HEIGHT, (EGLint *)height))
      SYSTEM(eglGetError)();
}

static const char *
driver_name(const struct binding *binding)
{
   const char *extensions =
      SYSTEM(eglQueryString)(binding->display, EGL_EXTENSIONS);
   const char *(*const ask)(EGLDisplay) =
      extensions && strstr(extensions, "EGL_MESA_query_driver")
         ? (const char *(*)(EGLDisplay))load("eglGetDisplayDriverName")
         : NULL;
   return ask ? ask(binding->display) : NULL;
}

const struct window_system egl_window_system = {
   load, current, borrow, give_back, surface_size, driver_name,
};

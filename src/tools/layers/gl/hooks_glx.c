/* SPDX-License-Identifier: MIT */

#include "registry.h"

#include <GL/glx.h>

static const struct window_system glx;

HOOK(__GLXextFuncPtr, glXGetProcAddress, (const GLubyte *name))
{
   return intercept_wrap((const char *)name, REAL(glXGetProcAddress)(name));
}

HOOK(__GLXextFuncPtr, glXGetProcAddressARB, (const GLubyte *name))
{
   return intercept_wrap((const char *)name, REAL(glXGetProcAddressARB)(name));
}

#define BIND_HOOK(function, parameters, arguments)                             \
   HOOK(Bool, function, parameters)                                            \
   {                                                                           \
      registry_before_bind(&glx, context);                                     \
      const Bool result = FORWARD(function, arguments);                        \
      registry_after_bind(&glx);                                               \
      return result;                                                           \
   }

/* clang-format off */
BIND_HOOK(glXMakeCurrent, (Display *display, GLXDrawable draw, GLXContext context), (display, draw, context))
BIND_HOOK(glXMakeContextCurrent, (Display *display, GLXDrawable draw, GLXDrawable read, GLXContext context), (display, draw, read, context))
BIND_HOOK(glXMakeCurrentReadSGI, (Display *display, GLXDrawable draw, GLXDrawable read, GLXContext context), (display, draw, read, context))
/* clang-format on */

HOOK(void, glXDestroyContext, (Display * display, GLXContext context))
{
   if (context)
      registry_before_destroy(&glx, display, context);
   REAL(glXDestroyContext)(display, context);
}

HOOK(int, XCloseDisplay, (Display * display))
{
   registry_before_destroy(&glx, display, NULL);
   registry_before_disconnect(&egl_window_system);
   return REAL(XCloseDisplay)(display);
}

HOOK(void, glXSwapBuffers, (Display * display, GLXDrawable drawable))
{
   const struct swap swap = registry_before_swap(SPOOL_END_SWAP);
   REAL(glXSwapBuffers)(display, drawable);
   registry_after_swap(swap);
}

HOOK(int64_t, glXSwapBuffersMscOML,
     (Display * display, GLXDrawable drawable, int64_t target, int64_t divisor,
      int64_t remainder))
{
   const struct swap swap = registry_before_swap(SPOOL_END_SWAP);
   const int64_t result =
      REAL(glXSwapBuffersMscOML)(display, drawable, target, divisor, remainder);
   registry_after_swap(swap);
   return result;
}

static any_function
load(const char *name)
{
   return REAL(glXGetProcAddressARB)((const GLubyte *)name);
}

static bool
bind(const struct binding *binding)
{
   return REAL(glXMakeContextCurrent)(binding->display, binding->draw.id,
                                      binding->read.id, binding->context);
}

static struct binding
current(void)
{
   return (struct binding){
      .display = UNHOOKED(glXGetCurrentDisplay)(),
      .context = UNHOOKED(glXGetCurrentContext)(),
      .draw.id = UNHOOKED(glXGetCurrentDrawable)(),
      .read.id = UNHOOKED(glXGetCurrentReadDrawable)(),
   };
}

static const struct window_system glx = {load, bind, current};

/* SPDX-License-Identifier: MIT */

#include "egl.h"
#include "window_calls.h"

#include <GL/glx.h>
#include <pthread.h>

static const struct window_system glx;

GET_PROC_ADDRESS_HOOK(glXGetProcAddress, GLubyte)
GET_PROC_ADDRESS_HOOK(glXGetProcAddressARB, GLubyte)

#define CREATE_HOOK(function, parameters, arguments)                           \
   HOOK(GLXContext, function, parameters, arguments)                           \
   {                                                                           \
      GLXContext context = FORWARD(function, arguments);                       \
      registry_after_create(&glx, display, context, shared);                   \
      return context;                                                          \
   }

#define BIND_HOOK(function, parameters, arguments)                             \
   HOOK(Bool, function, parameters, arguments)                                 \
   {                                                                           \
      registry_before_bind(&glx, context);                                     \
      const Bool result = FORWARD(function, arguments);                        \
      registry_after_bind(&glx);                                               \
      return result;                                                           \
   }

/* clang-format off */
CREATE_HOOK(glXCreateContext, (Display *display, XVisualInfo *visual, GLXContext shared, Bool direct), (display, visual, shared, direct))
CREATE_HOOK(glXCreateNewContext, (Display *display, GLXFBConfig config, int type, GLXContext shared, Bool direct), (display, config, type, shared, direct))
CREATE_HOOK(glXCreateContextWithConfigSGIX, (Display *display, GLXFBConfig config, int type, GLXContext shared, Bool direct), (display, config, type, shared, direct))
CREATE_HOOK(glXCreateContextAttribsARB, (Display *display, GLXFBConfig config, GLXContext shared, Bool direct, const int *attributes), (display, config, shared, direct, attributes))
BIND_HOOK(glXMakeCurrent, (Display *display, GLXDrawable draw, GLXContext context), (display, draw, context))
BIND_HOOK(glXMakeContextCurrent, (Display *display, GLXDrawable draw, GLXDrawable read, GLXContext context), (display, draw, read, context))
BIND_HOOK(glXMakeCurrentReadSGI, (Display *display, GLXDrawable draw, GLXDrawable read, GLXContext context), (display, draw, read, context))
SWAP_HOOK(void, glXSwapBuffers, (Display *display, GLXDrawable drawable), (display, drawable))
SWAP_HOOK(int64_t, glXSwapBuffersMscOML, (Display *display, GLXDrawable drawable, int64_t target, int64_t divisor, int64_t remainder), (display, drawable, target, divisor, remainder))
SWAP_HOOK(void, glXCopySubBufferMESA, (Display *display, GLXDrawable drawable, int x, int y, int width, int height), (display, drawable, x, y, width, height))
WAIT_HOOK(void, glXWaitGL, (void), ())
/* clang-format on */

HOOK(void, glXDestroyContext, (Display * display, GLXContext context),
     (display, context))
{
   if (context)
      registry_before_destroy(&glx, display, context);
   REAL(glXDestroyContext)(display, context);
}

HOOK(int, XCloseDisplay, (Display * display), (display))
{
   if (display)
      registry_before_destroy(&glx, display, NULL);
   registry_before_disconnect(&egl_window_system);
   return REAL(XCloseDisplay)(display);
}

HOOK(void, XLockDisplay, (Display * display), (display))
{
   REAL(XLockDisplay)(display);
   registry_count_display_lock(1);
}

HOOK(void, XUnlockDisplay, (Display * display), (display))
{
   registry_count_display_lock(-1);
   REAL(XUnlockDisplay)(display);
}

/* The layer's own GLX calls can cause X errors, and the default handler would
 * exit the program. So during those calls the layer installs a handler that
 * ignores errors, sets is_trapping, and saves the old handler in
 * programs_handler. One handler serves the whole process, so errors in threads
 * whose is_trapping is false are passed on to programs_handler.
 */
static _Atomic(XErrorHandler) programs_handler;
static _Thread_local bool is_trapping;

/* Protects trapping_threads, the number of threads that need the layer's X
 * error handler to be installed. Never hold this lock during an X request. The
 * request may wait for a thread that has locked the display, and that thread
 * may be waiting for this lock.
 */
static pthread_mutex_t trap_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned trapping_threads;

static int
on_x_error(Display *display, XErrorEvent *event)
{
   const XErrorHandler handler = programs_handler;
   return is_trapping || !handler ? 0 : handler(display, event);
}

static void
begin_trap(Display *display)
{
   SYSTEM(XSync)(display, False);
   pthread_mutex_lock(&trap_lock);
   if (trapping_threads++ == 0)
      programs_handler = SYSTEM(XSetErrorHandler)(on_x_error);
   pthread_mutex_unlock(&trap_lock);
   is_trapping = true;
}

static void
end_trap(Display *display)
{
   SYSTEM(XSync)(display, False);
   is_trapping = false;

   pthread_mutex_lock(&trap_lock);
   if (--trapping_threads == 0) {
      /* This was the last thread that needed the layer's X error handler, so
       * restore the program's. If the program has installed a new handler since
       * the layer installed its own, keep that new one instead.
       */
      const XErrorHandler latest = SYSTEM(XSetErrorHandler)(programs_handler);
      if (latest != on_x_error)
         SYSTEM(XSetErrorHandler)(latest);
   }
   pthread_mutex_unlock(&trap_lock);
}

static any_function
load(const char *name)
{
   return SYSTEM(glXGetProcAddressARB)((const GLubyte *)name);
}

static struct binding
current(void)
{
   return (struct binding){
      .display = SYSTEM(glXGetCurrentDisplay)(),
      .context = SYSTEM(glXGetCurrentContext)(),
      .draw.id = SYSTEM(glXGetCurrentDrawable)(),
   };
}

static bool
make_current(Display *display, GLXContext context)
{
   begin_trap(display);
   const bool is_bound =
      SYSTEM(glXMakeContextCurrent)(display, None, None, context);
   end_trap(display);
   return is_bound;
}

static bool
borrow(const struct binding *binding)
{
   return make_current(binding->display, binding->context);
}

static void
give_back(const struct binding *binding)
{
   make_current(binding->display, NULL);
}

static void
surface_size(const struct binding *binding, uint32_t *width, uint32_t *height)
{
   begin_trap(binding->display);
   SYSTEM(glXQueryDrawable)
   (binding->display, binding->draw.id, GLX_WIDTH, width);
   SYSTEM(glXQueryDrawable)
   (binding->display, binding->draw.id, GLX_HEIGHT, height);
   end_trap(binding->display);
}

/* Returns Mesa's name for the context's driver, or NULL. It uses
 * glXGetScreenDriver(), which Mesa provides for the driconf tools and which is
 * not part of any extension.
 */
static const char *
driver_name(const struct binding *binding)
{
   const char *(*const ask)(Display *, int) =
      (const char *(*)(Display *, int))load("glXGetScreenDriver");
   int screen;
   if (!ask || SYSTEM(glXQueryContext)(binding->display, binding->context,
                                       GLX_SCREEN, &screen) != Success)
      return NULL;
   return ask(binding->display, screen);
}

static const struct window_system glx = {
   load, current, borrow, give_back, surface_size, driver_name,
};

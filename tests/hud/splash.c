/* SPDX-License-Identifier: MIT */

/*
 * A game on GBM that shows a splash screen first. The splash screen's context
 * stays alive and idle, with the HUD's monitor active in it.
 */

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include <epoxy/egl.h>

#define XRGB8888      0x34325258
#define USE_RENDERING 4
#define SIZE_PX       128
#define MAX_CONFIGS   256
#define FRAME_US      10000

/* The driver's own libgbm, whose header the build need not have. */
static void *(*gbm_create_device)(int fd);
static void *(*gbm_surface_create)(void *device, uint32_t width,
                                   uint32_t height, uint32_t format,
                                   uint32_t flags);
static void *(*gbm_surface_lock_front_buffer)(void *surface);
static void (*gbm_surface_release_buffer)(void *surface, void *buffer);

#define LOAD(library, name) (*(void **)&(name) = dlsym(library, #name))

static EGLConfig
find_config(EGLDisplay display)
{
   EGLConfig configs[MAX_CONFIGS];
   EGLint count = 0;

   eglGetConfigs(display, configs, MAX_CONFIGS, &count);
   for (int i = 0; i < count; i++) {
      EGLint format;
      eglGetConfigAttrib(display, configs[i], EGL_NATIVE_VISUAL_ID, &format);
      if (format == XRGB8888)
         return configs[i];
   }
   return NULL;
}

static bool
show_window(void *device, EGLDisplay display, int frames)
{
   EGLConfig config = find_config(display);
   void *window =
      gbm_surface_create(device, SIZE_PX, SIZE_PX, XRGB8888, USE_RENDERING);
   EGLSurface surface = eglCreateWindowSurface(
      display, config, (EGLNativeWindowType)window, NULL);

   if (!eglMakeCurrent(display, surface, surface,
                       eglCreateContext(display, config, NULL, NULL)))
      return false;

   for (int i = 0; i < frames; i++) {
      glRectf(-1, -1, 1, 1);
      eglSwapBuffers(display, surface);
      gbm_surface_release_buffer(window, gbm_surface_lock_front_buffer(window));
      glFinish();
      usleep(FRAME_US);
   }
   return true;
}

int
main(void)
{
   void *gbm = dlopen("libgbm.so.1", RTLD_NOW | RTLD_GLOBAL);
   if (!gbm || !LOAD(gbm, gbm_create_device) ||
       !LOAD(gbm, gbm_surface_create) ||
       !LOAD(gbm, gbm_surface_lock_front_buffer) ||
       !LOAD(gbm, gbm_surface_release_buffer))
      return EXIT_FAILURE;

   void *device = gbm_create_device(open("/dev/dri/renderD128", O_RDWR));
   EGLDisplay display =
      eglGetPlatformDisplayEXT(EGL_PLATFORM_GBM_KHR, device, NULL);

   return eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API) &&
                show_window(device, display, 3) &&
                show_window(device, display, 80)
             ? EXIT_SUCCESS
             : EXIT_FAILURE;
}

/* SPDX-License-Identifier: MIT */

/* What the layer needs of GLX or EGL. */

#pragma once

#include <stdint.h>

#include "gl_api.h"

/* A context with what it draws to. */
struct binding {
   void *display;
   void *context;
   union {
      unsigned long id; /* GLX */
      void *surface;    /* EGL */
   } draw;
};

struct window_system {
   gl_loader *load;
   struct binding (*current)(void);

   /* For a thread of our own: binds the context with no surface, and lets it
    * go.
    */
   bool (*borrow)(const struct binding *binding);
   void (*give_back)(const struct binding *binding);

   /* Of the current surface. Leaves them alone if it cannot tell. */
   void (*surface_size)(const struct binding *binding, uint32_t *width,
                        uint32_t *height);

   /* Mesa's name for the driver of the current context, or NULL. */
   const char *(*driver_name)(const struct binding *binding);
};

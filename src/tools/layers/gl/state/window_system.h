/* SPDX-License-Identifier: MIT */

/*
 * The operations that the layer needs from the window system, which is GLX or
 * EGL.
 */

#pragma once

#include <stdint.h>

#include "gl_api.h"

/* A context, with its display and the surface that it draws to. */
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

   /* "borrow" makes a context current in the calling thread without a surface,
    * and "give_back" releases it. The layer calls them in a temporary thread,
    * to read the remaining query results of a context that is not current
    * anywhere.
    */
   bool (*borrow)(const struct binding *binding);
   void (*give_back)(const struct binding *binding);

   /* Gets the size of the current surface. On failure, the outputs are left
    * unchanged.
    */
   void (*surface_size)(const struct binding *binding, uint32_t *width,
                        uint32_t *height);

   /* Returns Mesa's name for the current context's driver, or NULL if it is
    * unknown.
    */
   const char *(*driver_name)(const struct binding *binding);
};
